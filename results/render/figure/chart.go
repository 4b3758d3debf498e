package figure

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
	// sizeLabelWidth is the room that the label of a size needs on its axis, with the gap to the next.
	sizeLabelWidth = 40
	// Of the dots that share a cell of this grid only one is drawn, since it hides the others.
	dotColumns = 160
	dotRows    = 60
	// Up to mostLargeDots fit side by side at the size of a mark. So few small dots would be overlooked on paper.
	mostLargeDots = 128
	// marksPerRound is how many series differ in colour or marks. Later rounds have other dashes.
	marksPerRound = 56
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
	curveWidth   = 1.2
	whiskerWidth = 0.6
	ruleWidth    = 0.7
	barWidth     = 5
	markRadius   = 2.2
	dotRadius    = 1.2
	alarmRadius  = 4
)

// A Chart is ready to be drawn at any size. It has only those of a report's dots that can be seen.
type Chart struct {
	report.Chart
	plot *plot.Plot
	// For each series, positions has where its points are drawn, and thumbnails has what stands for it in a legend.
	positions  []plotter.XYs
	thumbnails [][]plot.Thumbnailer
}

// NewChart lays out a chart's axes and series, without its title, the names of its axes and its legend.
func NewChart(chart report.Chart) *Chart {
	c := &Chart{Chart: chart, plot: newPlot("")}
	c.Series = slices.Clone(chart.Series)
	grid := plotter.NewGrid()
	grid.Vertical.Color = gridColour
	grid.Horizontal.Color = gridColour
	c.plot.Add(grid)

	// All the bands come first, so that none covers a curve.
	for i, series := range c.Series {
		if series.Style == report.Dots {
			c.Series[i].Points = visibleDots(series.Points, chart.Series)
		}
		c.positions = append(c.positions, c.positionsOf(i))
		if series.Style == report.Line && slices.ContainsFunc(series.Points, hasSpread) {
			addSpread(c.plot, series.Points, c.positions[i], c.inkOf(i))
		}
	}
	for i, series := range c.Series {
		c.thumbnails = append(c.thumbnails, addSeries(c.plot, series.Style, c.positions[i], c.inkOf(i)))
	}
	c.finishAxes()
	return c
}

// Captions say what the bands mean, if there are any, and give the chart's note.
func (c *Chart) Captions() (captions []string) {
	hasBand := func(series report.Series) bool { return slices.ContainsFunc(series.Points, hasSpread) }
	if c.Band != "" && slices.ContainsFunc(c.Series, hasBand) {
		captions = append(captions, "Bands and whiskers show "+c.Band+".")
	}
	if c.Note != "" {
		captions = append(captions, c.Note)
	}
	return captions
}

func hasSpread(point report.ChartPoint) bool { return point.Low < point.High }

func (c *Chart) inkOf(series int) ink { return ink(cmp.Or(c.Series[series].Ink, series+1) - 1) }

func (c *Chart) positionsOf(series int) (positions plotter.XYs) {
	for _, point := range c.Series[series].Points {
		x := point.X
		if c.SizeAxis {
			x = max(x, logZero)
		}
		if c.Series[series].Style == report.Bars {
			x *= math.Pow(barShift, float64(c.inkOf(series)))
		}
		positions = append(positions, plotter.XY{X: x, Y: point.Y})
	}
	return positions
}

// visibleDots keeps one dot of each cell of a grid over all the series, which is linear in x and logarithmic in y.
func visibleDots(dots []report.ChartPoint, all []report.Series) (visible []report.ChartPoint) {
	left, right := math.Inf(1), math.Inf(-1)
	bottom, top := math.Inf(1), math.Inf(-1)
	for _, series := range all {
		for _, point := range series.Points {
			left, right = min(left, point.X), max(right, point.X)
			bottom, top = min(bottom, point.Y), max(top, point.Y)
		}
	}
	taken := map[[2]int]bool{}
	for _, dot := range dots {
		column := cellAlong(dot.X-left, right-left, dotColumns)
		row := cellAlong(math.Log(dot.Y/bottom), math.Log(top/bottom), dotRows)
		if cell := [2]int{column, row}; !taken[cell] {
			taken[cell] = true
			visible = append(visible, dot)
		}
	}
	return visible
}

func cellAlong(distance, span float64, cells int) int {
	if span == 0 {
		return 0
	}
	return int(distance / span * float64(cells))
}

// finishAxes sets the scales and draws the rule. It needs the ranges that adding the series has set.
func (c *Chart) finishAxes() {
	p := c.plot
	if c.SizeAxis {
		makeLogarithmic(&p.X, sizeAxisMargin)
	}
	if c.Rule != 0 {
		ends := plotter.XYs{{X: p.X.Min, Y: c.Rule}, {X: p.X.Max, Y: c.Rule}}
		p.Add(&plotter.Line{XYs: ends, Color: color.Black, Width: ruleWidth})
	}
	if c.LogY {
		makeLogarithmic(&p.Y, logAxisMargin)
		p.Y.Tick.Marker = plot.TickerFunc(logTicks)
	}
}

// draw labels as many sizes as the canvas has room for.
func (c *Chart) draw(canvas draw.Canvas) {
	mostLabels := int(canvas.Size().X / sizeLabelWidth)
	switch {
	case c.XLabel == "":
		c.plot.HideX()
	case c.SizeAxis:
		ticks := func(low, high float64) []plot.Tick { return sizeTicks(low, high, mostLabels) }
		c.plot.X.Tick.Marker = plot.TickerFunc(ticks)
	default:
		c.plot.X.Tick.Marker = plot.TickerFunc(plainTicks)
	}
	c.plot.Draw(canvas)
}

func makeLogarithmic(axis *plot.Axis, margin float64) {
	axis.Scale = plot.LogScale{}
	axis.Min /= margin
	axis.Max *= margin
}

// An ink is the number of a colour, a pattern of dashes and a shape of marks, counting from 0.
type ink int

func (i ink) colour() color.NRGBA { return seriesColours[int(i)%len(seriesColours)] }

func (i ink) line(width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: i.colour(), Width: width, Dashes: plotutil.Dashes(int(i + i/marksPerRound))}
}

// addSeries draws a series, and returns what stands for it in the legend.
func addSeries(p *plot.Plot, style report.SeriesStyle, positions plotter.XYs, ink ink) []plot.Thumbnailer {
	switch style {
	case report.Dots:
		dot := draw.GlyphStyle{Color: ink.colour(), Radius: dotRadius, Shape: draw.BoxGlyph{}}
		if len(positions) <= mostLargeDots {
			dot.Radius = markRadius
		}
		return addMarks(p, positions, dot)
	case report.Alarms:
		alarm := draw.GlyphStyle{Color: vermilion, Radius: alarmRadius, Shape: draw.PyramidGlyph{}}
		return addMarks(p, positions, alarm)
	case report.Bars:
		return addBars(p, positions, ink)
	}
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
		p.Add(&plotter.Line{XYs: plotter.XYs{{X: top.X, Y: logZero}, top}, LineStyle: style})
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
func addSpread(p *plot.Plot, points []report.ChartPoint, positions plotter.XYs, ink ink) {
	whisker := draw.LineStyle{Color: ink.colour(), Width: whiskerWidth}
	var lowerEdge, upperEdge plotter.XYs
	for i, point := range points {
		low := plotter.XY{X: positions[i].X, Y: max(point.Low, point.Y/widestSpread)}
		high := plotter.XY{X: positions[i].X, Y: min(point.High, point.Y*widestSpread)}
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
