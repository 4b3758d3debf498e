package curvereport

import (
	"math"

	"commbench/harness/curves"
	"commbench/kernels/catalog"
	"commbench/results/report"
)

// chartsOverSize plots each metric that asks for it, in the kernel's order.
func chartsOverSize(c *curves.Curve) (charts []report.Chart) {
	for _, metric := range c.Metrics() {
		if metric.Plot == "" {
			continue
		}
		points := chartPoints(c, metric)
		if points == nil {
			continue
		}
		charts = append(charts, report.Chart{
			Title:    metric.Plot,
			XLabel:   "message size",
			YLabel:   metric.Unit,
			Band:     "the 95% interval of the median",
			SizeAxis: true,
			LogY:     true,
			Series:   []report.Series{{Name: c.Name(), Points: points}},
		})
	}
	return charts
}

// chartPoints leaves out the values that a logarithmic axis cannot show.
func chartPoints(c *curves.Curve, metric *catalog.Metric) (points []report.ChartPoint) {
	for _, s := range c.Sizes {
		figure := s.Figure(metric)
		if metric == catalog.Time {
			// Another benchmark may have printed no median, and its mean or best trial is then plotted.
			figure.Value = s.Time()
		}
		if math.IsNaN(figure.Low) {
			figure.Low = figure.Value
			figure.High = figure.Value
		}
		if figure.Value > 0 && !math.IsInf(figure.Value, 0) {
			point := report.ChartPoint{X: float64(s.Bytes), Y: figure.Value, Low: figure.Low, High: figure.High}
			points = append(points, point)
		}
	}
	return points
}
