package acceptplan

import (
	"slices"

	"commbench/harness/accept/graph"
	"commbench/harness/plan"
)

// pairsOf returns one round of a round-robin among some hosts. Each edge leads to the later of its two hosts.
//
// Rounds 0 and 1 pair each host with its two neighbours in the list. Neighbours mostly share a switch, so their
// streams share no cable, whatever the routes are. The two rounds also join all the hosts in one chain.
func pairsOf(hosts []int, round int) []graph.Edge {
	var edges []graph.Edge
	for _, seats := range plan.Pairs(len(hosts), round) {
		a, b := indexAt(seats[0], len(hosts)), indexAt(seats[1], len(hosts))
		edges = append(edges, graph.Edge{Src: hosts[min(a, b)], Dst: hosts[max(a, b)]})
	}
	return edges
}

// indexAt returns which of that many hosts has a seat in plan.Pairs. Its rounds 0 and 1 join the seats in the order
// 0, 1, -1, 2, -2 and so on around the circle, after the seat outside the circle if there is one.
func indexAt(seat, hosts int) int {
	circle := plan.Rounds(hosts)
	outside := hosts - circle
	switch {
	case seat == circle:
		return 0
	case seat == 0:
		return outside
	case seat <= circle/2:
		return outside + 2*seat - 1
	}
	return outside + 2*(circle-seat)
}

// farRound is the round in which most partners are half of the list apart.
func farRound(hosts int) int { return min(max(2, hosts/4), plan.Rounds(hosts)-1) }

// roundsFor lists the rounds that give each of the hosts at least that many partners. Zero partners means all.
// The first is a neighbour, the second is far away, and the third is the other neighbour.
func roundsFor(hosts, partners int) []int {
	rounds := plan.RoundOrder(hosts)
	if far := farRound(hosts); far > 0 {
		rounds = slices.Insert(without(rounds, []int{far}), 1, far)
	}
	return rounds[:len(plan.Screen(hosts, partners))]
}
