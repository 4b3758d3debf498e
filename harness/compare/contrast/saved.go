package contrast

import (
	"maps"

	"commbench/harness/curves"
	"commbench/results"
)

// Saved returns the side that a saved result stands for. A locality, unless empty, chooses among our own curves.
func Saved(label string, run *results.Run, statistic curves.Statistic, locality results.Locality) Side {
	isElsewhere := func(key curves.Key, _ float64) bool { return key.Locality != "" && key.Locality != locality }
	side := Side{Label: label}
	for _, launch := range run.Launches {
		times := timesOf(launch, statistic)
		if locality != "" {
			maps.DeleteFunc(times, isElsewhere)
		}
		if run.Header.Suite != nil {
			side.addPartOfSuite(times, launch.Faults)
		} else {
			side.add(times)
		}
	}
	return side
}

// A StatisticClash is two outputs of other benchmarks that have no statistic in common.
type StatisticClash struct{ Earlier, Later *results.Run }

// SharedStatistic finds a figure that every run has. Our results have all of them, and another benchmark's has one.
func SharedStatistic(runs []*results.Run) (curves.Statistic, *StatisticClash) {
	var earlier *results.Run
	for _, run := range runs {
		if !IsImported(run) {
			continue
		}
		if earlier != nil && curves.PrintedStatistic(earlier) != curves.PrintedStatistic(run) {
			return "", &StatisticClash{Earlier: earlier, Later: run}
		}
		earlier = run
	}
	if earlier == nil {
		return curves.Median, nil
	}
	return curves.PrintedStatistic(earlier), nil
}

// IsImported reports whether a run is the output of another benchmark.
func IsImported(run *results.Run) bool { return run.Header.Source != "" }

// An Ambiguity is a side with several curves of one kernel, any of which another benchmark's table could match.
type Ambiguity struct{ Side, Kernel string }

// MatchImported returns the sides without the details of their curves that another benchmark's output does not give.
// That fails if only such details tell two curves apart.
func MatchImported(sides []Side) ([]Side, *Ambiguity) {
	ranksUnknown := kernelsWithoutRanks(sides)
	matched := make([]Side, len(sides))
	for i, side := range sides {
		matched[i].Label = side.Label
		for _, launch := range side.Launches {
			times := Times{}
			for key, us := range launch {
				key.ID = withoutDetails(key.ID, ranksUnknown[key.Kernel])
				if _, isTaken := times[key]; isTaken {
					return nil, &Ambiguity{Side: side.Label, Kernel: key.Kernel}
				}
				times[key] = us
			}
			matched[i].add(times)
		}
	}
	return matched, nil
}

// kernelsWithoutRanks finds the kernels for which some side does not say how many ranks ran.
func kernelsWithoutRanks(sides []Side) map[string]bool {
	kernels := map[string]bool{}
	for _, side := range sides {
		for _, key := range side.Keys() {
			if key.Ranks == 0 {
				kernels[key.Kernel] = true
			}
		}
	}
	return kernels
}

func withoutDetails(id curves.ID, ranksUnknown bool) curves.ID {
	// Other benchmarks always use the library's algorithm, and do not say so.
	if id.Algorithm == results.AlgorithmLibrary {
		id.Algorithm = ""
	}
	if ranksUnknown {
		id.Ranks = 0
	}
	id.Type = ""
	id.Op = ""
	id.Locality = ""
	id.PPN = 0
	return id
}
