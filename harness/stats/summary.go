// Package stats holds the statistics: of the samples within a launch, and of launches against each other.
package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"commbench/results"
)

// MinForP99 is the fewest samples that have a 99th percentile.
const MinForP99 = 100

// A Summary describes a distribution, in nanoseconds. What the samples cannot support is NaN.
type Summary struct {
	Count                       int64
	Min, Median, Mean, P99, Max float64
	// Low and High bound the median with 95% confidence, within the launch.
	Low, High float64
}

// Summarise describes a distribution that has samples.
func Summarise(d *results.Distribution) Summary {
	ns, counts := d.Weighted()
	n := float64(d.Count)
	// nthFastest counts from 1. Half a sample is taken off, so that rounding cannot reach the next one.
	nthFastest := func(rank float64) float64 {
		return stat.Quantile((rank-0.5)/n, stat.Empirical, ns, counts)
	}

	lowerMiddle := nthFastest(math.Ceil(n / 2))
	upperMiddle := nthFastest(math.Floor(n/2) + 1)
	s := Summary{
		Count:  d.Count,
		Min:    float64(d.Min),
		Median: (lowerMiddle + upperMiddle) / 2,
		Mean:   float64(d.Sum) / n,
		P99:    math.NaN(),
		Max:    float64(d.Max),
		Low:    math.NaN(),
		High:   math.NaN(),
	}
	if d.Count >= MinForP99 {
		s.P99 = nthFastest(math.Ceil(0.99 * n))
	}
	if d.Count >= MinForInterval {
		lowRank, highRank := intervalRanks(n)
		s.Low = nthFastest(lowRank)
		s.High = nthFastest(highRank)
	}
	if len(d.Samples) >= fewestForBlocks {
		s.widenForDrift(Floats(d.Samples))
	}
	return s
}

// SummarisePoint describes a point's times, with an interval that allows for drift between its stretches.
func SummarisePoint(p *results.Measurement) Summary {
	s := Summarise(p.Times())
	switch {
	case len(p.Stretches) >= fewestStretches:
		medians := stretchMedians(p.Stretches)
		s.widenForDrift(medians)
		if p.InPasses() {
			s.widenForPasses(medians)
		}
		if p.InPasses() && p.Times().Histogram != nil {
			s.widenForBuckets()
		}
	case p.Times().Samples == nil:
		// A histogram has lost the order of its samples, so it says nothing of drift.
		s.Low, s.High = math.NaN(), math.NaN()
	}
	return s
}

func stretchMedians(stretches []results.Stretch) []float64 {
	medians := make([]float64, len(stretches))
	for i, stretch := range stretches {
		medians[i] = stretch.MedianNs()
	}
	return medians
}
