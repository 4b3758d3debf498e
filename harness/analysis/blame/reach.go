package blame

import (
	"cmp"
	"maps"
	"slices"

	"commbench/results"
)

// Reach is what first contact and the launcher showed of who can reach whom.
type Reach struct {
	// Dead hosts start no process.
	Dead []int
	// Failed has the pairs that failed first contact, and never passed it afterwards. Recovered ones did.
	Failed    map[Edge]Failure
	Recovered []Edge
	// Cuts are the causes that explain Failed.
	Cuts []Cut

	dead []bool
}

// A Failure is a pair's failures of first contact.
type Failure struct {
	Times int
	// Passed is the largest message that went both ways.
	Passed int
}

// A Cut is one host or a group that the others cannot reach, or else one Link.
type Cut struct {
	Hosts []int
	Link  bool
	// Pairs failed, and one of them up to Times times.
	Pairs int
	Failure
}

func (s *Survey) readReach(run *results.Run) Reach {
	r := Reach{Failed: map[Edge]Failure{}, dead: make([]bool, len(s.Hosts))}
	joined := newUnion(len(s.Hosts))
	for _, launch := range run.Launches {
		for _, fault := range launch.Faults {
			for _, name := range fault.Hosts {
				if host := s.Index(name); fault.Kind == results.FaultDeadHosts && !r.dead[host] {
					r.dead[host], r.Dead = true, append(r.Dead, host)
				}
			}
		}
		here := map[int]bool{}
		for _, name := range launch.Hosts() {
			here[s.Index(name)] = true
		}
		failed := s.failures(launch.Contact)
		if launch.Start != nil || launch.Contact != nil && !launch.Contact.Sparse {
			r.succeed(slices.Sorted(maps.Keys(here)), here, failed, joined)
		}
		for e, passed := range failed {
			r.Failed[e] = Failure{r.Failed[e].Times + 1, max(r.Failed[e].Passed, passed)}
		}
	}
	maps.DeleteFunc(r.Failed, func(e Edge, _ Failure) bool { return r.dead[e.Src] || r.dead[e.Dst] })
	slices.SortFunc(r.Recovered, compareEdges)
	r.findCuts(joined)
	return r
}

func compareEdges(a, b Edge) int { return cmp.Or(a.Src-b.Src, a.Dst-b.Dst) }

func (s *Survey) failures(contact *results.Contact) map[Edge]int {
	failed := map[Edge]int{}
	if contact != nil {
		for _, f := range contact.Failures {
			if e := (Edge{s.Index(contact.Hosts[f.A]), s.Index(contact.Hosts[f.B])}).Pair(); e.Src != e.Dst {
				failed[e] = max(failed[e], f.Passed)
			}
		}
	}
	return failed
}

// succeed notes that all pairs of a launch's hosts made contact, bar the failed ones.
func (r *Reach) succeed(hosts []int, here map[int]bool, failed map[Edge]int, joined union) {
	for i, a := range hosts {
		for _, b := range hosts[:i] {
			if _, broken := failed[Edge{b, a}]; !broken {
				if joined.join(b, a); len(failed) == 0 {
					break
				}
			}
		}
	}
	for e := range r.Failed {
		if _, broken := failed[e]; here[e.Src] && here[e.Dst] && !broken {
			r.Recovered = append(r.Recovered, e)
			delete(r.Failed, e)
		}
	}
}

// findCuts puts a failure down to the smaller of the two sets of hosts that it lies between, if that set has several.
func (r *Reach) findCuts(joined union) {
	sets := joined.groups(1)
	setOf := membership(len(joined), sets)
	pairs := slices.SortedFunc(maps.Keys(r.Failed), compareEdges)
	cuts := make([]Cut, len(sets))
	apart := func(e Edge) (set int, ok bool) {
		return max(setOf[e.Src], setOf[e.Dst]) - 1, setOf[e.Src] != setOf[e.Dst]
	}
	for _, e := range pairs {
		// Only the largest set is a witness, and only if its hosts reach each other.
		if set, ok := apart(e); ok && min(setOf[e.Src], setOf[e.Dst]) == 1 && len(sets[0].Hosts) > 1 {
			cut, f := &cuts[set], r.Failed[e]
			*cut = Cut{Hosts: sets[set].Hosts, Pairs: cut.Pairs + 1, Failure: Failure{max(cut.Times, f.Times), max(cut.Passed, f.Passed)}}
		}
	}
	whole := func(host int) bool { return cuts[setOf[host]-1].Pairs >= confirmations }
	for _, e := range pairs {
		if _, ok := apart(e); !ok || !whole(e.Src) && !whole(e.Dst) {
			cuts = append(cuts, Cut{Hosts: []int{e.Src, e.Dst}, Link: true, Pairs: 1, Failure: r.Failed[e]})
		}
	}
	r.Cuts = slices.DeleteFunc(cuts, func(cut Cut) bool { return !cut.Link && cut.Pairs < confirmations })
}
