// Package schedule arranges hosts in rounds of pairs, in which no host appears twice.
package schedule

import (
	"slices"

	"commbench/harness/accept/graph"
	"commbench/harness/plan"
)

// Pairs returns one round of a round-robin among some hosts. Each edge leads to the later of its two hosts.
//
// Rounds 0 and 1 pair each host with its two neighbours in the list. Neighbours mostly share a switch, so their
// streams share no cable, whatever the routes are. The two rounds also join all the hosts in one chain.
func Pairs(hosts []int, round int) []graph.Edge {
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

// FarRound is the round in which most partners are half of the list apart.
func FarRound(hosts int) int { return min(max(2, hosts/4), plan.Rounds(hosts)-1) }

// RoundsFor lists the rounds that give each of the hosts at least that many partners. Zero partners means all.
// The first is a neighbour, the second is far away, and the third is the other neighbour.
func RoundsFor(hosts, partners int) []int {
	rounds := plan.RoundOrder(hosts)
	if far := FarRound(hosts); far > 0 {
		rounds = slices.DeleteFunc(rounds, func(round int) bool { return round == far })
		rounds = slices.Insert(rounds, 1, far)
	}
	return rounds[:len(plan.Screen(hosts, partners))]
}

// Disjoint packs edges into rounds of at most atOnce, in which no host appears twice.
// Each edge goes into the first round that can take it.
func Disjoint(edges []graph.Edge, atOnce int) [][]graph.Edge {
	type turn struct{ host, round int }
	var rounds [][]graph.Edge
	isFull := func(round int) bool { return round < len(rounds) && len(rounds[round]) >= atOnce }
	isBusy := map[turn]bool{}
	firstWithRoom := 0
	for _, e := range edges {
		round := firstWithRoom
		for isFull(round) || isBusy[turn{e.Src, round}] || isBusy[turn{e.Dst, round}] {
			round++
		}
		if round == len(rounds) {
			rounds = append(rounds, nil)
		}
		rounds[round] = append(rounds[round], e)
		isBusy[turn{e.Src, round}] = true
		isBusy[turn{e.Dst, round}] = true
		for isFull(firstWithRoom) {
			firstWithRoom++
		}
	}
	return rounds
}
