package contrast

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"commbench/harness/stats"
	"commbench/kernels/catalog"
	"commbench/results"
)

// Application is the kernel name of a timed application.
const Application = "application"

// A Statistic is the figure that stands for a point. Another benchmark's can be held only against the same figure of ours.
type Statistic string

// The statistics.
const (
	Median    Statistic = "median"
	Mean      Statistic = "mean (of a collective, over ranks too)"
	BestTrial Statistic = "best of three trials' means"
)

// Of returns the figure in microseconds for one message or call, or NaN if the point lacks it.
func (s Statistic) Of(p *results.Point) float64 {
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
	ns := float64(p.Times.Sum) / float64(p.Times.Count)
	switch {
	case s == Median:
		ns = stats.Summarise(&p.Times).Median
	case s == BestTrial:
		ns = bestTrial(p)
	case kernel.Collective():
		ns = 0
		for _, member := range p.Members {
			ns += float64(member.SumNs) / float64(p.Times.Count) / float64(len(p.Members))
		}
	}
	// Other benchmarks give a stream as one rate, over all its pairs and directions.
	if kernel.Call == catalog.Stream && s != Median {
		ns /= float64(kernel.Moves(len(p.Team)))
	}
	return kernel.MessageUs(ns, p.Window)
}

// bestTrial is the lowest mean of the point's three thirds.
func bestTrial(p *results.Point) float64 {
	const trials = 3
	if p.Times.Samples != nil {
		mean := func(part []float64) float64 { return stat.Mean(part, nil) }
		return slices.Min(stats.Parts(stats.Floats(p.Times.Samples), trials, mean))
	}
	means := stats.Parts(p.Stretches, trials, func(part []results.Stretch) float64 {
		var sum, samples int64
		for _, stretch := range part {
			sum += stretch.SumNs
			samples += stretch.Samples
		}
		return float64(sum) / float64(samples)
	})
	return slices.Min(append(means, float64(p.Times.Sum)/float64(p.Times.Count)))
}

// CurveOf says which curve a point lies on.
func CurveOf(start *results.Start, p *results.Point) Curve {
	if p.Imported != nil {
		return Curve{Variant: p.Variant, Ranks: p.Imported.Ranks, Mode: p.Imported.Mode}
	}
	curve, onHost := Curve{Variant: p.Variant, Locality: start.Locality(p.Team...), Ranks: len(p.Team)}, map[int]int{}
	for _, rank := range p.Team {
		onHost[start.HostOf[rank]]++
		curve.PPN = max(curve.PPN, onHost[start.HostOf[rank]])
	}
	return curve
}

// Times returns one launch's figures, or nil if it has none.
func Times(launch *results.Launch, statistic Statistic) map[Key]float64 {
	times := map[Key]float64{}
	if launch.Timing != nil {
		times[Key{Curve: Curve{Variant: results.Variant{Kernel: Application}, Ranks: launch.Timing.Ranks}}] = launch.Timing.Seconds * 1e6
	}
	for _, p := range launch.Points {
		if p.Purpose == "" && (p.Imported != nil || catalog.Find(p.Kernel) != nil) {
			times[Key{CurveOf(launch.Start, p), p.Bytes}] = statistic.Of(p)
		}
	}
	addPairs(launch, times)
	if len(times) == 0 {
		return nil
	}
	return times
}

// addPairs lets the median pair stand for a launch of all pairs.
func addPairs(launch *results.Launch, times map[Key]float64) {
	pairs := map[Key][]float64{}
	for _, round := range launch.Rounds {
		for i := 0; i < len(round.Src) && round.Purpose == results.PurposeSurvey; i++ {
			key := Key{Curve{Variant: results.Variant{Kernel: "allpairs"}, Ranks: len(launch.Start.HostOf)}, round.Bytes}
			key.Locality = launch.Start.Locality(int(round.Src[i]), int(round.Dst[i]))
			pairs[key] = append(pairs[key], round.MessageUs(i))
		}
	}
	for key, all := range pairs {
		times[key] = stats.Median(all)
	}
}

// Interleaved returns the sides of a comparison, from the rounds in which every side finished.
func Interleaved(run *results.Run) []Side {
	sides := make([]Side, len(run.Header.Comparison.Sides))
	for i, label := range run.Header.Comparison.Sides {
		sides[i].Label = label
		for _, launch := range run.Launches {
			if times := Times(launch, Median); launch.Side() == label && launch.Faults == nil && times != nil {
				sides[i].Launches = append(sides[i].Launches, times)
			}
		}
	}
	rounds := len(slices.MinFunc(sides, func(a, b Side) int { return len(a.Launches) - len(b.Launches) }).Launches)
	for i := range sides {
		sides[i].Launches = sides[i].Launches[:rounds]
	}
	return sides
}
