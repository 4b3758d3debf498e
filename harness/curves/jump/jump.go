// Package jump finds the steps in a ping-pong's curve: sizes at which one byte more takes far longer.
// A sweep only suggests where to look. A step is named once its two sides have been timed in turn.
package jump

import (
	"cmp"
	"slices"
)

// A Sample is a size with its time.
type Sample struct {
	Bytes int64
	Ns    float64
}

// A Gap lies between two sizes.
type Gap struct{ Below, Above Sample }

// Width is the difference between the gap's sizes, in bytes.
func (g Gap) Width() int64 { return g.Above.Bytes - g.Below.Bytes }

func (g Gap) riseNs() float64 { return g.Above.Ns - g.Below.Ns }

// slope is the time of each further byte.
func (g Gap) slope() float64 { return g.riseNs() / float64(g.Width()) }

// A Candidate is a gap in which to look for a step.
type Candidate struct {
	Gap
	// excess is the rise that no slope explains, as a share of the time below.
	excess float64
}

// Tries is how often to search the gap before giving up.
func (c Candidate) Tries() int {
	if c.excess > plainRise {
		return plainTries
	}
	return 1
}

// Candidates lists the gaps of a sweep in which the time rises by more than the slopes beside them explain,
// the clearest first. The sweep is in rising order of size.
func Candidates(sweep []Sample) []Candidate {
	var gaps []Gap
	for i := 1; i < len(sweep); i++ {
		gaps = append(gaps, Gap{Below: sweep[i-1], Above: sweep[i]})
	}
	var candidates []Candidate
	for i, gap := range gaps {
		if gap.Above.Bytes > widestGap*gap.Below.Bytes {
			continue
		}
		explainedNs := usualSlope(gaps, i) * float64(gap.Width())
		excess := (gap.riseNs() - explainedNs) / gap.Below.Ns
		if excess > promisingRise {
			candidates = append(candidates, Candidate{Gap: gap, excess: excess})
		}
	}
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Compare(b.excess, a.excess) })
	return candidates
}

// usualSlope is the slope that gap i would have without a step, going by the two gaps on each side of it.
func usualSlope(gaps []Gap, i int) float64 {
	before := leastSlope(gaps[max(0, i-2):i])
	after := leastSlope(gaps[i+1 : min(len(gaps), i+3)])
	// The slope between two nearly equal sizes is noise, and can be far steeper than any part of the curve.
	above := gaps[i].Above
	steepest := steepestSlope * above.Ns / float64(above.Bytes)
	return min(max(0, before, after), steepest)
}

// leastSlope takes the least of some gaps' slopes, since one of them may hold another step. It is 0 for no gaps.
func leastSlope(gaps []Gap) float64 {
	if len(gaps) == 0 {
		return 0
	}
	return slices.MinFunc(gaps, func(a, b Gap) int { return cmp.Compare(a.slope(), b.slope()) }).slope()
}
