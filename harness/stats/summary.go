// Package stats holds the statistics: of the samples within a launch, and of launches against each other.
package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"commbench/results"
)

const (
	// MinForInterval is the fewest samples whose order statistics give a 95% interval for the median.
	MinForInterval = 6
	// MinForP99 is the fewest samples that have a 99th percentile.
	MinForP99 = 100
	// stallFloorNs is the least delay that is a stall. Shorter ones are the everyday noise of an operating system.
	stallFloorNs = 2e6
	// The interval of a median allows for the drift among that many blocks of samples, or among stretches.
	blocks, fewestStretches = 10, 2
)

// Median returns the usual median of values, which it leaves as they are. It is NaN for none.
func Median(values []float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// Upper returns the value with a share q of the others below it, rounding up. It sorts values, and is NaN for none.
func Upper(values []float64, q float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	slices.Sort(values)
	return values[int(math.Ceil(q*float64(len(values)-1)))]
}

// StallThreshold is the time past which a repetition is a stall, given the median: three times it, and 2 ms more.
// The median stays put until half of the repetitions stall.
func StallThreshold(medianNs float64) float64 { return medianNs + max(2*medianNs, stallFloorNs) }

// Missable is the highest rate of an event that n trials miss 5% of the time.
func Missable(n float64) float64 { return 1 - math.Pow(0.05, 1/n) }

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
	ranked := func(k float64) float64 { return stat.Quantile((k-0.5)/n, stat.Empirical, ns, counts) }
	s := Summary{
		Count: d.Count, Min: float64(d.Min), Max: float64(d.Max), Mean: float64(d.Sum) / n,
		Median: (ranked(math.Ceil(n/2)) + ranked(math.Floor(n/2)+1)) / 2,
		P99:    math.NaN(), Low: math.NaN(), High: math.NaN(),
	}
	if d.Count >= MinForP99 {
		s.P99 = ranked(math.Ceil(0.99 * n))
	}
	if d.Count >= MinForInterval {
		k := max(1, math.Floor((n+1)/2-0.98*math.Sqrt(n)))
		s.Low, s.High = ranked(k), ranked(n+1-k)
	}
	if len(d.Samples) >= 3*blocks {
		s.widen(Floats(d.Samples))
	}
	return s
}

// Stalls counts the samples that are stalls beside a typical time.
func Stalls(d *results.Distribution, typicalNs float64) (stalls int64) {
	ns, counts := d.Weighted()
	for i := len(ns) - 1; i >= 0 && ns[i] > StallThreshold(typicalNs); i-- {
		stalls += int64(counts[i])
	}
	return stalls
}

// Parts cuts a series into at most n consecutive parts, and applies a statistic to each.
func Parts[T any](series []T, n int, statistic func([]T) float64) []float64 {
	parts := make([]float64, min(n, len(series)))
	for i := range parts {
		parts[i] = statistic(series[i*len(series)/len(parts) : (i+1)*len(series)/len(parts)])
	}
	return parts
}

// SummarisePoint describes a point's times, with an interval that allows for drift.
// Neighbouring samples are alike, but the medians of passes, or of long parts of the run, are nearly independent.
func SummarisePoint(p *results.Measurement) Summary {
	s := Summarise(p.Times())
	switch {
	case len(p.Stretches) >= fewestStretches:
		medians := make([]float64, len(p.Stretches))
		for i, stretch := range p.Stretches {
			medians[i] = stretch.MedianNs()
		}
		s.widen(medians)
	case p.Times().Samples == nil:
		s.Low, s.High = math.NaN(), math.NaN() // a histogram alone says nothing of drift
	}
	return s
}

// widen makes the interval at least Student's over the medians of the parts of a series.
func (s *Summary) widen(series []float64) {
	medians := Parts(series, blocks, Median)
	n := float64(len(medians))
	half := critical(0.05, n-1) * stat.StdErr(stat.StdDev(medians, nil), n)
	s.Low = max(s.Min, min(s.Low, s.Median-half))
	s.High = min(s.Max, max(s.High, s.Median+half))
}

// Floats returns samples as numbers to compute with.
func Floats(samples []int64) []float64 {
	values := make([]float64, len(samples))
	for i, sample := range samples {
		values[i] = float64(sample)
	}
	return values
}

// critical is the value that Student's t exceeds, either way, with probability alpha.
func critical(alpha, freedom float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(1 - alpha/2)
}
