package schedule

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"commbench/harness/accept/graph"
)

const drawnHosts = 12

// anyEdges draws edges between different hosts.
var anyEdges = rapid.SliceOf(rapid.Custom(func(t *rapid.T) graph.Edge {
	src := rapid.IntRange(0, drawnHosts-1).Draw(t, "src")
	distance := rapid.IntRange(1, drawnHosts-1).Draw(t, "distance")
	return graph.Edge{Src: src, Dst: (src + distance) % drawnHosts}
}))

func TestDisjointRoundsHaveEveryEdgeAndNoHostTwice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		edges := anyEdges.Draw(t, "edges")
		atOnce := rapid.IntRange(1, 7).Draw(t, "atOnce")
		rounds := Disjoint(edges, atOnce)
		for _, round := range rounds {
			if len(round) == 0 || len(round) > atOnce || len(graph.Partners(round)) != 2*len(round) {
				t.Fatalf("a round is %v", round)
			}
		}
		packed := slices.Concat(rounds...)
		slices.SortFunc(packed, graph.CompareEdges)
		slices.SortFunc(edges, graph.CompareEdges)
		if !slices.Equal(packed, edges) {
			t.Fatalf("got %v, want %v", packed, edges)
		}
	})
}

func TestAChainOfRetestsTakesTwoRounds(t *testing.T) {
	var chain []graph.Edge
	for host := range 100 {
		chain = append(chain, graph.Pair(host, host+1))
	}
	equal(t, "rounds", len(Disjoint(chain, len(chain))), 2)
}

func TestEveryPairMeetsOnceAndNeighboursMeetEarly(t *testing.T) {
	hosts := []int{0}
	for len(hosts) < 70 {
		hosts = append(hosts, len(hosts))
		var met []graph.Edge
		for _, round := range RoundsFor(len(hosts), 0) {
			edges := Pairs(hosts, round)
			equal(t, "hosts in a round", len(graph.Partners(edges)), 2*len(edges))
			met = append(met, edges...)
		}
		inQuickSurvey := met[:len(RoundsFor(len(hosts), 3))*(len(hosts)/2)]
		for _, host := range hosts[1:] {
			equal(t, "neighbours met early", slices.Contains(inQuickSurvey, graph.Pair(host-1, host)), true)
		}
		all := len(hosts) * (len(hosts) - 1) / 2
		equal(t, "meetings", len(met), all)
		slices.SortFunc(met, graph.CompareEdges)
		equal(t, "pairs", len(slices.Compact(met)), all)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestABisectionHasEachHostOnceAndKeepsLeavesTogether(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		perLeaf := rapid.IntRange(1, 5).Draw(t, "perLeaf")
		leaves := make([]graph.Group, 2*rapid.IntRange(1, 4).Draw(t, "leavesPerHalf"))
		var hosts []int
		for host := range perLeaf * len(leaves) {
			hosts = append(hosts, host)
			leaves[host%len(leaves)].Hosts = append(leaves[host%len(leaves)].Hosts, host)
		}
		for _, edges := range Bisections(hosts, leaves, 4) {
			sends := map[int]bool{}
			for _, e := range edges {
				sends[e.Src%len(leaves)] = true
			}
			isWithinHalf := func(e graph.Edge) bool { return sends[e.Dst%len(leaves)] }
			if len(graph.Partners(edges)) != len(hosts) || slices.ContainsFunc(edges, isWithinHalf) {
				t.Fatalf("a cut is %v", edges)
			}
		}
	})
}
