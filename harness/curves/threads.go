package curves

import (
	"slices"

	"commbench/results"
)

// A threadShortage is a curve whose threads had too few cores on one host.
type threadShortage struct {
	host    results.Host
	threads int
}

// threadsWithoutCores finds a machine that has more busy threads than cores, where that showed.
// Ranks that a launcher has bound may each have that many cores of their own, and then none of them waits.
func threadsWithoutCores(curves []*Curve) (shortage threadShortage, found bool) {
	for _, s := range SizesWhere(curves, func(s CurveSize) bool { return s.Declared.Threads() > 1 }) {
		threadsOn := map[string]int{}
		for _, rank := range s.Team {
			threadsOn[s.hostOf(rank).Machine] += s.Declared.Threads()
		}
		for i, rank := range s.Team {
			host := s.hostOf(rank)
			waited := func(p *results.Measurement) bool { return p.Members[i].Starved > sharedCoreStarved }
			switch {
			case s.Declared.Threads() > host.Cores:
				return threadShortage{host: host, threads: s.Declared.Threads()}, true
			case threadsOn[host.Machine] > host.Cores && slices.ContainsFunc(s.Points, waited):
				return threadShortage{host: host, threads: threadsOn[host.Machine]}, true
			}
		}
	}
	return threadShortage{}, false
}
