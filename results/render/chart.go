package render

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"commbench/results/report"
)

const (
	// mostInLegend is how many series a legend names. More would leave no room for the chart.
	mostInLegend = 12
	// A logarithmic axis reaches this factor past its first and last points, so that no mark lies on its edge.
	sizeAxisMargin = 1.3
	logAxisMargin  = 1.2
	// logZero stands for 0 on a logarithmic axis, which has no place for 0 itself.
	logZero = 0.5
	// widestSpread is the factor at which a spread is cut off, so that one wide interval does not flatten a curve.
	widestSpread = 100
	// spreadAlpha makes the band of a spread pale, so that the curves behind it show.
	spreadAlpha = 50
	// barShift is the factor by which each further series' bars move to the right, to stand beside the others.
	barShift = 1.2
)

// Widths and distances, in points.
const (
	curveWidth     = 1.2
	whiskerWidth   = 0.6
	ruleWidth      = 0.7
	barWidth       = 5
	markRadius     = 2.2
	dotRadius      = 1.2
	alarmRadius    = 4
	legendGap      = 4
	legendIndent   = 30
	legendFontSize = 10
)

// chartPanel draws a chart with its legend below it, where the legend hides no curve.
func chartPanel(chart report.Chart) panel {
	p := newPlot(chart.Title)
	p.X.Label.Text = chart.XLabel
	p.Y.Label.Text = chart.YLabel
	grid := plotter.NewGrid()
	grid.Vertical.Color = gridColour
	grid.Horizontal.Color = gridColour
	p.Add(grid)

	legend := newLegend()
	for i, series := range chart.Series {
		if chart.SizeAxis {
			series.Points = withoutSizeZero(series.Points)
		}
		inkNumber := cmp.Or(series.Ink, i+1)
		thumbnails := addSeries(p, series, ink(inkNumber-1))
		if i < mostInLegend {
			legend.Add(withoutControls(series.Name), thumbnails...)
		}
	}
	finishAxes(p, chart)

	return func(c draw.Canvas) {
		legendHeight := legend.Rectangle(c).Size().Y + legendGap
		p.Draw(draw.Crop(c, 0, 0, legendHeight, 0))
		legend.Draw(draw.Crop(c, legendIndent, 0, 0, legendHeight-c.Size().Y-legendGap))
	}
}

func newLegend() plot.Legend {
	legend := plot.NewLegend()
	legend.Left = true
	legend.Top = true
	legend.TextStyle.Font.Size = legendFontSize
	legend.ThumbnailWidth = 30
	legend.Padding = 3
	return legend
}

func withoutSizeZero(points []report.ChartPoint) []report.ChartPoint {
	points = slices.Clone(points)
	for i := range points {
		points[i].X = max(points[i].X, logZero)
	}
	return points
}

// finishAxes sets the scales and draws the rule. It needs the ranges that adding the series has set.
func finishAxes(p *plot.Plot, chart report.Chart) {
	p.X.Tick.Marker = plot.TickerFunc(plainTicks)
	if chart.SizeAxis {
		makeLogarithmic(&p.X, sizeTicks, sizeAxisMargin)
	}
	if chart.XLabel == "" {
		p.HideX()
	}
	if chart.Rule != 0 {
		ends := plotter.XYs{{X: p.X.Min, Y: chart.Rule}, {X: p.X.Max, Y: chart.Rule}}
		p.Add(&plotter.Line{XYs: ends, Color: color.Black, Width: ruleWidth})
	}
	if chart.LogY {
		makeLogarithmic(&p.Y, logTicks, logAxisMargin)
	}
}

func makeLogarithmic(axis *plot.Axis, ticks plot.TickerFunc, margin float64) {
	axis.Scale = plot.LogScale{}
	axis.Tick.Marker = ticks
	axis.Min /= margin
	axis.Max *= margin
}

// An ink is the number of a colour, a pattern of dashes and a shape of marks, counting from 0.
type ink int

func (i ink) colour() color.NRGBA { return seriesColours[int(i)%len(seriesColours)] }

func (i ink) line(width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: i.colour(), Width: width, Dashes: plotutil.Dashes(int(i))}
}

// addSeries draws a series, and returns what stands for it in the legend.
func addSeries(p *plot.Plot, series report.Series, ink ink) []plot.Thumbnailer {
	var positions plotter.XYs
	for _, point := range series.Points {
		positions = append(positions, plotter.XY{X: point.X, Y: point.Y})
	}
	switch series.Style {
	case report.Dots:
		return addMarks(p, positions, draw.GlyphStyle{Color: ink.colour(), Radius: dotRadius, Shape: draw.BoxGlyph{}})
	case report.Alarms:
		style := draw.GlyphStyle{Color: vermilion, Radius: alarmRadius, Shape: draw.PyramidGlyph{}}
		return addMarks(p, positions, style)
	case report.Bars:
		return addBars(p, positions, ink)
	}
	addSpread(p, series.Points, ink)
	return addCurve(p, positions, ink)
}

func addMarks(p *plot.Plot, positions plotter.XYs, style draw.GlyphStyle) []plot.Thumbnailer {
	marks := &plotter.Scatter{XYs: positions, GlyphStyle: style}
	p.Add(marks)
	return []plot.Thumbnailer{marks}
}

func addBars(p *plot.Plot, tops plotter.XYs, ink ink) []plot.Thumbnailer {
	style := ink.line(barWidth)
	for _, top := range tops {
		x := top.X * math.Pow(barShift, float64(ink))
		p.Add(&plotter.Line{XYs: plotter.XYs{{X: x, Y: logZero}, {X: x, Y: top.Y}}, LineStyle: style})
	}
	return []plot.Thumbnailer{&plotter.Line{LineStyle: style}}
}

func addCurve(p *plot.Plot, positions plotter.XYs, ink ink) []plot.Thumbnailer {
	line := &plotter.Line{XYs: positions, LineStyle: ink.line(curveWidth)}
	markStyle := draw.GlyphStyle{Color: ink.colour(), Radius: markRadius, Shape: plotutil.Shape(int(ink))}
	marks := &plotter.Scatter{XYs: positions, GlyphStyle: markStyle}
	p.Add(line, marks)
	return []plot.Thumbnailer{line, marks}
}

// addSpread draws a whisker through each point, and a pale band along them all.
func addSpread(p *plot.Plot, points []report.ChartPoint, ink ink) {
	whisker := draw.LineStyle{Color: ink.colour(), Width: whiskerWidth}
	var lowerEdge, upperEdge plotter.XYs
	for _, point := range points {
		low := plotter.XY{X: point.X, Y: max(point.Low, point.Y/widestSpread)}
		high := plotter.XY{X: point.X, Y: min(point.High, point.Y*widestSpread)}
		p.Add(&plotter.Line{XYs: plotter.XYs{low, high}, LineStyle: whisker})
		lowerEdge = append(lowerEdge, low)
		upperEdge = append(upperEdge, high)
	}

	// The outline goes out along the lower edge, and comes back along the upper one.
	slices.Reverse(upperEdge)
	outline := slices.Concat(lowerEdge, upperEdge)
	pale := ink.colour()
	pale.A = spreadAlpha
	p.Add(&plotter.Polygon{XYs: []plotter.XYs{outline}, Color: pale})
}
