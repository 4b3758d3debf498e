package render

import (
	"errors"
	"image/color"
	"io"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"commbench/results/report"
)

// PlotFormats are the endings of the files that Plot writes.
var PlotFormats = []string{"svg", "png"}

// A panel is as wide as the text of an A4 page.
const (
	panelWidth  = 19 * vg.Centimeter
	panelHeight = 10 * vg.Centimeter
)

// A panel draws one chart or heat map on its part of a figure.
type panel func(draw.Canvas)

// Plot draws a report's heat maps and charts as one figure.
func Plot(w io.Writer, r *report.Report, format string) error {
	var panels []panel
	for _, section := range r.Sections {
		if section.Heat != nil {
			panels = append(panels, heatPanel(section.Heat))
		}
	}
	for _, chart := range charts(r) {
		panels = append(panels, chartPanel(chart))
	}
	if panels == nil {
		return errors.New("this result has nothing to draw")
	}
	return drawPanels(w, format, panels...)
}

// drawPanels puts panels below each other, on white.
func drawPanels(w io.Writer, format string, panels ...panel) error {
	canvas, err := draw.NewFormattedCanvas(panelWidth, panelHeight*vg.Length(len(panels)), format)
	if err != nil {
		return err
	}
	whole := draw.New(canvas)
	whole.SetColor(color.White)
	whole.Fill(whole.Path())
	tiles := draw.Tiles{Rows: len(panels), Cols: 1, PadY: 12, PadTop: 6, PadBottom: 6, PadLeft: 6, PadRight: 12}
	for i, drawPanel := range panels {
		drawPanel(tiles.At(whole, 0, i))
	}
	_, err = canvas.WriteTo(w)
	return err
}

func newPlot(title string) *plot.Plot {
	plot.DefaultFont.Variant = "Sans"
	p := plot.New()
	p.Title.Text = withoutControls(title)
	return p
}
