package curves

import (
	"math"
	"slices"

	"commbench/kernels/catalog"
)

// A RankSpread is how the ranks of a collective differ at one size.
type RankSpread struct {
	// FastestUs and SlowestUs are the lowest and the highest of the ranks' own mean times, or NaN.
	FastestUs, SlowestUs float64
	// LastRank most often entered last, which it did in LastShare of the repetitions.
	// LastShare is 0 where the order of arrival is not known.
	LastRank  int
	LastShare float64
}

// RankSpread compares the ranks. It knows nothing of a kernel whose ranks do not share one clock.
func (s CurveSize) RankSpread() RankSpread {
	if s.Imported() || !s.Declared.NeedsOneClock() {
		return RankSpread{FastestUs: math.NaN(), SlowestUs: math.NaN()}
	}
	meansUs := make([]float64, len(s.Team))
	lastShares := make([]float64, len(s.Team))
	for _, p := range s.Points {
		for i, member := range p.Members {
			meansUs[i] += float64(member.SumNs) / 1e3 / float64(s.Count)
			lastShares[i] += float64(member.LastIn) / float64(s.Count)
		}
	}
	spread := RankSpread{FastestUs: slices.Min(meansUs), SlowestUs: slices.Max(meansUs)}
	if s.Value(catalog.Wait) > orderedArrivals*s.ClockErrorUs {
		spread.LastShare = slices.Max(lastShares)
		spread.LastRank = s.Team[slices.Index(lastShares, spread.LastShare)]
	}
	return spread
}

// MostlyWaits reports whether most of a collective's time is spent in waiting for one rank, which is the LastRank.
func (s CurveSize) MostlyWaits() bool {
	return s.RankSpread().LastShare > usuallyLast && s.Value(catalog.Wait) > waitOverCost*s.Value(catalog.Cost)
}
