package render

import (
	"cmp"
	"errors"
	"image/color"
	"io"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"commbench/results/report"
	"commbench/results/words"
)

// PlotFormats are the endings of the files that Plot writes.
var PlotFormats = []string{"svg", "png"}

// inks are Okabe and Ito's colours, which the colour-blind tell apart. Dashes and marks differ too, for print.
var inks = []color.NRGBA{{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}, {0, 0, 0, 255}, {230, 159, 0, 255}, {86, 180, 233, 255}}

const panelWidth, panelHeight = 19 * vg.Centimeter, 10 * vg.Centimeter

// Plot draws a report's heat maps and charts as one figure.
func Plot(w io.Writer, r *report.Report, format string) error {
	var panels []func(draw.Canvas)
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

func drawPanels(w io.Writer, format string, panels ...func(draw.Canvas)) error {
	canvas, err := draw.NewFormattedCanvas(panelWidth, panelHeight*vg.Length(len(panels)), format)
	if err != nil {
		return err
	}
	whole := draw.New(canvas)
	whole.SetColor(color.White)
	whole.Fill(whole.Path())
	tiles := draw.Tiles{Rows: len(panels), Cols: 1, PadY: 12, PadTop: 6, PadBottom: 6, PadLeft: 6, PadRight: 12}
	for i, panel := range panels {
		panel(tiles.At(whole, 0, i))
	}
	_, err = canvas.WriteTo(w)
	return err
}

func newPlot(title string) *plot.Plot {
	plot.DefaultFont.Variant = "Sans"
	p := plot.New()
	p.Title.Text = harmless(title)
	return p
}

// mostNamed is how many series a legend names.
const mostNamed = 12

func chartPanel(chart report.Chart) func(draw.Canvas) {
	p := newPlot(chart.Title)
	p.X.Label.Text, p.Y.Label.Text = chart.XLabel, chart.YLabel
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 225}, color.Gray{Y: 225}
	p.Add(grid)
	legend := plot.NewLegend()
	legend.Left, legend.Top, legend.TextStyle.Font.Size, legend.ThumbnailWidth, legend.Padding = true, true, 10, 30, 3
	for i, series := range chart.Series {
		if thumbnails := addSeries(p, chart, series, cmp.Or(series.Ink, i+1)-1); i < mostNamed {
			legend.Add(harmless(series.Name), thumbnails...)
		}
	}
	if p.X.Tick.Marker = plot.TickerFunc(plainTicks); chart.SizeAxis {
		p.X.Scale, p.X.Tick.Marker, p.X.Min, p.X.Max = plot.LogScale{}, plot.TickerFunc(sizeTicks), p.X.Min/1.3, p.X.Max*1.3
	}
	if chart.XLabel == "" {
		p.HideX()
	}
	if chart.Rule != 0 {
		p.Add(&plotter.Line{XYs: plotter.XYs{{X: p.X.Min, Y: chart.Rule}, {X: p.X.Max, Y: chart.Rule}}, LineStyle: draw.LineStyle{Color: color.Black, Width: 0.7}})
	}
	if chart.LogY {
		p.Y.Scale, p.Y.Tick.Marker, p.Y.Min, p.Y.Max = plot.LogScale{}, plot.TickerFunc(logTicks), p.Y.Min/1.2, p.Y.Max*1.2
	}
	// The legend lies below, where it hides no curve.
	return func(c draw.Canvas) {
		height := legend.Rectangle(c).Size().Y + 4
		p.Draw(draw.Crop(c, 0, 0, height, 0))
		legend.Draw(draw.Crop(c, 30, 0, 0, height-c.Size().Y-4))
	}
}

func addSeries(p *plot.Plot, chart report.Chart, series report.Series, i int) []plot.Thumbnailer {
	var middle, low, high plotter.XYs
	for _, point := range series.Points {
		if chart.SizeAxis {
			point.X = max(point.X, 0.5) // a logarithmic axis has no 0
		}
		middle = append(middle, plotter.XY{X: point.X, Y: point.Y})
		low, high = append(low, plotter.XY{X: point.X, Y: max(point.Low, point.Y/100)}), append(high, plotter.XY{X: point.X, Y: min(point.High, point.Y*100)})
	}
	ink := inks[i%len(inks)]
	marks := &plotter.Scatter{XYs: middle, GlyphStyle: draw.GlyphStyle{Color: ink, Radius: 2.2, Shape: plotutil.Shape(i)}}
	line := &plotter.Line{XYs: middle, LineStyle: draw.LineStyle{Color: ink, Width: 1.2, Dashes: plotutil.Dashes(i)}}
	switch series.Style {
	case report.Dots:
		marks.Radius, marks.Shape = 1.2, draw.BoxGlyph{}
	case report.Alarms:
		marks.GlyphStyle = draw.GlyphStyle{Color: inks[1], Radius: 4, Shape: draw.PyramidGlyph{}}
	case report.Bars:
		for _, top := range middle {
			x := top.X * math.Pow(1.2, float64(i))
			p.Add(&plotter.Line{XYs: plotter.XYs{{X: x, Y: 0.5}, {X: x, Y: top.Y}}, LineStyle: draw.LineStyle{Color: ink, Width: 5, Dashes: plotutil.Dashes(i)}})
		}
		line.Width = 5
		return []plot.Thumbnailer{line}
	default:
		pale := color.NRGBA{ink.R, ink.G, ink.B, 50}
		for k := range middle {
			p.Add(&plotter.Line{XYs: plotter.XYs{low[k], high[k]}, LineStyle: draw.LineStyle{Color: ink, Width: 0.6}})
		}
		slices.Reverse(high)
		p.Add(&plotter.Polygon{XYs: []plotter.XYs{append(low, high...)}, Color: pale}, line, marks)
		return []plot.Thumbnailer{line, marks}
	}
	p.Add(marks)
	return []plot.Thumbnailer{marks}
}

// plainTicks have no trailing zeros.
func plainTicks(low, high float64) []plot.Tick {
	ticks := plot.DefaultTicks{}.Ticks(low, high)
	for i, tick := range ticks {
		if tick.Label != "" {
			ticks[i].Label = forPrograms(tick.Value)
		}
	}
	return ticks
}

func sizeTicks(low, high float64) (ticks []plot.Tick) {
	every := 1 + int(math.Log2(high/low))/13
	for bits := int(math.Ceil(math.Log2(low))); math.Exp2(float64(bits)) <= high; bits++ {
		tick := plot.Tick{Value: math.Exp2(float64(bits))}
		if bits%every == 0 || bits < 0 {
			tick.Label = words.Size(tick.Value).String()
		}
		ticks = append(ticks, tick)
	}
	return ticks
}

// logTicks labels the decades, and on a short axis what lies between them.
func logTicks(low, high float64) (ticks []plot.Tick) {
	if high < 4*low {
		return plainTicks(low, high)
	}
	for decade := math.Floor(math.Log10(low)); decade <= math.Log10(high); decade++ {
		for digit := 1.0; digit < 10; digit++ {
			tick := plot.Tick{Value: digit * math.Pow(10, decade)}
			if digit == 1 || high < 300*low && (digit == 2 || digit == 5) {
				tick.Label = forPrograms(tick.Value)
			}
			if low <= tick.Value && tick.Value <= high {
				ticks = append(ticks, tick)
			}
		}
	}
	return ticks
}
