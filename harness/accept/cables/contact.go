package cables

import (
	"slices"

	"commbench/harness/accept/graph"
	"commbench/results"
)

// A Break is a cable that is too bad for first contact, or a set of cables of which one is.
type Break struct {
	Cables []int
	// Failed of the Tried pairs that cross it failed again, in a second look.
	Failed, Tried int
}

// FindBreak returns the cables that lie between all the pairs that ever failed first contact, or nil if there are none.
// A host that is in all those pairs explains them as well, so no cable is named then.
func (s *Study) FindBreak(run *results.Run) *Break {
	var symptoms []*symptom
	for _, launch := range run.Launches {
		for pair := range s.failedPairs(launch.Contact) {
			symptoms = append(symptoms, &symptom{suspects: s.partsBetween(pair)})
		}
	}
	if symptoms == nil {
		return nil
	}
	links := commonLinks(symptoms)
	found := Break{Cables: s.cablesAmong(links)}
	if len(links) == 0 || len(found.Cables) < len(links) {
		return nil
	}
	for _, launch := range run.Launches {
		if launch.Contact == nil || !launch.Contact.Fine {
			continue
		}
		found.Failed = len(s.failedPairs(launch.Contact))
		found.Tried = s.pairsCrossing(launch.Contact, links)
		if found.Failed >= fewestBrokenPairs && float64(found.Failed) >= brokenShare*float64(found.Tried) {
			return &found
		}
	}
	return nil
}

// failedPairs leaves out the ranks that never said where they are.
func (s *Study) failedPairs(contact *results.Contact) map[graph.Edge]bool {
	if contact == nil {
		return nil
	}
	pairs := map[graph.Edge]bool{}
	for _, failure := range contact.Failures {
		a, b := contact.Hosts[failure.A], contact.Hosts[failure.B]
		if a != "" && b != "" && a != b {
			pairs[graph.Pair(s.roster.Index(a), s.roster.Index(b))] = true
		}
	}
	return pairs
}

// partsBetween returns nil for hosts whose paths are not known.
func (s *Study) partsBetween(pair graph.Edge) []part {
	if !s.KnowsPathsOf(pair.Src) || !s.KnowsPathsOf(pair.Dst) {
		return nil
	}
	return s.bothWays(Path{Src: s.used[pair.Src][0], Dst: s.used[pair.Dst][0]})
}

// pairsCrossing counts the pairs of a second look, which has one rank on each host, that cross one of some links.
func (s *Study) pairsCrossing(contact *results.Contact, links []link) int {
	isAmongLinks := func(p part) bool { return slices.Contains(links, p.link()) }
	count := 0
	for i, a := range contact.Hosts {
		for _, b := range contact.Hosts[:i] {
			if slices.ContainsFunc(s.partsBetween(graph.Pair(s.roster.Index(a), s.roster.Index(b))), isAmongLinks) {
				count++
			}
		}
	}
	return count
}
