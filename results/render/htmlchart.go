package render

import (
	"cmp"
	"fmt"
	"html/template"
	"math"

	"commbench/results/render/figure"
	"commbench/results/report"
	"commbench/results/words"
)

// placeSteps is how finely a point is placed across a chart. It is finer than any screen.
const placeSteps = 1e4

// A pageChart is a chart as the page's template needs it.
type pageChart struct {
	Title, XLabel, YLabel string
	Wide, Narrow          pageDrawing
	Series                []pageSeries
	Captions              []string
}

type pageDrawing struct {
	figure.Drawing
	Element template.HTML
}

// A pageSeries is an entry of a legend. The page's script reads it as JSON.
type pageSeries struct {
	Name   string        `json:"name"`
	Key    template.HTML `json:"-"`
	Points []pagePoint   `json:"points"`
}

// A pagePoint has its place within the axes, from the top left corner, and what to say when it is pointed at.
type pagePoint struct {
	X    float64 `json:"x"`
	Y    float64 `json:"y"`
	Text string  `json:"text"`
}

func chartForPage(chart report.Chart) pageChart {
	drawn := figure.NewChart(chart)
	laidOut := pageChart{
		Title:    chart.Title,
		XLabel:   chart.XLabel,
		YLabel:   chart.YLabel,
		Wide:     drawingForPage(drawn.Draw(figure.Wide)),
		Narrow:   drawingForPage(drawn.Draw(figure.Narrow)),
		Captions: drawn.Captions(),
	}
	for i, series := range drawn.Series {
		entry := pageSeries{Name: series.Name, Key: template.HTML(drawn.Key(i)), Points: []pagePoint{}}
		for j, point := range series.Points {
			across, down := drawn.Place(i, j)
			text := describeX(chart, series.Style, point.X) + describeY(chart, series.Style, point)
			entry.Points = append(entry.Points, pagePoint{X: roundPlace(across), Y: roundPlace(down), Text: text})
		}
		laidOut.Series = append(laidOut.Series, entry)
	}
	return laidOut
}

func drawingForPage(drawing figure.Drawing) pageDrawing {
	return pageDrawing{Drawing: drawing, Element: template.HTML(drawing.SVG)}
}

// roundPlace puts a point that a logarithmic axis has no place for at the start of the axis.
func roundPlace(share float64) float64 {
	if math.IsNaN(share) || math.IsInf(share, 0) {
		return 0
	}
	return math.Round(share*placeSteps) / placeSteps
}

func describeX(chart report.Chart, style report.SeriesStyle, x float64) string {
	switch {
	case chart.XLabel == "":
		return ""
	case style == report.Bars:
		return "from " + words.Size(x).Text() + ": "
	case chart.SizeAxis:
		return words.Size(x).Text() + ": "
	}
	return chart.XLabel + " " + forPrograms(x) + ": "
}

func describeY(chart report.Chart, style report.SeriesStyle, point report.ChartPoint) string {
	if style == report.Bars {
		return fmt.Sprintf("%.0f %s", point.Y, chart.YLabel)
	}
	text := words.Number(point.Y) + " " + cmp.Or(chart.Unit, chart.YLabel)
	if point.Low < point.High {
		text += fmt.Sprintf(" (%s..%s)", words.Number(point.Low), words.Number(point.High))
	}
	return text
}
