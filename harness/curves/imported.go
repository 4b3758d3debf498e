package curves

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"commbench/results"
)

// A differenceKind is a reason not to pool the runs of another benchmark.
type differenceKind int

const (
	differentTimes differenceKind = iota
	differentSizes
	unknownRanks
)

// A difference says why the runs of one imported curve may be of different set-ups.
type difference struct {
	kind differenceKind
	// Where the times differ, they do so most at these bytes, by this ratio.
	ratio float64
	bytes int64
}

// unlikeRuns finds the curves that another benchmark printed several times, and whose runs cannot be pooled.
// Different times outweigh any other difference.
func unlikeRuns(run *results.Run) map[ID]difference {
	timesUs, runs := importedTimes(run)
	unlike := map[ID]difference{}
	bySize := func(a, b Key) int { return cmp.Compare(a.Bytes, b.Bytes) }
	for _, key := range slices.SortedFunc(maps.Keys(timesUs), bySize) {
		if runs[key.ID] < 2 {
			continue
		}
		earlier, differs := unlike[key.ID]
		ratio := slices.Max(timesUs[key]) / slices.Min(timesUs[key])
		switch {
		case ratio > max(unlikeBy, earlier.ratio) && !math.IsInf(ratio, 0):
			unlike[key.ID] = difference{kind: differentTimes, ratio: ratio, bytes: key.Bytes}
		case differs:
			continue
		case len(timesUs[key]) < runs[key.ID]:
			unlike[key.ID] = difference{kind: differentSizes}
		case key.Ranks == 0:
			unlike[key.ID] = difference{kind: unknownRanks}
		}
	}
	return unlike
}

// importedTimes returns each imported size's time in every run that has it, and how many runs each curve has.
func importedTimes(run *results.Run) (timesUs map[Key][]float64, runs map[ID]int) {
	timesUs = map[Key][]float64{}
	runs = map[ID]int{}
	for _, launch := range run.Launches {
		inLaunch := map[ID]bool{}
		for _, p := range launch.Points {
			if p.Imported == nil {
				continue
			}
			us := Mean.Of(p)
			if math.IsNaN(us) {
				us = BestTrial.Of(p)
			}
			key := Key{ID: IDOf(nil, p), Bytes: p.Bytes}
			timesUs[key] = append(timesUs[key], us)
			inLaunch[key.ID] = true
		}
		for id := range inLaunch {
			runs[id]++
		}
	}
	return timesUs, runs
}
