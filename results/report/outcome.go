package report

import "slices"

var worstFirst = []Severity{SeverityFail, SeverityWarn, SeverityInfo}

// Outcome sums a report up: its verdict, or else whether the run finished with its data intact.
func Outcome(r *Report) Verdict {
	isCorruption := func(f Finding) bool { return f.Kind == Corruption }
	switch {
	case slices.ContainsFunc(r.Findings, isCorruption):
		return Fail
	case r.Verdict != "":
		return r.Verdict
	case r.Complete:
		return Pass
	}
	return Incomplete
}

// Finish makes a report ready for every format. It puts the worst findings first, gives JSON empty lists in place
// of nulls, and gives JUnit at least one check.
func Finish(r *Report) *Report {
	r.Findings = neverNil(r.Findings)
	slices.SortStableFunc(r.Findings, func(a, b Finding) int {
		return slices.Index(worstFirst, a.Severity) - slices.Index(worstFirst, b.Severity)
	})
	for i := range r.Findings {
		f := &r.Findings[i]
		f.Hosts = neverNil(f.Hosts)
		f.Suspects = neverNil(f.Suspects)
	}
	if r.Checks == nil {
		r.Checks = []Check{overallCheck(r)}
	}
	if r.Data.Rows == nil {
		r.Data = NewTable(r.Data.Columns, nil)
	}
	return r
}

// neverNil returns a copy of a list, which JSON prints as [] if it is empty.
func neverNil[T any](list []T) []T { return append([]T{}, list...) }

// overallCheck stands for a whole report whose findings are sorted.
func overallCheck(r *Report) Check {
	check := Check{Name: r.Title, Verdict: Outcome(r)}
	if len(r.Findings) > 0 {
		check.Detail = r.Findings[0].Message
	}
	return check
}
