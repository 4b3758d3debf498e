package verdict

import (
	"maps"
	"slices"

	"commbench/harness/accept/claim"
	"commbench/harness/accept/graph"
	"commbench/results/report"
)

// conclude sums the findings and gaps up, for each check, for each host and for the whole run.
func (j *judge) conclude(checks []claim.Check) {
	if !j.run.Complete() {
		j.leave(claim.Gap{Kind: claim.CutShort}, j.lastCheck())
		j.doubt(j.Survey.Hosts...)
	}
	if j.Diagnosis.Groups == nil {
		j.skip(claim.CheckUplinks)
	}
	j.Outcome = report.Pass
	for _, check := range checks {
		outcome := claim.Outcome(check, j.Findings, j.Gaps)
		if outcome == report.Pass && slices.Contains(j.skipped, check) {
			continue
		}
		j.Checks = append(j.Checks, CheckOutcome{Check: check, Outcome: outcome})
		if outcome != report.Pass && j.Outcome != report.Fail {
			j.Outcome = outcome
		}
	}
	j.Good = slices.DeleteFunc(slices.Clone(j.Survey.Hosts), func(name string) bool { return j.doubted[name] })
	j.Bad = slices.Sorted(maps.Keys(j.failed))
	if focus := j.run.Header.Acceptance.Focus; focus != nil {
		partners := graph.Without(j.Survey.Hosts, focus)
		j.Good = graph.Without(j.Good, partners)
		j.Bad = graph.Without(j.Bad, partners)
	}
	if j.Outcome == report.Pass && len(j.Survey.Hosts) > 1 {
		j.Missable = j.missable()
	}
}

// lastCheck is the one that a run which was cut short cannot have finished.
func (j *judge) lastCheck() claim.Check {
	switch acceptance := j.run.Header.Acceptance; {
	case acceptance.OneHost:
		return claim.CheckSharedMemory
	case acceptance.DurationS > 0:
		return claim.CheckBurnIn
	}
	return claim.CheckLoad
}
