package curves

import (
	"math"
	"slices"

	"commbench/results"
)

// An Overtaking holds one of a kernel's own algorithms against the library's.
type Overtaking struct {
	// Own is the curve of the kernel's own algorithm.
	Own *Curve
	// Comparable is false if some size has no interval. Nothing is then known.
	Comparable bool
	// From is the size from which the own algorithm stays ahead, or nil if there is none.
	From *Size
	// ByMean says that at some of those sizes only the mean is ahead, because the library's algorithm stalls.
	ByMean bool
}

// Overtakings judges each curve of an own algorithm for which the library's was measured too.
func Overtakings(curves []*Curve) (found []Overtaking) {
	for _, own := range curves {
		if _, isOwn := own.Declared.Algorithms[own.Algorithm]; !isOwn {
			continue
		}
		libraryID := own.ID
		libraryID.Algorithm = results.AlgorithmLibrary
		if i := slices.IndexFunc(curves, func(c *Curve) bool { return c.ID == libraryID }); i >= 0 {
			found = append(found, overtaking(own, curves[i]))
		}
	}
	return found
}

func overtaking(own, library *Curve) Overtaking {
	lacksInterval := func(s *Size) bool { return math.IsNaN(s.Low) }
	if slices.ContainsFunc(slices.Concat(own.Sizes, library.Sizes), lacksInterval) {
		return Overtaking{Own: own}
	}
	found := Overtaking{Own: own, Comparable: true}
	for _, ours := range slices.Backward(own.Sizes) {
		theirs := library.At(ours.Bytes)
		if theirs == nil {
			break
		}
		aheadByMedian := ours.High < theirs.Low
		stallsLess := theirs.Traffic.Resent() > 0 && ours.Stalls < theirs.Stalls
		aheadByMean := stallsLess && ours.Mean < theirs.Mean
		if !aheadByMedian && !aheadByMean {
			break
		}
		found.From = ours
		if !aheadByMedian {
			found.ByMean = true
		}
	}
	return found
}
