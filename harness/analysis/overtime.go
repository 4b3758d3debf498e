package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"commbench/harness/stats"
	"commbench/results"
)

// us turns the nanoseconds of one of a spot's repetitions into the time that its table has.
func (s spot) us(ns float64) float64 { return s.kernel.MessageUs(ns, s.points[0].Window) }

// overTime charts the times of the size that stalled most, in its first launch.
func overTime(curves []*curve) results.Chart {
	s := slices.MaxFunc(allSpots(curves), func(a, b spot) int { return cmp.Compare(a.stalls, b.stalls) })
	chart := results.Chart{
		Title:  fmt.Sprintf("Repetitions over time: %s, %s", s.name(), sizeText(s.bytes)),
		XLabel: "repetition", YLabel: "microseconds", LogY: true,
	}
	usual := results.Series{Name: "repetitions", Style: results.Dots}
	stalled := results.Series{Name: "stalls", Style: results.Alarms}
	mark := func(series *results.Series, x, ns float64) {
		series.Points = append(series.Points, results.ChartPoint{X: x, Y: s.us(ns), Low: s.us(ns), High: s.us(ns)})
	}
	first := s.points[0]
	for i, ns := range first.Times.Samples {
		series := &usual
		if float64(ns) > stats.StallThreshold(s.typicalNs) {
			series = &stalled
		}
		mark(series, float64(i+1), float64(ns))
	}
	// Past the cap on samples there are the medians of stretches, and the stalls, each at its own time.
	if first.Times.Samples == nil {
		chart.XLabel, usual.Name = "seconds", "medians of stretches"
		for _, stretch := range first.Stretches {
			middle := stretch.From.Add(stretch.To.Sub(stretch.From) / 2)
			mark(&usual, middle.Sub(first.Began).Seconds(), stretch.MedianNs())
		}
		for _, stall := range stallsOf([]spot{s}) {
			if !stall.At.After(first.Ended) {
				mark(&stalled, stall.At.Sub(first.Began).Seconds(), float64(stall.Ns))
			}
		}
	}
	for _, series := range []results.Series{usual, stalled} {
		if series.Points != nil {
			chart.Series = append(chart.Series, series)
		}
	}
	return chart
}

// showTime makes each size's stretches a report's data, and all that it shows.
// Their times are seconds since the first sample of their file.
func showTime(r *results.Report, curves []*curve) {
	began := map[string]time.Time{}
	for _, s := range allSpots(curves) {
		if first, known := began[s.file]; !known || s.points[0].Began.Before(first) {
			began[s.file] = s.points[0].Began
		}
	}
	var rows []results.Row
	for _, s := range allSpots(curves) {
		for _, p := range s.points {
			for _, stretch := range p.Stretches {
				rows = append(rows, results.Row{
					s.Kernel, s.bytes, stretch.From.Sub(began[s.file]).Seconds(), stretch.To.Sub(began[s.file]).Seconds(),
					stretch.Samples, s.us(stretch.MedianNs()), only(stretch.MaxNs > 0, s.us(float64(stretch.MaxNs))),
					string(s.Locality), s.Ranks, s.PPN, s.Algorithm, s.file,
				})
			}
		}
	}
	const columns = "kernel,bytes,from_s,to_s,samples,median_us,max_us,locality,ranks,ppn,algorithm,file"
	r.Data, r.Conclusions = results.NewTable(strings.Split(columns, ","), rows), nil
	section := results.Section{Title: "Each size over time", Table: r.Data}
	if len(curves) > 0 {
		section.Charts = []results.Chart{overTime(curves)}
	}
	r.Sections = []results.Section{section}
}
