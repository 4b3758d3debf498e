package curves

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"commbench/harness/stats"
	"commbench/kernels/catalog"
	"commbench/results"
)

// A Statistic is the figure that stands for a point. Another benchmark's can be held only against the same figure of ours.
type Statistic string

// The statistics.
const (
	Median    Statistic = "median"
	Mean      Statistic = "mean (of a collective, over ranks too)"
	BestTrial Statistic = "best of three trials' means"
)

// Of returns the figure in microseconds for one message or call, or NaN if the point lacks it.
func (s Statistic) Of(p *results.Measurement) float64 {
	kernel := catalog.Find(p.Kernel)
	if in := p.Imported; in != nil {
		switch {
		case s == Mean && in.MeanUs != nil:
			return *in.MeanUs
		case s == Mean && in.MBPerS != nil && in.BestUs == nil && *in.MBPerS > 0:
			return float64(p.Bytes) / *in.MBPerS
		case s == BestTrial && in.BestUs != nil:
			return *in.BestUs
		}
		return math.NaN()
	}
	ns := float64(p.Times().Sum) / float64(p.Times().Count)
	switch {
	case s == Median:
		ns = stats.Summarise(p.Times()).Median
	case s == BestTrial:
		ns = bestTrial(p)
	case kernel.NeedsOneClock():
		ns = 0
		for _, member := range p.Members {
			ns += float64(member.SumNs) / float64(p.Times().Count) / float64(len(p.Members))
		}
	}
	// Other benchmarks give a stream as one rate, over all its pairs and directions.
	if kernel.Repetition.Windowed && s != Median {
		ns /= float64(kernel.Moves(len(p.Team)))
	}
	return kernel.MessageUs(ns, p.Window)
}

// bestTrial is the lowest mean of the point's three thirds.
func bestTrial(p *results.Measurement) float64 {
	const trials = 3
	if p.Times().Samples != nil {
		mean := func(part []float64) float64 { return stat.Mean(part, nil) }
		return slices.Min(stats.Parts(stats.Floats(p.Times().Samples), trials, mean))
	}
	means := stats.Parts(p.Stretches, trials, func(part []results.Stretch) float64 {
		var sum, samples int64
		for _, stretch := range part {
			sum += stretch.SumNs
			samples += stretch.Samples
		}
		return float64(sum) / float64(samples)
	})
	return slices.Min(append(means, float64(p.Times().Sum)/float64(p.Times().Count)))
}
