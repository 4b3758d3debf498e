package curvereport

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"commbench/harness/curves"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// mostChartedOverTime bounds the charts over time, each of which takes a third of a printed page.
const mostChartedOverTime = 8

// A timeline is one launch of one size.
type timeline struct {
	curves.CurveSize
	point *results.Measurement
	// launch counts the launches that measured the size, from 1.
	launch int
	// stalled marks the stalls that the point has kept.
	stalled []report.ChartPoint
}

// chartsOverTime charts the sizes that stalled, the one with the most stalls first.
// If none did, it charts the one that came closest.
func chartsOverTime(measured []*curves.Curve) (charts []report.Chart) {
	all := timelinesOf(measured)
	stalled := slices.DeleteFunc(slices.Clone(all), func(t timeline) bool { return t.stalled == nil })
	if len(stalled) == 0 {
		closest := slices.MaxFunc(all, func(a, b timeline) int { return cmp.Compare(a.excess(), b.excess()) })
		chart := closest.chart()
		chart.Note = "Of all the sizes, this one had the slowest repetition for its usual time."
		return []report.Chart{chart}
	}

	slices.SortStableFunc(stalled, func(a, b timeline) int {
		return cmp.Or(cmp.Compare(len(b.stalled), len(a.stalled)), cmp.Compare(b.excess(), a.excess()))
	})
	shown := min(len(stalled), mostChartedOverTime)
	for _, t := range stalled[:shown] {
		chart := t.chart()
		chart.Note = fmt.Sprintf("At this size, %d of %s stalled.", t.Stalls, words.Count(t.Count, "repetition"))
		if marked := int64(len(t.stalled)); marked < t.Stalls {
			chart.Note += fmt.Sprintf(" The chart marks %d of them.", marked)
		}
		charts = append(charts, chart)
	}
	if rest := stalled[shown:]; len(rest) > 0 {
		charts[shown-1].Note += " These stalled too, and 'commbench report --view stalls' lists their stalls: " +
			words.List(rest, func(t timeline) string { return "(" + t.name() + ")" }) + "."
	}
	return charts
}

func timelinesOf(measured []*curves.Curve) (all []timeline) {
	for _, s := range curves.AllSizes(measured) {
		for i, point := range s.Points {
			t := timeline{CurveSize: s, point: point, launch: i + 1}
			if s.Stalls > 0 {
				_, t.stalled = t.marks()
			}
			all = append(all, t)
		}
	}
	return all
}

// excess is how many times as long as a usual repetition the slowest one took.
func (t timeline) excess() float64 { return float64(t.point.Times().Max) / t.TypicalNs }

func (t timeline) name() string {
	name := t.Name() + ", " + words.Bytes(t.Bytes)
	if len(t.Points) > 1 {
		name += fmt.Sprintf(", launch %d", t.launch)
	}
	return name
}

func (t timeline) hasEverySample() bool { return t.point.Times().Samples != nil }

func (t timeline) chart() report.Chart {
	chart := report.Chart{
		Title:  "Repetitions over time: " + t.name(),
		XLabel: "seconds",
		YLabel: "microseconds",
		LogY:   true,
	}
	usual := report.Series{Name: "medians of stretches", Style: report.Dots}
	stalled := report.Series{Name: "stalls", Style: report.Alarms}
	if t.hasEverySample() {
		chart.XLabel = "repetition"
		usual.Name = "repetitions"
	}
	usual.Points, stalled.Points = t.marks()
	for _, series := range []report.Series{usual, stalled} {
		if series.Points != nil {
			chart.Series = append(chart.Series, series)
		}
	}
	return chart
}

func (t timeline) marks() (usual, stalled []report.ChartPoint) {
	if t.hasEverySample() {
		return t.sampleMarks()
	}
	return t.stretchMarks()
}

// sampleMarks marks every repetition by its number.
func (t timeline) sampleMarks() (usual, stalled []report.ChartPoint) {
	for i, ns := range t.point.Times().Samples {
		point := mark(float64(i+1), t.MessageUs(float64(ns)))
		if t.IsStall(ns) {
			stalled = append(stalled, point)
		} else {
			usual = append(usual, point)
		}
	}
	return usual, stalled
}

// stretchMarks is for a point with too many samples to keep. It marks its stretches and its stalls by their time.
func (t timeline) stretchMarks() (usual, stalled []report.ChartPoint) {
	began := t.point.Began
	for _, stretch := range t.point.Stretches {
		middle := stretch.From.Add(stretch.To.Sub(stretch.From) / 2)
		usual = append(usual, mark(middle.Sub(began).Seconds(), t.MessageUs(stretch.MedianNs())))
	}
	for _, slow := range t.point.Slowest {
		if t.IsStall(slow.Ns) {
			stalled = append(stalled, mark(slow.At.Sub(began).Seconds(), t.MessageUs(float64(slow.Ns))))
		}
	}
	slices.SortFunc(stalled, func(a, b report.ChartPoint) int { return cmp.Compare(a.X, b.X) })
	return usual, stalled
}

func mark(x, us float64) report.ChartPoint { return report.ChartPoint{X: x, Y: us, Low: us, High: us} }

// showTime makes each size's stretches a report's data, and all that it shows.
func showTime(r *report.Report, measured []*curves.Curve) {
	columns := slices.Clone(stretchColumns)
	if hasDistances(measured) {
		distance := func(r stretchRow) any { return distanceCell(r.Curve) }
		columns = append(columns, report.Column[stretchRow]{Name: distanceColumn, Cell: distance})
	}
	r.Data = report.TableOf(columns, slices.Values(stretchRows(measured)))
	section := report.Section{Title: "Each size over time", Table: r.Data}
	if len(measured) > 0 {
		section.Charts = chartsOverTime(measured)
	}
	r.Sections = []report.Section{section}
	r.Summary = nil
	r.Conclusions = nil
}

// A stretchRow is one stretch of one size.
type stretchRow struct {
	curves.CurveSize
	stretch *results.Stretch
	// origin is when the first sample of its file was taken.
	origin time.Time
}

func stretchRows(measured []*curves.Curve) (rows []stretchRow) {
	sizes := curves.AllSizes(measured)
	origins := map[string]time.Time{}
	for _, s := range sizes {
		began := s.Points[0].Began
		if origin, known := origins[s.File]; !known || began.Before(origin) {
			origins[s.File] = began
		}
	}
	for _, s := range sizes {
		for _, p := range s.Points {
			for i := range p.Stretches {
				rows = append(rows, stretchRow{CurveSize: s, stretch: &p.Stretches[i], origin: origins[s.File]})
			}
		}
	}
	return rows
}

var stretchColumns = []report.Column[stretchRow]{
	{Name: "kernel", Cell: func(r stretchRow) any { return r.Kernel }},
	{Name: "bytes", Cell: func(r stretchRow) any { return r.Bytes }},
	{Name: "from_s", Cell: func(r stretchRow) any { return r.stretch.From.Sub(r.origin).Seconds() }},
	{Name: "to_s", Cell: func(r stretchRow) any { return r.stretch.To.Sub(r.origin).Seconds() }},
	{Name: "samples", Cell: func(r stretchRow) any { return r.stretch.Samples }},
	{Name: "median_us", Cell: func(r stretchRow) any { return r.MessageUs(r.stretch.MedianNs()) }},
	{Name: "max_us", Cell: func(r stretchRow) any {
		return report.CellIf(r.stretch.MaxNs > 0, r.MessageUs(float64(r.stretch.MaxNs)))
	}},
	{Name: "locality", Cell: func(r stretchRow) any { return string(r.Locality) }},
	{Name: "ranks", Cell: func(r stretchRow) any { return r.Ranks }},
	{Name: "ppn", Cell: func(r stretchRow) any { return r.PPN }},
	{Name: "algorithm", Cell: func(r stretchRow) any { return r.Algorithm }},
	{Name: "file", Cell: func(r stretchRow) any { return r.File }},
}
