package analysis

import (
	"math"
	"slices"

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
