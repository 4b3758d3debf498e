package compare

import (
	"reflect"
	"slices"
	"strings"

	"commbench/harness/compare/contrast"
	"commbench/harness/curves"
	"commbench/harness/suite"
	"commbench/results"
	"commbench/results/report"
)

// Report fills the report of a comparison whose sides were interleaved.
func Report(r *report.Report, run *results.Run) {
	c := comparison{rules: *run.Header.Comparison, sides: contrast.Interleaved(run), forms: run.Header.Suite}
	rows := c.rows(contrast.Paired)
	var runs []*results.Run
	for _, side := range c.rules.Sides {
		runs = append(runs, &results.Run{Header: run.Header, Launches: contrast.LaunchesOf(run, side)})
	}
	r.Findings = append(r.Findings, findingsOfSides(c.rules.Sides, runs)...)
	if rows == nil {
		r.Complete = false
	}
	c.addRows(r, rows, contrast.FindGaps(c.sides, run))
	if rows != nil {
		r.Headline = append(r.Headline, roundsSentence(rows))
	}

	builds := contrast.Builds(run)
	r.Headline = append(r.Headline, librarySentences(builds)...)
	r.Findings = append(r.Findings, buildFindings(builds)...)
}

// A comparison is some sides with the rules that they are judged by.
type comparison struct {
	rules results.Comparison
	sides []contrast.Side
	// forms is nil unless the sides ran a suite.
	forms []results.Variant
}

// rows holds each later side against the first. A suite names winners, so it holds every side against every other.
func (c comparison) rows(design contrast.Design) []contrast.Row {
	if c.forms != nil {
		return contrast.CompareAll(c.sides, c.rules, design)
	}
	return contrast.Compare(c.sides, c.rules, design)
}

// addRows lays out the rows of a comparison, and its gate if it has one.
func (c comparison) addRows(r *report.Report, rows []contrast.Row, gaps contrast.Gaps) {
	first := c.rules.Sides[0]
	r.Title = "compare " + strings.Join(c.rules.Sides, ", ")
	r.Data = dataTable(rows)
	if c.forms != nil {
		r.Untested = lackedForms(c.sides, c.forms)
		addWinners(r, rows, c.rules)
	} else {
		addCurves(r, rows, c.rules.Margin)
	}
	if r.Untested == nil {
		r.Untested = untested(gaps, first)
	}
	if c.rules.FailIfSlower != nil {
		limit := *c.rules.FailIfSlower
		gated := contrast.Against(first, rows)
		allCompared := r.Complete && gaps == contrast.Gaps{}
		addGate(r, contrast.JudgeGate(gated, limit, allCompared), gated, limit)
	}
}

func addCurves(r *report.Report, rows []contrast.Row, margin float64) {
	for _, curve := range contrast.ByCurve(rows) {
		r.Sections = append(r.Sections, curveSection(curve))
		r.Conclusions = append(r.Conclusions, curveSentences(curve, margin)...)
	}
}

// findingsOfSides gives each finding once, after the labels of all the sides that have it.
func findingsOfSides(labels []string, runs []*results.Run) (findings []report.Finding) {
	var sidesOf [][]string
	for side, run := range runs {
		for _, finding := range sideFindings(run) {
			i := slices.IndexFunc(findings, func(f report.Finding) bool { return reflect.DeepEqual(f, finding) })
			if i < 0 {
				i = len(findings)
				findings = append(findings, finding)
				sidesOf = append(sidesOf, nil)
			}
			sidesOf[i] = append(sidesOf[i], labels[side])
		}
	}
	for i, sides := range sidesOf {
		findings[i].Message = strings.Join(sides, ", ") + ": " + findings[i].Message
	}
	return findings
}

// sideFindings says what spoilt one side's measurements. Mere information is left out, unless the side stalled often.
func sideFindings(run *results.Run) []report.Finding {
	measured := slices.DeleteFunc(curves.Of(run, ""), (*curves.Curve).Imported)
	findings := curves.Findings(measured, run)
	if !contrast.StallsMatter(measured) {
		findings = slices.DeleteFunc(findings, func(f report.Finding) bool { return f.Severity == report.SeverityInfo })
	}
	if suite.Includes(run) {
		findings = suite.SayOnce(findings)
	}
	return findings
}
