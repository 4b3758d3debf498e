package report

import (
	"slices"

	"commbench/results/words"
)

// Outcome sums a report up: its verdict, or else whether the run finished with its data intact.
func Outcome(r *Report) Verdict {
	switch {
	case slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Kind == Corruption }):
		return Fail
	case r.Verdict != "":
		return r.Verdict
	}
	return words.Pick(r.Complete, Pass, Incomplete)
}

// Finish puts the worst findings first, and gives JSON empty lists in place of nulls.
func Finish(r *Report) *Report {
	order := []Severity{SeverityFail, SeverityWarn, SeverityInfo}
	r.Findings = append([]Finding{}, r.Findings...)
	slices.SortStableFunc(r.Findings, func(a, b Finding) int {
		return slices.Index(order, a.Severity) - slices.Index(order, b.Severity)
	})
	for i := range r.Findings {
		f := &r.Findings[i]
		f.Hosts, f.Suspects = append([]string{}, f.Hosts...), append([]string{}, f.Suspects...)
	}
	if r.Checks == nil {
		r.Checks = []Check{{Name: r.Title, Verdict: Outcome(r)}}
		if len(r.Findings) > 0 {
			r.Checks[0].Detail = r.Findings[0].Message
		}
	}
	if r.Data.Rows == nil {
		r.Data = NewTable(r.Data.Columns, nil)
	}
	return r
}
