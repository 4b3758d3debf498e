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
	// SlowestMean and FastestMean differ from Mean only where every rank has a time of its own.
	SlowestMean Statistic = "mean (of a collective, on its slowest rank)"
	FastestMean Statistic = "mean (of a collective, on its fastest rank)"
)

// trials is how many trials NetPIPE takes the best of.
const trials = 3

// PrintedStatistic returns the figure that every point of another benchmark's output has.
func PrintedStatistic(run *results.Run) Statistic {
	statistic := Mean
	for _, launch := range run.Launches {
		for _, p := range launch.Points {
			switch printed := p.Imported; {
			case printed == nil:
			case printed.MeanUs == nil && printed.BestUs != nil:
				return BestTrial
			case printed.OfSlowestRank:
				statistic = SlowestMean
			}
		}
	}
	return statistic
}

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
	case kernel.NeedsOneClock() || kernel.TimesLaunch():
		ns = s.overRanks(ranksMeansNs(p))
	case kernel.HasManyRoundTrips():
		// The first half of the team has the ranks that time the round trips.
		ns = s.overRanks(ranksMeansNs(p)[:(len(p.Team)+1)/2])
	default:
		ns = meanNs(p)
	}
	// Other benchmarks give a stream as one rate, over all its pairs and directions.
	if kernel.Repetition.Windowed && s != Median {
		ns /= float64(kernel.Messages(len(p.Team)))
	}
	return kernel.MessageUs(ns, p.Window)
}

func (s Statistic) ofImported(printed *results.Imported, bytes int64) float64 {
	// A rate beside a best trial is that trial's rate, and so gives no mean.
	hasMeanRate := printed.MBPerS != nil && *printed.MBPerS > 0 && printed.BestUs == nil
	isMean := s != Median && s != BestTrial
	switch {
	case s == SlowestMean && printed.MaxUs != nil:
		return *printed.MaxUs
	case s == FastestMean && printed.MinUs != nil:
		return *printed.MinUs
	case isMean && printed.MeanUs != nil:
		return *printed.MeanUs
	case isMean && hasMeanRate:
		return float64(bytes) / *printed.MBPerS
	case s == BestTrial && printed.BestUs != nil:
		return *printed.BestUs
	}
	return math.NaN()
}

func meanNs(p *results.Measurement) float64 {
	return float64(p.Times().Sum) / float64(p.Times().Count)
}

// ranksMeansNs has each rank's own mean time.
func ranksMeansNs(p *results.Measurement) (means []float64) {
	for _, member := range p.Members {
		means = append(means, float64(member.SumNs)/float64(p.Times().Count))
	}
	return means
}

func (s Statistic) overRanks(means []float64) float64 {
	switch s {
	case SlowestMean:
		return slices.Max(means)
	case FastestMean:
		return slices.Min(means)
	}
	return stat.Mean(means, nil)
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
