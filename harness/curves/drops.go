package curves

import (
	"cmp"
	"slices"

	"commbench/results"
)

// dropCounters are a port's counters of packets that were dropped or held back.
var dropCounters = []string{
	results.TxDropped, results.RxDropped, results.RxOverruns, results.QueueDrops,
	results.PauseFrames, results.TxErrors, results.RxErrors,
}

// A dropCount is how far one such counter rose.
type dropCount struct {
	// counter is its full name, with its host and port, or with "switch".
	counter string
	rise    int64
}

// dropsIn lists the drop counters that rose, the highest first. All of a switch's counters are taken for such.
func dropsIn(start *results.Start, traffic results.Traffic) (drops []dropCount) {
	for host, counters := range traffic.Hosts {
		for key, rise := range counters {
			port, name := results.SplitCounter(key)
			if slices.Contains(dropCounters, name) {
				drops = append(drops, dropCount{counter: start.Hosts[host].Name + " " + port + " " + name, rise: rise})
			}
		}
	}
	for name, rise := range traffic.Switch {
		drops = append(drops, dropCount{counter: "switch " + name, rise: rise})
	}
	slices.SortFunc(drops, func(a, b dropCount) int {
		return cmp.Or(cmp.Compare(b.rise, a.rise), cmp.Compare(a.counter, b.counter))
	})
	return drops
}

// dropsAt adds up the drops of some sizes. It does so for each launch by itself, since launches number hosts anew.
func dropsAt(where []CurveSize) (drops []dropCount) {
	var starts []*results.Start
	traffic := map[*results.Start]*results.Traffic{}
	for _, s := range where {
		if traffic[s.Start] == nil {
			traffic[s.Start] = &results.Traffic{}
			starts = append(starts, s.Start)
		}
		traffic[s.Start].Add(s.Traffic)
	}
	for _, start := range starts {
		drops = append(drops, dropsIn(start, *traffic[start])...)
	}
	return drops
}
