package verdict

import (
	"maps"
	"slices"

	"commbench/harness/accept/claim"
	"commbench/results/report"
)

// conclude sums the findings and gaps up, for each check, for each host and for the whole run.
func (j *judge) conclude() {
	if !j.run.Complete() {
		j.leave(claim.Gap{Kind: claim.CutShort}, claim.CheckLoad)
		j.doubt(j.Survey.Hosts...)
	}
	if j.Diagnosis.Groups == nil {
		j.skip(claim.CheckUplinks)
	}
	j.Outcome = report.Pass
	for _, check := range claim.Checks {
		outcome := j.outcomeOf(check)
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
	if j.Outcome == report.Pass {
		j.Missable = j.missable()
	}
}

func (j *judge) outcomeOf(check claim.Check) report.Verdict {
	switch {
	case slices.ContainsFunc(j.Findings, func(f claim.Finding) bool { return f.Check == check && f.Fails() }):
		return report.Fail
	case slices.ContainsFunc(j.Gaps, func(gap claim.Gap) bool { return gap.Keeps(check) }):
		return report.Incomplete
	}
	return report.Pass
}
