package compare

import (
	"fmt"
	"slices"

	"commbench/harness/compare/contrast"
	"commbench/harness/runinfo"
	"commbench/results"
	"commbench/results/report"
)

// Files holds saved results against the first. A locality, unless empty, chooses among our own curves.
func Files(runs []*results.Run, rules results.Comparison, locality results.Locality) (*report.Report, error) {
	for _, run := range runs {
		if err := wrongKindError(run); err != nil {
			return nil, err
		}
	}
	statistic, clash := contrast.SharedStatistic(runs)
	if clash != nil {
		return nil, clashError(clash)
	}

	rules.Sides = sideLabels(runs)
	r := &report.Report{Kind: results.KindCompare, Complete: true}
	sides := make([]contrast.Side, len(runs))
	for i, run := range runs {
		sides[i] = contrast.Saved(rules.Sides[i], run, statistic, locality)
		addFile(r, sides[i], run)
	}
	r.Findings = append(r.Findings, findingsOfSides(rules.Sides, runs)...)
	if slices.ContainsFunc(runs, contrast.IsImported) {
		matched, ambiguity := contrast.MatchImported(sides)
		if ambiguity != nil {
			return nil, ambiguityError(ambiguity)
		}
		r.Findings = append(r.Findings, placementsUnknown(sides))
		r.Headline = append(r.Headline, statisticSentence(statistic))
		sides = matched
	}

	c := comparison{rules: rules, sides: sides, forms: formsOfSuites(runs)}
	rows := c.rows(contrast.Unpaired)
	for _, side := range sides[1:] {
		hasIt := func(row contrast.Row) bool { return row.A == side.Label || row.B == side.Label }
		if !slices.ContainsFunc(rows, hasIt) {
			return nil, nothingInCommonError(sides[0], side)
		}
	}
	c.addRows(r, rows, contrast.FindGaps(sides, runs...))
	if differences := contrast.Differences(runs); differences != nil {
		r.Findings = append(r.Findings, setUpDifferently(differences, rules.Sides))
	}
	r.Conclusions = append(r.Conclusions, notInterleaved)
	return report.Finish(r), nil
}

// sideLabels names the sides by their files. A file that is given again gets its position too.
func sideLabels(runs []*results.Run) []string {
	labels := results.RunNames(runs)
	for i, label := range labels {
		if slices.Contains(labels[:i], label) {
			labels[i] = fmt.Sprintf("%s (%d)", label, i+1)
		}
	}
	return labels
}

// formsOfSuites lists the forms that any of some suites set out to measure. It is nil unless every run is a suite.
func formsOfSuites(runs []*results.Run) (forms []results.Variant) {
	for _, run := range runs {
		if run.Header.Suite == nil {
			return nil
		}
		for _, form := range run.Header.Suite {
			if !slices.Contains(forms, form) {
				forms = append(forms, form)
			}
		}
	}
	return forms
}

// addFile says what one file holds, and what went wrong when it was measured.
func addFile(r *report.Report, side contrast.Side, run *results.Run) {
	if !run.Complete() {
		r.Complete = false
	}
	r.Headline = append(r.Headline, fileSentence(side, run))
	r.Findings = append(r.Findings, labelled(side.Label, runinfo.Mishaps(run))...)
}
