package plan

import (
	"cmp"
	"math/bits"
	"slices"
)

// Rounds is how many rounds of disjoint pairs it takes for all of n to meet.
func Rounds(n int) int { return n - 1 + n%2 }

// Pairs returns one round of a round-robin among n, by the circle method. With odd n, one sits out.
func Pairs(n, round int) (pairs [][2]int) {
	circle := Rounds(n)
	for a := range circle {
		b := (round - a + circle) % circle
		switch {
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
		reversed := func(round int) uint32 { return bits.Reverse32(uint32(round)) }
		slices.SortFunc(order[2:], func(a, b int) int { return cmp.Compare(reversed(a), reversed(b)) })
	}
	return order
}

// Screen lists the rounds that give each of n at least that many partners. Zero partners means all.
func Screen(n, partners int) []int {
	order := RoundOrder(n)
	if partners == 0 {
		return order
	}
	satOut := n % 2
	return order[:min(len(order), partners+satOut)]
}
