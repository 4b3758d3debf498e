package render

import (
	"fmt"
	"math"
	"strings"

	"github.com/guptarohit/asciigraph"

	"commbench/results/report"
	"commbench/results/words"
)

const (
	// fewestSketchPoints make a shape. With fewer, the table says it all.
	fewestSketchPoints = 4
	// mostSketched is how many curves can be told apart without colour.
	mostSketched = 3
	// The size of a sketch is in characters, and leaves sketchAxisWidth for the figures on its left.
	sketchHeight    = 8
	narrowestSketch = 10
	widestSketch    = 60
	sketchAxisWidth = 14
)

// canSketch reports whether a chart starts with a curve over message sizes.
func canSketch(chart report.Chart) bool {
	first := chart.Series[0]
	return chart.SizeAxis && first.Style == report.Line && len(first.Points) >= fewestSketchPoints
}

// sketch draws a chart's first few series in characters, on logarithmic axes.
// It leaves out a series with another number of points than the first, since all share one axis.
func sketch(chart report.Chart, width int) string {
	first := chart.Series[0].Points
	var curves [][]float64
	var names []string
	for _, series := range chart.Series {
		if len(series.Points) == len(first) && len(curves) < mostSketched {
			curves = append(curves, logarithms(series.Points))
			names = append(names, series.Name)
		}
	}

	columns := max(narrowestSketch, min(widestSketch, width-sketchAxisWidth))
	axisLabel := func(log float64) string { return words.Number(math.Pow(10, log)) }
	graph := asciigraph.PlotMany(curves,
		asciigraph.Height(sketchHeight),
		asciigraph.Width(columns),
		asciigraph.YAxisValueFormatter(axisLabel),
	)
	smallest := words.Size(first[0].X).Text()
	largest := words.Size(first[len(first)-1].X).Text()
	title := fmt.Sprintf("%s, %s, from %s to %s", chart.Title, chart.YLabel, smallest, largest)
	return words.WithoutControls(title + "\n" + graph + "\n" + strings.Join(names, "\n"))
}

func logarithms(points []report.ChartPoint) []float64 {
	logs := make([]float64, len(points))
	for i, point := range points {
		logs[i] = math.Log10(point.Y)
	}
	return logs
}
