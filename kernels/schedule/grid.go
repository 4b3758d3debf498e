package schedule

import "slices"

// Grid returns the sides of a grid of ranks, as nearly equal as their prime factors allow.
func Grid(ranks, dimensions int) []int {
	var factors []int
	for factor := 2; ranks > 1; factor++ {
		for ; ranks%factor == 0; ranks /= factor {
			factors = append(factors, factor)
		}
	}
	sides := slices.Repeat([]int{1}, dimensions)
	for _, factor := range slices.Backward(factors) {
		sides[0] *= factor
		slices.Sort(sides)
	}
	return sides
}

// Neighbours lists the ranks next to one in a periodic grid. A side of 2 gives one neighbour, and a side of 1 none,
// since libraries disagree on the order of two blocks between the same ranks.
func Neighbours(grid []int, rank int) (ranks []int) {
	stride := 1
	for _, side := range grid {
		position := rank / stride % side
		for _, other := range []int{(position + side - 1) % side, (position + 1) % side} {
			neighbour := rank + (other-position)*stride
			if neighbour != rank && !slices.Contains(ranks, neighbour) {
				ranks = append(ranks, neighbour)
			}
		}
		stride *= side
	}
	return ranks
}
