package blame

import (
	"math"
	"slices"

	"commbench/harness/accept/graph"
	"commbench/harness/accept/survey"
)

// TopologyGroups returns the switches of the user's topology, if the hosts are on several of them.
func TopologyGroups(s *survey.Survey) []graph.Group {
	groups := s.Groups(s.Switches)
	if len(groups) < 2 {
		return nil
	}
	return groups
}

// latencyTiers finds switches in the latencies: sets of hosts that are all near each other, and clearly farther from
// the rest. It tries each gap in the latencies, from the shortest latency on.
func latencyTiers(s *survey.Survey) []graph.Group {
	scores := sampleLatencies(s)
	slices.Sort(scores)
	span := 1 + len(scores)/tierGapSpan
	for i := len(scores) - 1; i-span >= len(scores)/farEdgesDivisor; i-- {
		near, far := scores[i], scores[i-span]
		if near < tierGap*far {
			continue
		}
		middle := float32(math.Sqrt(near * far))
		if groups := groupsNearerThan(s, middle); groups != nil {
			return groups
		}
		i -= span
	}
	return nil
}

// sampleLatencies leaves out what pairs made alone, which is quicker for that reason.
func sampleLatencies(s *survey.Survey) []float64 {
	var scores []float64
	stride := 1 + s.Latencies.Count()/mostTierSamples
	seen := 0
	for _, cell := range s.Latencies.Measured() {
		seen++
		if seen%stride == 0 && cell.Beside > 0 {
			scores = append(scores, float64(cell.Beside))
		}
	}
	return scores
}

// groupsNearerThan returns the sets that are joined by edges above a score,
// if there are several such sets and hardly any far edge lies within one.
func groupsNearerThan(s *survey.Survey, score float32) []graph.Group {
	connected := graph.NewComponents(len(s.Hosts))
	for e, cell := range s.Latencies.Measured() {
		if cell.Beside > score {
			connected.Join(e.Src, e.Dst)
		}
	}
	groups := connected.Groups(2)
	if len(groups) < 2 || len(groups[1].Hosts) < fewestTierHosts {
		return nil
	}
	groupOf := graph.Membership(len(s.Hosts), groups)
	if areFragments(s, groups) {
		return nil
	}
	var inside, strays int
	for e, cell := range s.Latencies.Measured() {
		if groupOf[e.Src] == graph.NoGroup || groupOf[e.Src] != groupOf[e.Dst] {
			continue
		}
		inside++
		if cell.Score <= score {
			strays++
		}
	}
	if strays*edgesPerStray > inside {
		return nil
	}
	slices.SortFunc(groups, func(a, b graph.Group) int { return a.Hosts[0] - b.Hosts[0] })
	return groups
}

// areFragments reports whether some groups may be only parts of switches. That happens if few pairs were measured, and
// the hosts are not listed in the order of their switches. Many hosts then have met hardly any near one.
func areFragments(s *survey.Survey, groups []graph.Group) bool {
	hosts := float64(len(s.Hosts))
	if float64(s.Latencies.Count()) >= mostlyShare*hosts*(hosts-1) {
		return false
	}
	grouped := 0
	for _, group := range groups {
		if len(group.Hosts) >= fewestTierHosts {
			grouped += len(group.Hosts)
		}
	}
	return float64(grouped) < mostlyShare*hosts
}
