package compare

import (
	"slices"
	"strings"

	"commbench/harness/compare/contrast"
	"commbench/harness/curves"
	"commbench/results"
	"commbench/results/report"
)

// Report fills the report of a comparison whose sides were interleaved.
func Report(r *report.Report, run *results.Run) {
	rules := *run.Header.Comparison
	sides := contrast.Interleaved(run)
	rows := contrast.Compare(sides, rules, contrast.Paired)
	for _, side := range rules.Sides {
		ofSide := &results.Run{Launches: contrast.LaunchesOf(run, side)}
		r.Findings = append(r.Findings, sideFindings(side, ofSide)...)
	}
	if rows == nil {
		r.Complete = false
	}
	addRows(r, rows, rules, contrast.FindGaps(sides, run))
	if rows != nil {
		r.Headline = append(r.Headline, roundsSentence(len(sides[0].Launches)))
	}

	builds := contrast.Builds(run)
	r.Headline = append(r.Headline, librarySentences(builds)...)
	r.Findings = append(r.Findings, buildFindings(builds)...)
}

// addRows lays out the rows of a comparison, and its gate if it has one.
func addRows(r *report.Report, rows []contrast.Row, rules results.Comparison, gaps contrast.Gaps) {
	r.Title = "compare " + strings.Join(rules.Sides, ", ")
	r.Untested = untested(gaps, rules.Sides[0])
	r.Data = dataTable(rows)
	for _, curve := range contrast.ByCurve(rows) {
		r.Sections = append(r.Sections, curveSection(curve))
		r.Conclusions = append(r.Conclusions, curveSentences(curve, rules.Margin)...)
	}
	if rules.FailIfSlower != nil {
		limit := *rules.FailIfSlower
		allCompared := r.Complete && gaps == contrast.Gaps{}
		addGate(r, contrast.JudgeGate(rows, limit, allCompared), rows, limit)
	}
}

// sideFindings says what spoilt one side's measurements. Mere information is left out, unless the side stalled often.
func sideFindings(side string, run *results.Run) []report.Finding {
	measured := slices.DeleteFunc(curves.Of(run, ""), (*curves.Curve).Imported)
	findings := curves.Findings(measured, run)
	if !contrast.StallsMatter(measured) {
		findings = slices.DeleteFunc(findings, func(f report.Finding) bool { return f.Severity == report.SeverityInfo })
	}
	return labelled(side, findings)
}
