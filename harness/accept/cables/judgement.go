package cables

import (
	"slices"

	"commbench/harness/accept/graph"
	"commbench/harness/fabric"
)

// A Fault is a bad cable, or a set of cables of which at least one is bad.
type Fault struct {
	// Cables are indexes in the wiring, and Hops their directions that no healthy path crossed.
	Cables []int
	Hops   []fabric.Hop
	// Hosts are those whose own links fit the evidence too.
	Hosts []int
	// Lossy says that it loses packets. Otherwise it is slow.
	Lossy bool

	// Paths showed it again, in that many Retests.
	Paths   []graph.Edge
	Retests int
	// MBPerS is the most that such a path carried, and ReferenceMBPerS what a healthy one does.
	MBPerS, ReferenceMBPerS float64
	// Lost of their Trips round trips lost a packet.
	Lost, Trips int64
}

// A Judgement says what the paths show about the cables.
type Judgement struct {
	Faults []Fault
	// Unconfirmed cables lie on a bad path, and have been neither cleared nor confirmed.
	Unconfirmed []int

	// The routes are not the real ones if some paths Collided, or if some are bad and no cable explains that.
	// No cable is then named, and all the paths that were confirmed to be bad are Unexplained.
	Collided                          bool
	UnexplainedSlow, UnexplainedLossy []graph.Edge
}

// RoutesAreWrong reports whether the measurements contradict the routes.
func (j *Judgement) RoutesAreWrong() bool {
	return j.Collided || j.UnexplainedSlow != nil || j.UnexplainedLossy != nil
}

// BadCables lists the cables of all the faults.
func (j *Judgement) BadCables() []int {
	var cables []int
	for _, f := range j.Faults {
		cables = append(cables, f.Cables...)
	}
	return cables
}

// Judge names the cables that have been confirmed to be bad.
func (s *Study) Judge() Judgement {
	if s.hasCollided || s.loss.confirmedStrays() != nil || s.speed.confirmedStrays() != nil {
		return Judgement{
			Collided:         s.hasCollided,
			UnexplainedSlow:  s.unexplained(s.speed),
			UnexplainedLossy: s.unexplained(s.loss),
		}
	}
	var j Judgement
	tested := s.testedBySwitch()
	for _, b := range []*blame{s.loss, s.speed} {
		for _, f := range b.widened(tested) {
			j.Faults = append(j.Faults, s.describe(b, f))
		}
		for _, open := range b.open {
			j.Unconfirmed = append(j.Unconfirmed, s.cablesAmong(open.links())...)
		}
	}
	slices.Sort(j.Unconfirmed)
	j.Unconfirmed = slices.Compact(j.Unconfirmed)
	return j
}

func (b *blame) confirmedStrays() []*symptom {
	var confirmed []*symptom
	for _, s := range b.strays {
		if s.confirmations >= b.needed && !s.faint {
			confirmed = append(confirmed, s)
		}
	}
	return confirmed
}

func (s *Study) unexplained(b *blame) []graph.Edge {
	symptoms := b.confirmedStrays()
	for _, f := range b.faults {
		symptoms = append(symptoms, f.symptoms...)
	}
	var edges []graph.Edge
	for _, bad := range symptoms {
		edges = append(edges, s.edgeOf(bad.Path))
	}
	return edges
}

func (s *Study) describe(b *blame, f *fault) Fault {
	described := Fault{Cables: s.cablesAmong(f.links), Hops: b.badHops(f), Lossy: b.lossy, Retests: f.confirmations()}
	for _, l := range f.links[len(described.Cables):] {
		described.Hosts = append(described.Hosts, s.HostOf[s.adapterOf(l)])
	}
	for _, bad := range f.symptoms {
		described.Paths = append(described.Paths, s.edgeOf(bad.Path))
		if bad.mbPerS > described.MBPerS {
			described.MBPerS = bad.mbPerS
			described.ReferenceMBPerS = bad.referenceMBPerS
		}
		described.Lost += bad.lost
		described.Trips += bad.trips
	}
	return described
}

func (n network) cablesAmong(links []link) []int {
	var cables []int
	for _, l := range links {
		if n.isCable(l) {
			cables = append(cables, int(l))
		}
	}
	return cables
}

// testedBySwitch returns the cables of each switch that some stream crossed.
func (s *Study) testedBySwitch() [][]link {
	streamed := s.streamed()
	tested := make([][]link, len(s.Switches))
	for i, cable := range s.Cables {
		if streamed[2*i]+streamed[2*i+1] == 0 {
			continue
		}
		for _, end := range cable.Ends {
			tested[end.Switch] = append(tested[end.Switch], link(i))
		}
	}
	return tested
}

// Coverage says which of the cables between switches were tested.
type Coverage struct {
	// Tested cables were crossed in each direction that the hosts' routes use. Missed ones were not,
	// and Unused ones lie on no route between these hosts.
	Tested, Missed, Unused int
	// FewestTrips is the fewest small messages that a direction of a tested cable carried.
	FewestTrips int64
	// Unrouted are the hosts that came up, and whose paths are not known.
	Unrouted []int
}

// Coverage counts the cables that the routes between the hosts use.
func (s *Study) Coverage() Coverage {
	atlas := newAtlas(s.network, s.adaptersAmong(s.cameUp))
	c := Coverage{Unrouted: slices.DeleteFunc(slices.Clone(s.cameUp), s.KnowsPathsOf)}
	for _, adapter := range atlas.unrouted {
		c.Unrouted = append(c.Unrouted, s.HostOf[adapter])
	}
	streamed, carried := s.streamed(), s.tripsCarried()
	var trips []int64
	for cable := range s.Cables {
		isUnused := func(hop int) bool { return atlas.crossings[hop] == nil }
		hops := slices.DeleteFunc([]int{2 * cable, 2*cable + 1}, isUnused)
		isMissed := func(hop int) bool { return streamed[hop] == 0 || carried[hop] == 0 }
		switch {
		case len(hops) == 0:
			c.Unused++
		case slices.ContainsFunc(hops, isMissed):
			c.Missed++
		default:
			c.Tested++
			trips = append(trips, min(carried[hops[0]], carried[hops[len(hops)-1]]))
		}
	}
	if trips != nil {
		c.FewestTrips = slices.Min(trips)
	}
	return c
}
