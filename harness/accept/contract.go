package accept

import (
	"fmt"
	"slices"

	"commbench/harness/accept/claim"
	"commbench/harness/accept/contract"
	"commbench/harness/notation"
	"commbench/results/report"
	"commbench/results/words"
)

func (w wording) missedLimit(f claim.Finding, cause contract.Missed) text {
	subject := "the cluster"
	t := text{
		evidence: []string{"that is the better of two tries"},
		next:     "Check the uplinks, the routes and the congestion control against the design that was ordered.",
	}
	if cause.Unit == contract.MessagesPerS {
		subject = notation.Compress(f.Suspects)
		t.next = "The rate grows with the ranks on each host: see --ppn. Check the processors' power settings too."
	}
	t.message = fmt.Sprintf("%s misses %s: it measured %s %s, and %s %s is required.", subject, cause.Key,
		words.Number(*cause.Measured), cause.Unit, words.Number(cause.Required), cause.Unit)
	return t
}

func (w wording) contractSections() []report.Section {
	if w.Contract == nil {
		return nil
	}
	columns := []report.Column[report.Limit]{
		{Name: "limit", Cell: func(l report.Limit) any { return l.Key }},
		{Name: "required", Cell: func(l report.Limit) any { return l.Required }},
		{Name: "measured", Cell: func(l report.Limit) any { return report.Cell(l.Measured) }},
		{Name: "unit", Cell: func(l report.Limit) any { return l.Unit }},
		{Name: "verdict", Cell: func(l report.Limit) any { return string(l.Verdict) }},
	}
	return []report.Section{{
		Title:   "Limits",
		Table:   report.TableOf(columns, slices.Values(w.Contract)),
		Notes:   []string{"A limit on each link, uplink or host is set beside the worst of them."},
		Answers: true,
	}}
}

// A wholeFigure is one of the figures of the whole cluster.
type wholeFigure struct {
	name, unit string
	value      float64
	// metric is its name for Prometheus, which wants it times toBaseUnit.
	metric     string
	toBaseUnit float64
}

// wholeFigures lists those that were measured.
func (w wording) wholeFigures() []wholeFigure {
	latency := func(name, metric string, us float64) wholeFigure {
		return wholeFigure{name, contract.Microseconds, us, metric + "_seconds", secondsPerUs}
	}
	f := &w.Whole
	bisection := f.Bisection.Value
	all := []wholeFigure{
		{"bisection bandwidth, worst cut", contract.MBPerS, bisection, "bisection_bytes_per_second", bytesPerMB},
		{"message rate, slowest host", contract.MessagesPerS, f.LowestMessageRate().Value, "messages_per_second", 1},
		latency("allreduce of 8 bytes, median", "allreduce_latency", f.Allreduce.Value),
		latency("latency without congestion, mean", "uncongested_latency_mean", f.Uncongested.MeanUs),
		latency("latency without congestion, 99%", "uncongested_latency_p99", f.Uncongested.Value),
		latency("latency under congestion, mean", "congested_latency_mean", f.Congested.MeanUs),
		latency("latency under congestion, 99%", "congested_latency_p99", f.Congested.Value),
	}
	return slices.DeleteFunc(all, func(figure wholeFigure) bool { return figure.value == 0 })
}

func (w wording) wholeSections() []report.Section {
	figures := w.wholeFigures()
	if len(figures) == 0 {
		return nil
	}
	columns := []report.Column[wholeFigure]{
		{Name: "figure", Cell: func(f wholeFigure) any { return f.name }},
		{Name: "measured", Cell: func(f wholeFigure) any { return f.value }},
		{Name: "unit", Cell: func(f wholeFigure) any { return f.unit }},
	}
	section := report.Section{Title: "The whole cluster", Table: report.TableOf(columns, slices.Values(figures))}
	section.Figures = map[string]float64{}
	for _, f := range figures {
		section.Figures[f.metric] = f.value * f.toBaseUnit
	}
	if bisection := w.Whole.Bisection; bisection.Hosts > 0 {
		section.Notes = append(section.Notes, fmt.Sprintf("The bisection is what %s sent to as many others at once.",
			words.Count(bisection.Hosts/2, "host")))
	}
	if w.Whole.Allreduce.Hosts > 0 && w.Whole.Allreduce.Hosts < len(w.Survey.Hosts) {
		section.Notes = append(section.Notes, fmt.Sprintf("These figures are of the %s that were healthy.",
			words.Count(w.Whole.Allreduce.Hosts, "host")))
	}
	return []report.Section{section}
}
