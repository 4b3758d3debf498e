package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"commbench/harness/stats"
	"commbench/kernels/catalog"
	"commbench/results"
)

func (c *curve) charts() (charts []results.Chart) {
	times, rates := results.Series{Name: c.name()}, results.Series{Name: c.name()}
	for _, s := range c.sizes {
		x, us := float64(s.bytes), s.time()
		low, high := pick(math.IsNaN(s.Low), us, s.Low), pick(math.IsNaN(s.High), us, s.High)
		if us > 0 {
			times.Points = append(times.Points, results.ChartPoint{X: x, Y: us, Low: low, High: high})
		}
		if s.mbPerS > 0 {
			rates.Points = append(rates.Points, results.ChartPoint{
				X: x, Y: s.mbPerS, Low: s.mbPerS * pick(us > 0, us/high, 1), High: s.mbPerS * pick(us > 0, us/low, 1),
			})
		}
	}
	for _, chart := range []results.Chart{
		{Title: "Time", YLabel: "microseconds", Series: []results.Series{times}},
		{Title: "Bandwidth", YLabel: "MB/s", Series: []results.Series{rates}},
	} {
		if chart.XLabel, chart.SizeAxis, chart.LogY = "message size", true, true; chart.Series[0].Points != nil {
			charts = append(charts, chart)
		}
	}
	if c.kernel.Call == catalog.Stream {
		slices.Reverse(charts)
	}
	return charts
}

// overTime charts the repetitions of the size that stalled most, in its first launch.
func overTime(curves []*curve) results.Chart {
	s := slices.MaxFunc(spots(curves, func(spot) bool { return true }), func(a, b spot) int { return cmp.Compare(a.stalls, b.stalls) })
	chart := results.Chart{Title: fmt.Sprintf("Repetitions over time: %s, %s", s.name(), sizeText(s.bytes)), XLabel: "repetition", YLabel: "microseconds a repetition", LogY: true}
	usual, stalled := results.Series{Name: "repetitions", Style: results.Dots}, results.Series{Name: "stalls", Style: results.Alarms}
	mark := func(series *results.Series, x, ns float64) {
		series.Points = append(series.Points, results.ChartPoint{X: x, Y: ns / 1e3, Low: ns / 1e3, High: ns / 1e3})
	}
	first := s.points[0]
	times := first.Times
	for i, ns := range times.Samples {
		mark(pick(float64(ns) > stats.StallThreshold(s.typicalNs), &stalled, &usual), float64(i+1), float64(ns))
	}
	// Past the cap on samples there are the medians of stretches, evenly spread, and the stalls' own times.
	if times.Samples == nil {
		chart.XLabel, usual.Name = "seconds", "medians of stretches"
		for i, ns := range times.Blocks {
			mark(&usual, first.Ended.Sub(first.Began).Seconds()*(float64(i)+0.5)/float64(len(times.Blocks)), ns)
		}
		for _, stall := range stallsOf([]spot{s}) {
			if !stall.At.After(first.Ended) {
				mark(&stalled, stall.At.Sub(first.Began).Seconds(), float64(stall.Ns))
			}
		}
	}
	chart.Series = slices.DeleteFunc([]results.Series{usual, stalled}, func(series results.Series) bool { return series.Points == nil })
	return chart
}
