// Package doctor lists the libraries and launchers of this host, tries one, and names what would spoil a run.
package doctor

import (
	"context"

	"commbench/harness/host"
	"commbench/harness/launch"
	"commbench/mpibind/locate"
	"commbench/results"
	"commbench/results/report"
)

// Examine tries the supervisor's side on the hosts. If choosing that side failed, choiceErr says why,
// and the report has only what can be seen without a trial.
func Examine(ctx context.Context, supervisor *launch.Supervisor, choiceErr error, hosts []string) *report.Report {
	r := &report.Report{Title: "doctor", Kind: results.KindDoctor}
	state := readHost(host.This)
	for _, problem := range state.problems() {
		r.Findings = append(r.Findings, warning(problem, state))
	}

	var chosen locate.Install
	if choiceErr == nil {
		chosen = supervisor.Sides[0].Install
	}
	r.Data = libraryTable(ctx, locate.All(), chosen)
	r.Sections = []report.Section{
		{Title: "MPI libraries", Table: r.Data},
		{Title: "Launchers on PATH", Table: launcherTable()},
	}

	if choiceErr == nil {
		addTrial(ctx, r, supervisor, hosts)
	} else {
		failure := report.Finding{Kind: report.Unfinished, Severity: report.SeverityFail, Message: choiceErr.Error()}
		r.Findings = append(r.Findings, failure)
	}
	if r.Complete && r.Findings == nil {
		r.Conclusions = append(r.Conclusions, allIsWell)
	}
	return report.Finish(r)
}
