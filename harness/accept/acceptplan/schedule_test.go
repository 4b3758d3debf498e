package acceptplan

import (
	"slices"
	"strconv"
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
		rounds := disjointRounds(edges, atOnce)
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

func TestNoLaunchAroundCutsHasACut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cuts := unreachable{}
		for _, e := range anyEdges.Draw(t, "cuts") {
			cuts.add(strconv.Itoa(e.Src), strconv.Itoa(e.Dst))
			cuts.add(strconv.Itoa(e.Dst), strconv.Itoa(e.Src))
		}
		var hosts []string
		for host := range drawnHosts {
			hosts = append(hosts, strconv.Itoa(host))
		}
		sets := cuts.divide(hosts)
		if len(slices.Concat(sets...)) != drawnHosts {
			t.Fatalf("the sets are %v", sets)
		}
		for _, set := range sets {
			launched := cuts.withHealthyPartners(set, without(sets[0], set))
			for _, host := range launched {
				if slices.ContainsFunc(launched, func(other string) bool { return cuts[host][other] }) {
					t.Fatalf("%v has a cut", launched)
				}
			}
		}
	})
}

func TestAChainOfRetestsTakesTwoRounds(t *testing.T) {
	var chain []graph.Edge
	for host := range 100 {
		chain = append(chain, graph.Pair(host, host+1))
	}
	equal(t, "rounds", len(disjointRounds(chain, len(chain))), 2)
}

func TestEveryPairMeetsOnceAndNeighboursMeetEarly(t *testing.T) {
	hosts := []int{0}
	for len(hosts) < 70 {
		hosts = append(hosts, len(hosts))
		var met []graph.Edge
		for _, round := range roundsFor(len(hosts), 0) {
			edges := pairsOf(hosts, round)
			equal(t, "hosts in a round", len(graph.Partners(edges)), 2*len(edges))
			met = append(met, edges...)
		}
		inQuickSurvey := met[:len(roundsFor(len(hosts), quickPartners))*(len(hosts)/2)]
		for _, host := range hosts[1:] {
			equal(t, "neighbours met early", slices.Contains(inQuickSurvey, graph.Pair(host-1, host)), true)
		}
		all := len(hosts) * (len(hosts) - 1) / 2
		equal(t, "meetings", len(met), all)
		slices.SortFunc(met, graph.CompareEdges)
		equal(t, "pairs", len(slices.Compact(met)), all)
	}
}
