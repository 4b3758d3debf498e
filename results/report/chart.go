package report

// A Chart is a set of series on shared axes.
type Chart struct {
	Title, XLabel, YLabel string
	// SizeAxis makes x a logarithmic axis of message sizes.
	SizeAxis, LogY bool
	// Rule is a value of y to mark with a line, or 0.
	Rule float64
	// Unit follows a value in a sentence, where YLabel cannot.
	Unit string
	// Band says what the spread of the points is, as in "the 95% interval of the median".
	Band string
	// Note is a caption that says why the chart is shown, or what it leaves out.
	Note   string
	Series []Series
}

// A Series is a line with its spread, or loose marks.
type Series struct {
	Name   string
	Style  SeriesStyle
	Points []ChartPoint
	// Ink chooses its colour, dashes and marks, counting from 1. If it is 0, its position in the chart does.
	Ink int
}

// SeriesStyle says how a series is drawn.
type SeriesStyle int

// The styles of series.
const (
	// Line joins the points, and shades their spread.
	Line SeriesStyle = iota
	// Dots are small marks, for many points.
	Dots
	// Bars rise from the axis to each point, whose Y is a count.
	Bars
	// Alarms are large marks in a warning colour.
	Alarms
)

// A ChartPoint has a spread from Low to High, which may both equal Y.
type ChartPoint struct{ X, Y, Low, High float64 }
