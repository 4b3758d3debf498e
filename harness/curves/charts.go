package curves

import (
	"math"
	"slices"

	"commbench/results/report"
	"commbench/results/words"
)

func (c *Curve) charts() (charts []report.Chart) {
	times, rates := report.Series{Name: c.name()}, report.Series{Name: c.name()}
	for _, s := range c.Sizes {
		x, us := float64(s.Bytes), s.Time()
		low, high := words.Pick(math.IsNaN(s.Low), us, s.Low), words.Pick(math.IsNaN(s.High), us, s.High)
		if us > 0 {
			times.Points = append(times.Points, report.ChartPoint{X: x, Y: us, Low: low, High: high})
		}
		if s.mbPerS > 0 {
			rates.Points = append(rates.Points, report.ChartPoint{
				X: x, Y: s.mbPerS, Low: s.mbPerS * words.Pick(us > 0, us/high, 1), High: s.mbPerS * words.Pick(us > 0, us/low, 1),
			})
		}
	}
	for _, chart := range []report.Chart{
		{Title: "Time", YLabel: "microseconds", Series: []report.Series{times}},
		{Title: "Bandwidth", YLabel: "MB/s", Series: []report.Series{rates}},
	} {
		if chart.XLabel, chart.SizeAxis, chart.LogY = "message size", true, true; chart.Series[0].Points != nil {
			charts = append(charts, chart)
		}
	}
	if c.kernel.Repetition.Windowed {
		slices.Reverse(charts)
	}
	return charts
}
