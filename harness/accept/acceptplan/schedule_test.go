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
