package verdict

import (
	"slices"

	"commbench/harness/accept/claim"
	"commbench/results/report"
)

// keepToFocus makes the verdict one on the hosts in focus. What is wrong with their partners alone is a warning.
func (j *judge) keepToFocus() {
	focus := j.run.Header.Acceptance.Focus
	if focus == nil {
		return
	}
	isOfPartners := func(hosts []string) bool {
		return len(hosts) > 0 && !slices.ContainsFunc(hosts, func(name string) bool { return slices.Contains(focus, name) })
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
