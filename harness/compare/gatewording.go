package compare

import (
	"fmt"

	"commbench/harness/compare/contrast"
	"commbench/results/report"
	"commbench/results/words"
)

// mostEvidence is how many of the slower rows a finding quotes. The tables have them all.
const mostEvidence = 8

// addGate reports a gate's outcome, with a check for each row.
func addGate(r *report.Report, outcome contrast.GateOutcome, rows []contrast.Row, limit float64) {
	r.Verdict = outcome.Verdict
	r.Headline = append(r.Headline, gateSentence(outcome.Verdict, limit))
	if outcome.HeldByGaps {
		r.Checks = append(r.Checks, report.Check{
			Name:    "every point",
			Verdict: report.Incomplete,
			Detail:  "some were not measured on every side",
		})
	}
	for _, row := range contrast.WithoutDuplicates(rows) {
		check := report.Check{Name: checkName(row), Verdict: row.Gate(limit), Detail: checkDetail(row)}
		r.Checks = append(r.Checks, check)
	}

	switch {
	case outcome.Failed != nil:
		r.Findings = append(r.Findings, regression(outcome.Failed, limit))
	case outcome.Open != nil:
		r.Conclusions = append(r.Conclusions, openRowsSentence(outcome.Open))
	}
}

func gateSentence(verdict report.Verdict, limit float64) string {
	moreThanLimit := "more than " + words.Percent(limit)
	switch verdict {
	case report.Pass:
		return "Nothing is slower by " + moreThanLimit + "."
	case report.Fail:
		return "A slow-down of " + moreThanLimit + " was shown."
	}
	return "These launches neither show nor rule out a slow-down of " + moreThanLimit + ", so the gate does not pass."
}

func checkName(row contrast.Row) string { return row.B + ": " + subject(row) }

func checkDetail(row contrast.Row) string {
	if row.HasInterval() {
		return "ratio " + withInterval(row.Ratio, row.Low, row.High)
	}
	return "ratio " + words.Number(row.Ratio)
}

func quote(row contrast.Row) string { return checkName(row) + ": " + checkDetail(row) }

func openRowsSentence(open []contrast.Row) string {
	return fmt.Sprintf("The gate passes only if every size and range does. It is undecided in %s, such as %s.",
		words.Count(len(open), "row"), quote(open[0]))
}

func regression(slower []contrast.Row, limit float64) report.Finding {
	rows := words.Count(len(slower), "row")
	f := report.Finding{
		Kind:     report.Regression,
		Severity: report.SeverityFail,
		Message:  fmt.Sprintf("slower than %s by more than %s, in %s.", slower[0].A, words.Percent(limit), rows),
	}
	for _, row := range slower[:min(len(slower), mostEvidence)] {
		f.Evidence = append(f.Evidence, quote(row))
	}
	return f
}
