package jump

import (
	"cmp"
	"slices"

	"commbench/harness/stats"
	"commbench/results"
)

// Narrow takes an alternation of a gap's ends and middle. It returns the half in which the time rises more,
// and whether a step can still be there. A steady slope halves its rise each time, and so soon drops out.
func Narrow(a *results.Alternation) (half Gap, promising bool) {
	upperOverLower := overTurns(a, func(turn []float64) float64 {
		lowerRise := turn[1] - turn[0]
		upperRise := turn[2] - turn[1]
		return upperRise - lowerRise
	})
	below := 0
	if stats.Median(upperOverLower) > 0 {
		below = 1
	}
	return gapAt(a, below), stats.Median(rises(a, below)) > promisingRise
}

// KeptItsRise reports whether a gap, now timed at its ends and middle, still rises about as much as it seemed to.
// If it does not, the reading that led to it was noise.
func KeptItsRise(gap Gap, a *results.Alternation) bool {
	rise := stats.Median(overTurns(a, func(turn []float64) float64 { return turn[2]/turn[0] - 1 }))
	return rise > keptShare*gap.riseNs()/gap.Below.Ns
}

// Shows reports whether an alternation is of two sizes a byte apart, with a step between them.
func Shows(a *results.Alternation) bool {
	if len(a.Sizes) != 2 || a.Sizes[1] != a.Sizes[0]+1 {
		return false
	}
	all := rises(a, 0)
	mostTurnsAgree := stats.UpperQuantile(all, 1-agreeing) > clearRise
	return stats.Median(all) > leastRise && mostTurnsAgree
}

// Confirmed returns the steps that the alternations of one curve show, in rising order of size.
func Confirmed(alternations []*results.Alternation) (steps []Gap) {
	timesShown := map[int64]int{}
	for _, a := range alternations {
		if !Shows(a) {
			continue
		}
		above := a.Sizes[1]
		timesShown[above]++
		if timesShown[above] == Confirmations {
			steps = append(steps, gapAt(a, 0))
		}
	}
	slices.SortFunc(steps, func(a, b Gap) int { return cmp.Compare(a.Above.Bytes, b.Above.Bytes) })
	return steps
}

// gapAt is the gap between the size at that index and the next, with their median times.
func gapAt(a *results.Alternation, below int) Gap {
	sample := func(i int) Sample {
		times := overTurns(a, func(turn []float64) float64 { return turn[i] })
		return Sample{Bytes: a.Sizes[i], Ns: stats.Median(times)}
	}
	return Gap{Below: sample(below), Above: sample(below + 1)}
}

// rises says for each turn how much longer the next size took than the one at that index, as a share.
func rises(a *results.Alternation, below int) []float64 {
	return overTurns(a, func(turn []float64) float64 { return turn[below+1]/turn[below] - 1 })
}

// overTurns computes a figure from the times of each turn.
func overTurns(a *results.Alternation, figure func(turn []float64) float64) []float64 {
	figures := make([]float64, len(a.TurnsNs))
	for i, turn := range a.TurnsNs {
		figures[i] = figure(turn)
	}
	return figures
}
