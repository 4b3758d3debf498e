package curves

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"commbench/harness/stats"
	"commbench/results/report"
	"commbench/results/words"
)

// us turns the nanoseconds of one of a spot's repetitions into the time that its table has.
func (s Spot) us(ns float64) float64 { return s.kernel.MessageUs(ns, s.Points[0].Window) }

// overTime charts the times of the size that stalled most, in its first launch.
func overTime(curves []*Curve) report.Chart {
	s := slices.MaxFunc(AllSpots(curves), func(a, b Spot) int { return cmp.Compare(a.Stalls, b.Stalls) })
	chart := report.Chart{
		Title:  fmt.Sprintf("Repetitions over time: %s, %s", s.name(), words.Bytes(s.Bytes)),
		XLabel: "repetition", YLabel: "microseconds", LogY: true,
	}
	usual := report.Series{Name: "repetitions", Style: report.Dots}
	stalled := report.Series{Name: "stalls", Style: report.Alarms}
	mark := func(series *report.Series, x, ns float64) {
		series.Points = append(series.Points, report.ChartPoint{X: x, Y: s.us(ns), Low: s.us(ns), High: s.us(ns)})
	}
	first := s.Points[0]
	for i, ns := range first.Times().Samples {
		series := &usual
		if float64(ns) > stats.StallThreshold(s.typicalNs) {
			series = &stalled
		}
		mark(series, float64(i+1), float64(ns))
	}
	// Past the cap on samples there are the medians of stretches, and the stalls, each at its own time.
	if first.Times().Samples == nil {
		chart.XLabel, usual.Name = "seconds", "medians of stretches"
		for _, stretch := range first.Stretches {
			middle := stretch.From.Add(stretch.To.Sub(stretch.From) / 2)
			mark(&usual, middle.Sub(first.Began).Seconds(), stretch.MedianNs())
		}
		for _, stall := range stallsOf([]Spot{s}) {
			if !stall.At.After(first.Ended) {
				mark(&stalled, stall.At.Sub(first.Began).Seconds(), float64(stall.Ns))
			}
		}
	}
	for _, series := range []report.Series{usual, stalled} {
		if series.Points != nil {
			chart.Series = append(chart.Series, series)
		}
	}
	return chart
}

// showTime makes each size's stretches a report's data, and all that it shows.
// Their times are seconds since the first sample of their file.
func showTime(r *report.Report, curves []*Curve) {
	began := map[string]time.Time{}
	for _, s := range AllSpots(curves) {
		if first, known := began[s.file]; !known || s.Points[0].Began.Before(first) {
			began[s.file] = s.Points[0].Began
		}
	}
	var rows []report.Row
	for _, s := range AllSpots(curves) {
		for _, p := range s.Points {
			for _, stretch := range p.Stretches {
				rows = append(rows, report.Row{
					s.Kernel, s.Bytes, stretch.From.Sub(began[s.file]).Seconds(), stretch.To.Sub(began[s.file]).Seconds(),
					stretch.Samples, s.us(stretch.MedianNs()), report.CellIf(stretch.MaxNs > 0, s.us(float64(stretch.MaxNs))),
					string(s.Locality), s.Ranks, s.PPN, s.Algorithm, s.file,
				})
			}
		}
	}
	const columns = "kernel,bytes,from_s,to_s,samples,median_us,max_us,locality,ranks,ppn,algorithm,file"
	r.Data, r.Conclusions = report.NewTable(strings.Split(columns, ","), rows), nil
	section := report.Section{Title: "Each size over time", Table: r.Data}
	if len(curves) > 0 {
		section.Charts = []report.Chart{overTime(curves)}
	}
	r.Sections = []report.Section{section}
}
