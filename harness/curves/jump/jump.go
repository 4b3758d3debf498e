// Package jump finds the steps in a ping-pong's curve: sizes at which one byte more takes far longer.
// A sweep only suggests where to look. A step is named once its two sides have been timed in turn.
package jump

import (
	"cmp"
	"slices"

	"commbench/harness/stats"
	"commbench/results"
)

const (
	// leastRise is how much longer the far side of a step takes.
	leastRise = 0.25
	// A search goes on while the rise is at least this, since each single reading of it is rough.
	promisingRise = 0.15
	// widestGap is the largest ratio of two sizes between which a step is looked for.
	widestGap = 4
	// No part of a curve is over steepestSlope times as steep as the line from the origin.
	steepestSlope = 2
	// Confirmations is how many alternations must each show a step.
	Confirmations = 2
	// agreeing is the share of an alternation's turns in which the far side must be clearly slower.
	agreeing = 0.75
)

// A Sample is a size with its time.
type Sample struct {
	Bytes int64
	Ns    float64
}

// A Gap lies between two sizes.
type Gap struct{ Below, Above Sample }

// A Candidate is a gap in which to look for a step.
type Candidate struct {
	Gap
	// excess is the rise that no slope explains, as a share of the time below.
	excess float64
}

// Tries is how often to search before giving up. One noisy reading sends a search into the wrong half,
// so a rise that is plain in the sweep gets more.
func (c Candidate) Tries() int {
	if c.excess > 2*leastRise {
		return 3
	}
	return 1
}

// Candidates lists the gaps of a sweep in which the time rises by more than the slopes beside them explain,
// the clearest first.
func Candidates(sweep []Sample) []Candidate {
	// slope is that of the gap below size i, or 0 if there is none.
	slope := func(i int) float64 {
		if i < 1 || i >= len(sweep) {
			return 0
		}
		return (sweep[i].Ns - sweep[i-1].Ns) / float64(sweep[i].Bytes-sweep[i-1].Bytes)
	}
	// beside is the lesser of the next two slopes in a direction, since one of them may be another step.
	beside := func(i, direction int) float64 {
		if further := i + 2*direction; further < 1 || further >= len(sweep) {
			return slope(i + direction)
		}
		return min(slope(i+direction), slope(i+2*direction))
	}
	var candidates []Candidate
	for i := 1; i < len(sweep); i++ {
		gap := Gap{sweep[i-1], sweep[i]}
		if gap.Above.Bytes > widestGap*gap.Below.Bytes {
			continue
		}
		// The slope between two nearly equal sizes is noise, and can be far steeper than any part of the curve.
		steepest := steepestSlope * gap.Above.Ns / float64(gap.Above.Bytes)
		usual := min(max(0, beside(i, -1), beside(i, 1)), steepest)
		explained := usual * float64(gap.Above.Bytes-gap.Below.Bytes)
		if excess := (gap.Above.Ns - gap.Below.Ns - explained) / gap.Below.Ns; excess > promisingRise {
			candidates = append(candidates, Candidate{gap, excess})
		}
	}
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Compare(b.excess, a.excess) })
	return candidates
}

func overTurns(a *results.Alternation, figure func(turn []float64) float64) []float64 {
	figures := make([]float64, len(a.TurnsNs))
	for i, turn := range a.TurnsNs {
		figures[i] = figure(turn)
	}
	return figures
}

func gapAt(a *results.Alternation, below int) Gap {
	sample := func(i int) Sample {
		return Sample{a.Sizes[i], stats.Median(overTurns(a, func(turn []float64) float64 { return turn[i] }))}
	}
	return Gap{sample(below), sample(below + 1)}
}

// Narrow takes an alternation of a gap's ends and middle. It returns the half in which the time rises more,
// and whether a step can still be there. A steady slope halves its rise each time, and so soon drops out.
func Narrow(a *results.Alternation) (half Gap, promising bool) {
	upperOverLower := func(turn []float64) float64 { return (turn[2] - turn[1]) - (turn[1] - turn[0]) }
	below := 0
	if stats.Median(overTurns(a, upperOverLower)) > 0 {
		below = 1
	}
	return gapAt(a, below), stats.Median(rises(a, below)) > promisingRise
}

func rises(a *results.Alternation, below int) []float64 {
	return overTurns(a, func(turn []float64) float64 { return turn[below+1]/turn[below] - 1 })
}

// Shows reports whether an alternation is of two sizes a byte apart, with a step between them.
func Shows(a *results.Alternation) bool {
	if len(a.Sizes) != 2 || a.Sizes[1] != a.Sizes[0]+1 {
		return false
	}
	all := rises(a, 0)
	return stats.Median(all) > leastRise && stats.Upper(all, 1-agreeing) > leastRise/2
}

// Confirmed returns the steps that the alternations of one curve show, in rising order of size.
func Confirmed(alternations []*results.Alternation) (steps []Gap) {
	shown := map[int64]int{}
	for _, a := range alternations {
		if !Shows(a) {
			continue
		}
		shown[a.Sizes[1]]++
		if shown[a.Sizes[1]] == Confirmations {
			steps = append(steps, gapAt(a, 0))
		}
	}
	slices.SortFunc(steps, func(a, b Gap) int { return cmp.Compare(a.Above.Bytes, b.Above.Bytes) })
	return steps
}
