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
	// Degraded are the hosts, or groups, that reach the others too badly to be measured. Their pairs are not in Failed.
	Degraded []Cut
	// LeftToSurvey says that some pairs stalled in a second look, and no host or group with every partner.
	LeftToSurvey bool
	// Duplicates are addresses that several hosts have. The pairs that they keep apart are not in Failed either.
	Duplicates []*results.DuplicateAddress

	// Nothing that was measured with a dead or degraded host says anything of its partner.
	dead, degraded []bool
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
	r := Reach{Failed: map[Edge]Failure{}, dead: make([]bool, len(s.Hosts)), degraded: make([]bool, len(s.Hosts))}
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
		for e, latest := range failed {
			// A pair that never connected this time may have shown more of its trouble before.
			earlier := r.Failed[e]
			if latest.Symptom() == Silent && earlier.Times > 0 {
				latest = earlier
			}
			latest.Times, latest.Passed = earlier.Times+1, max(earlier.Passed, latest.Passed)
			r.Failed[e] = latest
		}
		if contact := launch.Contact; contact != nil && contact.Duplicate != nil {
			s.explainByAddress(&r, contact.Duplicate)
		} else if contact != nil && contact.Fine {
			r.findDegraded(here, failed)
		}
	}
	maps.DeleteFunc(r.Failed, func(e Edge, _ Failure) bool { return r.dead[e.Src] || r.dead[e.Dst] })
	slices.SortFunc(r.Recovered, compareEdges)
	r.findCuts(joined)
	return r
}

func (r *Reach) spoils(host int) bool { return r.dead[host] || r.degraded[host] }

func compareEdges(a, b Edge) int { return cmp.Or(a.Src-b.Src, a.Dst-b.Dst) }

func (s *Survey) failures(contact *results.Contact) map[Edge]Failure {
	failed := map[Edge]Failure{}
	if contact != nil {
		for _, f := range contact.Failures {
			if e := (Edge{s.Index(contact.Hosts[f.A]), s.Index(contact.Hosts[f.B])}).Pair(); e.Src != e.Dst {
				failed[e] = failed[e].plus(newFailure(f))
			}
		}
	}
	return failed
}

// succeed notes that all pairs of a launch's hosts made contact, bar the failed ones.
func (r *Reach) succeed(hosts []int, here map[int]bool, failed map[Edge]Failure, joined union) {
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

// explainByAddress takes out the failed pairs of hosts that have the same address.
func (s *Survey) explainByAddress(r *Reach, duplicate *results.DuplicateAddress) {
	holds := map[int]bool{}
	for _, name := range duplicate.Hosts {
		holds[s.Index(name)] = true
	}
	maps.DeleteFunc(r.Failed, func(e Edge, _ Failure) bool { return holds[e.Src] && holds[e.Dst] })
	same := func(d *results.DuplicateAddress) bool { return d.Address == duplicate.Address }
	if !slices.ContainsFunc(r.Duplicates, same) {
		r.Duplicates = append(r.Duplicates, duplicate)
	}
}

// findDegraded reads a second look by itself. A lossy host gets through a short first contact with some partners,
// so what it passed before does not speak for it.
func (r *Reach) findDegraded(here map[int]bool, failed map[Edge]Failure) {
	look, joined := Reach{Failed: map[Edge]Failure{}}, newUnion(len(r.dead))
	look.succeed(slices.Sorted(maps.Keys(here)), here, failed, joined)
	for e := range failed {
		look.Failed[e] = r.Failed[e]
	}
	look.findCuts(joined)
	for _, cut := range look.Cuts {
		if cut.Link || !cut.Degraded() {
			continue
		}
		r.Degraded = append(r.Degraded, cut)
		for _, host := range cut.Hosts {
			r.degraded[host] = true
		}
		crosses := func(e Edge) bool { return slices.Contains(cut.Hosts, e.Src) != slices.Contains(cut.Hosts, e.Dst) }
		maps.DeleteFunc(r.Failed, func(e Edge, _ Failure) bool { return crosses(e) })
		r.Recovered = slices.DeleteFunc(r.Recovered, crosses)
	}
	for e := range failed {
		if r.Failed[e].mild() {
			r.LeftToSurvey = true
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
			*cut = Cut{Hosts: sets[set].Hosts, Pairs: cut.Pairs + 1, Failure: cut.plus(f)}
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
