package curves

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"commbench/harness/stats"
	"commbench/results"
)

// A Statistic is the figure that stands for a point.
// Another benchmark's figure can be compared only with the same figure of ours.
type Statistic string

// The statistics.
const (
	Median    Statistic = "median"
	Mean      Statistic = "mean (of a collective, over ranks too)"
	BestTrial Statistic = "best of three trials' means"
)

// trials is how many trials NetPIPE takes the best of.
const trials = 3

// Of returns the figure in microseconds for one message or call, or NaN if the point lacks it.
func (s Statistic) Of(p *results.Measurement) float64 {
	if p.Imported != nil {
		return s.ofImported(p.Imported, p.Bytes)
	}
	kernel := declarationOf(p.Variant)
	var ns float64
	switch {
	case s == Median:
		ns = stats.Summarise(p.Times()).Median
	case s == BestTrial:
		ns = bestTrialNs(p)
	case kernel.NeedsOneClock():
		ns = meanOverRanksNs(p)
	default:
		ns = meanNs(p)
	}
	// Other benchmarks give a stream as one rate, over all its pairs and directions.
	if kernel.Repetition.Windowed && s != Median {
		ns /= float64(kernel.Moves(len(p.Team)))
	}
	return kernel.MessageUs(ns, p.Window)
}

func (s Statistic) ofImported(printed *results.Imported, bytes int64) float64 {
	// A rate beside a best trial is that trial's rate, and so gives no mean.
	hasMeanRate := printed.MBPerS != nil && *printed.MBPerS > 0 && printed.BestUs == nil
	switch {
	case s == Mean && printed.MeanUs != nil:
		return *printed.MeanUs
	case s == Mean && hasMeanRate:
		return float64(bytes) / *printed.MBPerS
	case s == BestTrial && printed.BestUs != nil:
		return *printed.BestUs
	}
	return math.NaN()
}

func meanNs(p *results.Measurement) float64 {
	return float64(p.Times().Sum) / float64(p.Times().Count)
}

// meanOverRanksNs is the mean over the ranks of each rank's own mean time.
func meanOverRanksNs(p *results.Measurement) (ns float64) {
	for _, member := range p.Members {
		ns += float64(member.SumNs) / float64(p.Times().Count) / float64(len(p.Members))
	}
	return ns
}

// bestTrialNs cuts a point's repetitions into trials, and returns the lowest of their means.
func bestTrialNs(p *results.Measurement) float64 {
	if samples := p.Times().Samples; samples != nil {
		mean := func(part []float64) float64 { return stat.Mean(part, nil) }
		return slices.Min(stats.Parts(stats.Floats(samples), trials, mean))
	}
	// A point of an old file may have no stretches either. The mean of all its repetitions then stands in.
	means := stats.Parts(p.Stretches, trials, meanOfStretchesNs)
	return slices.Min(append(means, meanNs(p)))
}

func meanOfStretchesNs(stretches []results.Stretch) float64 {
	var sum, samples int64
	for _, stretch := range stretches {
		sum += stretch.SumNs
		samples += stretch.Samples
	}
	return float64(sum) / float64(samples)
}
