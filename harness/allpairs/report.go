package allpairs

import (
	"commbench/results"
	"commbench/results/report"
)

// Report fills in the report of a run.
func Report(r *report.Report, run *results.Run, view report.View) {
	r.Title = "allpairs"
	r.Data = report.TableOf(dataColumns, pairsOf(run))

	stalled := stalledPairs(run)
	lossy, others := splitByLoss(stalled)
	if lossy != nil {
		r.Findings = append(r.Findings, lossFinding(lossy))
	}
	if others != nil {
		r.Findings = append(r.Findings, stallFinding(others))
	}
	if slow := slowSpells(run); slow != nil {
		r.Findings = append(r.Findings, spellFinding(slow))
	}
	if view == report.ViewStalls {
		report.ShowStalls(r, stallTable(stalled))
		return
	}

	groups := groupsOf(run)
	if groups == nil {
		return
	}
	for _, g := range atTheEnds(groups) {
		r.Summary = append(r.Summary, g.summary())
	}
	r.Sections = append(r.Sections, heatSections(groups, run)...)
	r.Sections = append(r.Sections, lossSections(groups, run, lossy)...)
	r.Sections = append(r.Sections, summarySection(groups, transportsOf(run.Launches[0])), slowestSection(groups))
	for _, cost := range networkCosts(groups) {
		r.Conclusions = append(r.Conclusions, cost.String())
	}
	if !results.Corrupted(run) {
		r.Conclusions = append(r.Conclusions, integrityNote(fewestChecked(run)))
	}
}
