package cables

import (
	"slices"

	"commbench/harness/accept/graph"
	"commbench/harness/accept/ports"
	"commbench/results"
)

// A Study holds what a run has measured for its cables, and what follows from that so far.
type Study struct {
	*Owners
	evidence
	// used has the adapters that carried each host's traffic. The paths of a host with several are not known.
	used [][]int
	// cameUp has the hosts that were in some launch.
	cameUp []int

	loss, speed *blame
	// crowdedPaths were slow beside others. hasCollided says that they met, so the routes are not the real ones.
	crowdedPaths []Path
	hasCollided  bool
}

// HasRoutes reports whether the user gave routes for a run.
func HasRoutes(run *results.Run) bool {
	wiring := run.Header.Acceptance.Wiring
	return wiring != nil && wiring.Routes != nil
}

// Read studies a run that has routes. The roster must have all its hosts.
func Read(run *results.Run, roster *graph.Roster) *Study {
	s := &Study{Owners: FindOwners(run, roster)}
	s.network = newNetwork(s.wiring)
	s.used = make([][]int, len(roster.Hosts))
	for host := range s.used {
		s.used[host] = s.presumed(host, run.Rail)
	}
	for _, node := range ports.Read(run) {
		host := roster.Index(node.Name)
		s.cameUp = append(s.cameUp, host)
		s.used[host] = s.inUse(node, run.Rail)
	}
	s.update(run)
	return s
}

// update reads the run's rounds again, and judges them.
func (s *Study) update(run *results.Run) {
	s.evidence = evidence{network: s.network, roundTrips: map[Path]*tripCount{}}
	for _, launch := range run.Launches {
		if launch.Start == nil {
			continue
		}
		var adapters [][]int
		for _, host := range launch.Start.Hosts {
			adapters = append(adapters, s.used[s.roster.Index(host.Name)])
		}
		for _, round := range launch.Rounds {
			if round.Purpose.IsForCables() {
				s.addRound(round, launch.Start, adapters)
			}
		}
	}
	s.findReferences()
	s.loss = blameLoss(s.network, s.lossSymptoms())
	s.speed = blameSpeed(s.loss, s.speedSymptoms())
	s.crowdedPaths = s.crowded()
	s.hasCollided = s.collided(s.crowdedPaths)
}

// LossyHosts lists the hosts that lost packets on paths which have no cable in common.
func (s *Study) LossyHosts() []int { return s.badHostsOf(s.loss) }

// SlowHosts lists those that were slow on such paths.
func (s *Study) SlowHosts() []int { return s.badHostsOf(s.speed) }

func (s *Study) badHostsOf(b *blame) []int {
	var hosts []int
	for l := range b.badHosts {
		hosts = append(hosts, s.HostOf[s.adapterOf(l)])
	}
	slices.Sort(hosts)
	return hosts
}

// KnowsPathsOf reports whether a host's traffic went through just one adapter of the wiring.
func (s *Study) KnowsPathsOf(host int) bool { return len(s.used[host]) == 1 }

// adaptersAmong returns the adapter of each of some hosts that used just one.
func (s *Study) adaptersAmong(hosts []int) []int {
	var adapters []int
	for _, host := range hosts {
		if s.KnowsPathsOf(host) {
			adapters = append(adapters, s.used[host][0])
		}
	}
	return adapters
}

func (s *Study) edgeOf(p Path) graph.Edge {
	return graph.Edge{Src: s.HostOf[p.Src], Dst: s.HostOf[p.Dst]}
}

// Crossing returns a test of whether the traffic from one host to another may cross any of some cables.
// Between hosts that use several adapters it may take any pair of them.
func (s *Study) Crossing(cables []int) func(graph.Edge) bool {
	isBad := make([]bool, len(s.Cables))
	for _, cable := range cables {
		isBad[cable] = true
	}
	isBadPart := func(p part) bool { return s.isHop(p) && isBad[p.link()] }
	return func(e graph.Edge) bool {
		for _, src := range s.used[e.Src] {
			for _, dst := range s.used[e.Dst] {
				if slices.ContainsFunc(s.oneWay(Path{Src: src, Dst: dst}), isBadPart) {
					return true
				}
			}
		}
		return false
	}
}
