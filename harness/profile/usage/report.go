// Package usage reports on the profile of an application. It sums what the application sent, and adds which ranks
// were late from package balance, and how it would run on other networks from package estimate.
//
// The files totals.go and sites.go work out values.
// The files wording.go, summary.go, views.go and runs.go turn them into sentences and tables.
package usage

import (
	"slices"

	"commbench/harness/profile/balance"
	"commbench/harness/profile/estimate"
	"commbench/harness/profile/timeline"
	"commbench/results"
	"commbench/results/report"
)

// A namedRun is one of the runs that a report is about.
type namedRun struct {
	*results.Run
	name string
	// usage is nil if the run has no counts.
	usage *usage
}

// Report fills in a report on one profile, or on several side by side, with an estimate for each of the networks.
// With a view, that view's table takes the place of the sections.
func Report(r *report.Report, runs []*results.Run, view report.View, networks []estimate.Network) {
	r.Title = "profile"
	var all, counted []namedRun
	for i, name := range results.RunNames(runs) {
		run := namedRun{Run: runs[i], name: name}
		if run.Profile != nil && len(run.Profile.Seen) > 0 {
			run.usage = usageOf(run.Profile)
			counted = append(counted, run)
		}
		all = append(all, run)
	}

	for _, run := range counted {
		prefix := ""
		if len(runs) > 1 {
			prefix = run.name + ": "
		}
		addFindings(r, run.usage, prefix)
		addConclusions(r, run.usage, prefix, networks)
	}

	if len(runs) == 1 {
		timeline.Report(r, runs[0].Timeline)
	}

	if view != "" {
		r.Data = viewTable(counted, view)
		r.Sections = []report.Section{{Title: string(view), Table: r.Data}}
		return
	}
	r.Data = runsTable(all, networks)
	if len(runs) > 1 {
		r.Sections = slices.Insert(r.Sections, 0, report.Section{Title: "Runs", Table: r.Data})
	} else if len(counted) == 1 {
		r.Headline = headline(counted[0].usage)
		r.Sections = append(summarySections(counted[0].usage), r.Sections...)
	}
}

func addFindings(r *report.Report, u *usage, prefix string) {
	if u.Partial != "" {
		r.Findings = append(r.Findings, partialFinding(prefix, u.Partial))
	}
	if u.looksMislaunched() {
		r.Findings = append(r.Findings, mislaunchedFinding(prefix, u.Jobs))
	}
}

// addConclusions says which ranks were late, and how the run would go on each network.
func addConclusions(r *report.Report, u *usage, prefix string, networks []estimate.Network) {
	conclude := func(sentence string) { r.Conclusions = append(r.Conclusions, prefix+sentence) }
	if u.Mixed {
		if u.Timed || len(networks) > 0 {
			conclude(mixedJobsSentence)
		}
		return
	}

	on := u.SwitchedOn()
	if u.WasSwitchedOff() {
		conclude(describeSwitchedOn(on.Seconds, u.runSeconds))
	}
	if u.Synced {
		conclude(describeBarriers(usageOf(on)))
	}
	balance.Report(r, on, prefix)
	estimate.Report(r, u.Profile, prefix, networks)

	// Where a rank is late, the time in collectives is spent waiting for it.
	isImbalance := func(finding report.Finding) bool { return finding.Kind == report.Imbalance }
	if share := usageOf(on).collectiveShare(); share >= tunableShare && !slices.ContainsFunc(r.Findings, isImbalance) {
		conclude(adviseTuning(share, len(networks) > 0))
	}
}
