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

// chartOverTime charts the first launch of the size that stalled most.
func chartOverTime(measured []*curves.Curve) report.Chart {
	byStalls := func(a, b curves.CurveSize) int { return cmp.Compare(a.Stalls, b.Stalls) }
	s := slices.MaxFunc(curves.AllSizes(measured), byStalls)
	chart := report.Chart{
		Title:  fmt.Sprintf("Repetitions over time: %s, %s", s.Name(), words.Bytes(s.Bytes)),
		YLabel: "microseconds",
		LogY:   true,
	}
	usual := report.Series{Style: report.Dots}
	stalled := report.Series{Name: "stalls", Style: report.Alarms}
	if s.Points[0].Times().Samples != nil {
		chart.XLabel = "repetition"
		usual.Name = "repetitions"
		usual.Points, stalled.Points = sampleMarks(s)
	} else {
		chart.XLabel = "seconds"
		usual.Name = "medians of stretches"
		usual.Points, stalled.Points = stretchMarks(s)
	}
	for _, series := range []report.Series{usual, stalled} {
		if series.Points != nil {
			chart.Series = append(chart.Series, series)
		}
	}
	return chart
}

// sampleMarks marks every repetition by its number.
func sampleMarks(s curves.CurveSize) (usual, stalled []report.ChartPoint) {
	for i, ns := range s.Points[0].Times().Samples {
		point := mark(float64(i+1), s.MessageUs(float64(ns)))
		if s.IsStall(ns) {
			stalled = append(stalled, point)
		} else {
			usual = append(usual, point)
		}
	}
	return usual, stalled
}

// stretchMarks is for a point with too many samples to keep. It marks its stretches and its stalls by their time.
func stretchMarks(s curves.CurveSize) (usual, stalled []report.ChartPoint) {
	first := s.Points[0]
	for _, stretch := range first.Stretches {
		middle := stretch.From.Add(stretch.To.Sub(stretch.From) / 2)
		usual = append(usual, mark(middle.Sub(first.Began).Seconds(), s.MessageUs(stretch.MedianNs())))
	}
	for _, stall := range curves.StallsOf([]curves.CurveSize{s}) {
		if !stall.At.After(first.Ended) {
			stalled = append(stalled, mark(stall.At.Sub(first.Began).Seconds(), s.MessageUs(float64(stall.Ns))))
		}
	}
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
		section.Charts = []report.Chart{chartOverTime(measured)}
	}
	r.Sections = []report.Section{section}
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
