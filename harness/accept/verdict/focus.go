package verdict

import (
	"slices"

	"commbench/harness/accept/claim"
	"commbench/harness/accept/graph"
	"commbench/results/report"
)

// keepToFocus makes the verdict one on the hosts in focus. What is wrong with their partners alone is a warning.
func (j *judge) keepToFocus() {
	focus := j.run.Header.Acceptance.Focus
	if focus == nil {
		return
	}
	isOfPartners := func(hosts []string) bool {
		return len(hosts) > 0 && len(graph.Without(hosts, focus)) == len(hosts)
	}
	for i, f := range j.Findings {
		if f.Fails() && isOfPartners(slices.Concat(f.Hosts, f.Suspects)) {
			j.Findings[i].Severity = report.SeverityWarn
		}
	}
	for i, gap := range j.Gaps {
		if isOfPartners(gap.Hosts) {
			j.Gaps[i].Blocks = nil
		}
	}
	j.skip(claim.CheckUplinks)
}

// judgedHosts returns the hosts in focus, or else all.
func (j *judge) judgedHosts() []string {
	if focus := j.run.Header.Acceptance.Focus; focus != nil {
		return focus
	}
	return j.Survey.Hosts
}

// countsForLimits reports whether a limit applies to an edge. With a focus, it must join that to a healthy partner.
func (j *judge) countsForLimits(e graph.Edge) bool {
	focus := j.run.Header.Acceptance.Focus
	if focus == nil {
		return true
	}
	partners := graph.Without(j.Survey.Names(e.Src, e.Dst), focus)
	return len(partners) == 0 || (len(partners) == 1 && !j.failed[partners[0]])
}
