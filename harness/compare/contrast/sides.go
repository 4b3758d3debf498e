package contrast

import (
	"maps"
	"math"
	"slices"

	"commbench/harness/curves"
	"commbench/harness/stats"
	"commbench/kernels/catalog"
	"commbench/results"
)

// These stand in place of a kernel's name, for what is compared and is no curve.
const (
	application = "application"
	allPairs    = "allpairs"
)

// Times holds the figures of one launch, in microseconds.
type Times map[curves.Key]float64

// A Side is one build, setting or file, with the figures of each of its launches.
// The launches that took it once through a suite count as one.
type Side struct {
	Label    string
	Launches []Times
}

// Interleaved returns the sides of a comparison, from the rounds in which every side finished.
func Interleaved(run *results.Run) []Side {
	if run.Header.Suite != nil {
		return interleavedSuites(run)
	}
	var sides []Side
	rounds := math.MaxInt
	for _, label := range run.Header.Comparison.Sides {
		side := Side{Label: label}
		for _, launch := range LaunchesOf(run, label) {
			if launch.Faults == nil {
				side.add(timesOf(launch, curves.Median))
			}
		}
		sides = append(sides, side)
		rounds = min(rounds, len(side.Launches))
	}
	for i := range sides {
		sides[i].Launches = sides[i].Launches[:rounds]
	}
	return sides
}

// interleavedSuites keeps every round, since one side may lack a form that the others need more rounds of.
func interleavedSuites(run *results.Run) (sides []Side) {
	for _, label := range run.Header.Comparison.Sides {
		ofSide := &results.Run{Header: run.Header, Launches: LaunchesOf(run, label)}
		sides = append(sides, Saved(label, ofSide, curves.Median, ""))
	}
	return sides
}

// LaunchesOf returns the launches of one side of a comparison.
func LaunchesOf(run *results.Run, side string) []*results.Launch {
	isOtherSide := func(launch *results.Launch) bool { return launch.Side() != side }
	return slices.DeleteFunc(slices.Clone(run.Launches), isOtherSide)
}

// add appends a launch, unless it measured nothing.
func (s *Side) add(times Times) {
	if len(times) > 0 {
		s.Launches = append(s.Launches, times)
	}
}

// addPartOfSuite joins a launch to the one before it, unless it measured one of that one's points again.
// It leaves out the form that ended the launch, if one did.
func (s *Side) addPartOfSuite(times Times, faults []*results.Fault) {
	for _, fault := range faults {
		maps.DeleteFunc(times, func(key curves.Key, _ float64) bool { return key.Variant == fault.Variant })
	}
	if len(s.Launches) == 0 {
		s.add(times)
		return
	}
	latest := s.Launches[len(s.Launches)-1]
	for key := range times {
		if _, isRepeated := latest[key]; isRepeated {
			s.add(times)
			return
		}
	}
	maps.Copy(latest, times)
}

func timesOf(launch *results.Launch, statistic curves.Statistic) Times {
	times := Times{}
	if timing := launch.Timing; timing != nil {
		id := curves.ID{Kernel: application, Ranks: timing.Ranks}
		times[curves.Key{ID: id}] = timing.Seconds * 1e6
	}
	for _, p := range launch.Points {
		// A later release may have saved a kernel that this one lacks.
		isKnown := p.Imported != nil || catalog.Find(p.Kernel) != nil
		if p.Purpose == "" && isKnown {
			key := curves.Key{ID: curves.IDOf(launch.Start, p), Bytes: p.Bytes}
			times[key] = statistic.Of(p)
		}
	}
	maps.Copy(times, medianPairs(launch))
	return times
}

// medianPairs lets the median pair stand for a launch of all pairs, at each size and locality.
func medianPairs(launch *results.Launch) Times {
	pairs := map[curves.Key][]float64{}
	for _, round := range launch.Rounds {
		if round.Purpose != results.PurposeSurvey {
			continue
		}
		for i := range round.Src {
			id := curves.ID{
				Kernel:   allPairs,
				Locality: launch.Start.Locality(int(round.Src[i]), int(round.Dst[i])),
				Ranks:    len(launch.Start.HostOf),
			}
			key := curves.Key{ID: id, Bytes: round.Bytes}
			pairs[key] = append(pairs[key], catalog.PairUs(round, i))
		}
	}
	medians := Times{}
	for key, us := range pairs {
		medians[key] = stats.Median(us)
	}
	return medians
}

// Keys lists every point that some launch of the side has, once each and in no order.
func (s Side) Keys() []curves.Key {
	all := Times{}
	for _, launch := range s.Launches {
		maps.Copy(all, launch)
	}
	return slices.Collect(maps.Keys(all))
}

func (s Side) sizesByCurve() map[curves.ID][]int64 {
	sizes := map[curves.ID][]int64{}
	for _, key := range s.Keys() {
		sizes[key.ID] = append(sizes[key.ID], key.Bytes)
	}
	return sizes
}

func (s Side) has(key curves.Key) bool {
	return slices.ContainsFunc(s.Launches, func(times Times) bool { return times[key] > 0 })
}

// meanLogs returns the mean logarithm of the times at those sizes, for each launch that has them all.
func (s Side) meanLogs(id curves.ID, sizes []int64) []float64 {
	var means []float64
	for _, launch := range s.Launches {
		sum := 0.0
		for _, bytes := range sizes {
			sum += math.Log(launch[curves.Key{ID: id, Bytes: bytes}])
		}
		// A missing time is 0 or NaN, and neither has a finite logarithm.
		if !math.IsInf(sum, 0) && !math.IsNaN(sum) {
			means = append(means, sum/float64(len(sizes)))
		}
	}
	return means
}
