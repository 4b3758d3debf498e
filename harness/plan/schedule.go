package plan

import (
	"math/bits"
	"slices"

	"commbench/results"
)

// Rounds is how many rounds of disjoint pairs it takes for all of n to meet.
func Rounds(n int) int { return n - 1 + n%2 }

// Pairs returns one round of a round-robin among n, by the circle method. With odd n, one sits out.
func Pairs(n, round int) (pairs [][2]int) {
	circle := Rounds(n)
	for a := range circle {
		switch b := (round - a + circle) % circle; {
		case a < b:
			pairs = append(pairs, [2]int{a, b})
		case a == b && circle < n:
			pairs = append(pairs, [2]int{a, circle})
		}
	}
	return pairs
}

// RoundOrder lists the rounds so that any first few give each host partners near and far.
// Rounds 0 and 1 together join all hosts; the rest follow in bit-reversed order.
func RoundOrder(n int) []int {
	order := make([]int, Rounds(n))
	for i := range order {
		order[i] = i
	}
	if len(order) > 2 {
		slices.SortFunc(order[2:], func(a, b int) int { return int(bits.Reverse32(uint32(a))) - int(bits.Reverse32(uint32(b))) })
	}
	return order
}

// Screen lists the rounds that give each of n at least that many partners. Zero partners means all.
func Screen(n, partners int) []int {
	order := RoundOrder(n)
	if partners == 0 {
		return order
	}
	return order[:min(len(order), partners+n%2)]
}

// allContactUpTo is the most ranks that all try each other unasked.
const allContactUpTo = 64

// Sparse reports whether first contact leaves some pairs untried.
func (c Contact) Sparse(ranks int) bool { return !c.All && ranks > allContactUpTo }

// Partners lists the ranks that a rank makes first contact with: all, or those a power of two away.
func (c Contact) Partners(rank, ranks int) (partners []int) {
	for distance := 1; distance < ranks; {
		partners = append(partners, (rank+distance)%ranks, (rank-distance+ranks)%ranks)
		if distance++; c.Sparse(ranks) {
			distance = 2 * (distance - 1)
		}
	}
	seen := map[int]bool{}
	return slices.DeleteFunc(partners, func(partner int) bool {
		repeated := seen[partner]
		seen[partner] = true
		return repeated
	})
}

// ContactBytes is larger than a jumbo frame, so that it finds an MTU black hole.
const ContactBytes = 10000

const (
	// screenTrips is how many small round trips a rank makes in a screen, with all its partners together.
	screenTrips = 200
	// A fine ladder climbs by fineStep up to ordinaryFrames, and by coarseStep from there to jumbo frames.
	fineStep, coarseStep, ordinaryFrames = 8, 32, 2048
)

// Ladder lists the sizes that two of that many ranks exchange in turn. A message that is dropped
// blocks the connection for good, so the limit can be found only by climbing.
func (c Contact) Ladder(ranks int) (sizes []int) {
	if !c.Fine {
		small := 1
		if c.Screen {
			small += screenTrips / len(c.Partners(0, ranks))
		}
		return append(slices.Repeat([]int{results.FirstContactBytes}, small), ContactBytes)
	}
	for size := fineStep; size < ordinaryFrames; size += fineStep {
		sizes = append(sizes, size)
	}
	for size := ordinaryFrames; size < ContactBytes; size += coarseStep {
		sizes = append(sizes, size)
	}
	return append(sizes, ContactBytes)
}
