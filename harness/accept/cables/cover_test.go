package cables_test

import (
	"encoding/json"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"commbench/harness/accept/cables"
	"commbench/harness/accept/graph"
	"commbench/harness/fabric/fabrictest"
	"commbench/harness/fabric/simulated"
	"commbench/results"
)

func plannerFor(tree *fabrictest.Tree, hosts []int) *cables.Planner {
	roster := &graph.Roster{}
	for host := range tree.Hosts {
		roster.Add(simulated.Name(host))
	}
	run := &results.Run{Header: results.Header{Acceptance: &results.Acceptance{Wiring: tree.Wiring}}}
	return cables.NewPlanner(run, roster, hosts)
}

func allHosts(tree *fabrictest.Tree) []int {
	hosts := make([]int, tree.Hosts)
	for host := range hosts {
		hosts[host] = host
	}
	return hosts
}

// crossedBy returns the directions of cables that some rounds cross, and whether any two streams of a round meet.
func crossedBy(tree *fabrictest.Tree, rounds [][]graph.Edge) (crossed map[int]bool, meet bool) {
	crossed = map[int]bool{}
	for _, round := range rounds {
		var hosts, hops []int
		for _, e := range round {
			hosts = append(hosts, e.Src, e.Dst)
			hops = append(hops, tree.Path(e.Src, e.Dst)...)
		}
		for _, hop := range hops {
			crossed[hop] = true
		}
		meet = meet || hasRepeats(hosts) || hasRepeats(hops)
	}
	return crossed, meet
}

func hasRepeats(numbers []int) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(numbers)))) < len(numbers)
}

func TestStreamsCrossEveryCableAndNeverMeet(t *testing.T) {
	trees := []*fabrictest.Tree{fabrictest.TwoTiers(t, 6, 3, 7), fabrictest.ThreeTiers(t, 4, 3)}
	rapid.Check(t, func(t *rapid.T) {
		tree := trees[rapid.IntRange(0, 1).Draw(t, "tree")]
		hosts := rapid.Permutation(allHosts(tree)).Draw(t, "hosts")[:rapid.IntRange(2, tree.Hosts).Draw(t, "count")]
		crossed, meet := crossedBy(tree, plannerFor(tree, hosts).StreamRounds())
		if meet {
			t.Error("two streams of a round share a host or a cable")
		}
		for _, src := range hosts {
			for _, dst := range hosts {
				if slices.ContainsFunc(tree.Path(src, dst), func(hop int) bool { return !crossed[hop] }) {
					t.Fatalf("no stream crosses some cable from %d to %d", src, dst)
				}
			}
		}
	})
}

func TestALargeTreeTakesFewRoundsAndLittleRoom(t *testing.T) {
	const mostRounds, mostBytesPerHost = 10, 16
	tree := fabrictest.FatTree(t, large)
	rounds := plannerFor(tree, allHosts(tree)).StreamRounds()
	crossed, meet := crossedBy(tree, rounds)
	if len(rounds) > mostRounds || len(crossed) != 2*len(tree.Wiring.Cables) || meet {
		t.Errorf("%d rounds cross %d directions; streams meet: %t", len(rounds), len(crossed), meet)
	}
	if saved, _ := json.Marshal(tree.Wiring.Routes); len(saved) > mostBytesPerHost*tree.Hosts {
		t.Errorf("the routes take %d bytes", len(saved))
	}
}
