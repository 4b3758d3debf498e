package contrast

import (
	"slices"

	"commbench/harness/curves"
	"commbench/harness/stats"
	"commbench/kernels/catalog"
	"commbench/results"
)

// Application is the kernel name of a timed application.
const Application = "application"

// Times returns one launch's figures, or nil if it has none.
func Times(launch *results.Launch, statistic curves.Statistic) map[curves.Key]float64 {
	times := map[curves.Key]float64{}
	if launch.Timing != nil {
		times[curves.Key{ID: curves.ID{Variant: results.Variant{Kernel: Application}, Ranks: launch.Timing.Ranks}}] = launch.Timing.Seconds * 1e6
	}
	for _, p := range launch.Points {
		if p.Purpose == "" && (p.Imported != nil || catalog.Find(p.Kernel) != nil) {
			times[curves.Key{ID: curves.IDOf(launch.Start, p), Bytes: p.Bytes}] = statistic.Of(p)
		}
	}
	addPairs(launch, times)
	if len(times) == 0 {
		return nil
	}
	return times
}

// addPairs lets the median pair stand for a launch of all pairs.
func addPairs(launch *results.Launch, times map[curves.Key]float64) {
	pairs := map[curves.Key][]float64{}
	for _, round := range launch.Rounds {
		for i := 0; i < len(round.Src) && round.Purpose == results.PurposeSurvey; i++ {
			key := curves.Key{ID: curves.ID{Variant: results.Variant{Kernel: "allpairs"}, Ranks: len(launch.Start.HostOf)}, Bytes: round.Bytes}
			key.Locality = launch.Start.Locality(int(round.Src[i]), int(round.Dst[i]))
			pairs[key] = append(pairs[key], catalog.PairUs(round, i))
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
			if times := Times(launch, curves.Median); launch.Side() == label && launch.Faults == nil && times != nil {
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
