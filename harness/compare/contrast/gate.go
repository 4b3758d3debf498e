package contrast

import (
	"slices"

	"commbench/results"
	"commbench/results/report"
)

// Gate says whether the row is shown to be slower by more than the limit, is shown not to be, or neither.
func (r Row) Gate(limit float64) report.Verdict {
	switch {
	case r.Low > 1+limit:
		return report.Fail
	case r.High <= 1+limit:
		return report.Pass
	}
	return report.Incomplete
}

// Gate fails if any row fails, and passes only if there are rows and all of them pass.
func Gate(rows []Row, limit float64) report.Verdict {
	anyRow := func(verdict report.Verdict) bool {
		return slices.ContainsFunc(rows, func(r Row) bool { return r.Gate(limit) == verdict })
	}
	switch {
	case anyRow(report.Fail):
		return report.Fail
	case len(rows) == 0 || anyRow(report.Incomplete):
		return report.Incomplete
	}
	return report.Pass
}

// A GateOutcome is a gate's verdict on a whole comparison, with the rows that kept it from passing.
type GateOutcome struct {
	Verdict      report.Verdict
	Failed, Open []Row
	// HeldByGaps says that every row passed, but that some points are in no row.
	HeldByGaps bool
}

// JudgeGate applies a gate. It cannot pass unless everything that was asked for was compared.
func JudgeGate(rows []Row, limit float64, allCompared bool) GateOutcome {
	outcome := GateOutcome{Verdict: Gate(rows, limit)}
	if outcome.Verdict == report.Pass && !allCompared {
		outcome.Verdict = report.Incomplete
		outcome.HeldByGaps = true
	}
	for _, row := range WithoutDuplicates(rows) {
		switch row.Gate(limit) {
		case report.Fail:
			outcome.Failed = append(outcome.Failed, row)
		case report.Incomplete:
			outcome.Open = append(outcome.Open, row)
		}
	}
	return outcome
}

// Decided reports whether more launches would add no verdict. With a gate, only the gate's verdict counts.
func Decided(rows []Row, rules results.Comparison) bool {
	if rules.FailIfSlower != nil {
		return Gate(rows, *rules.FailIfSlower) != report.Incomplete
	}
	return !slices.ContainsFunc(rows, func(r Row) bool { return r.Verdict == Inconclusive })
}

// Gaps are what was asked for and is in no row.
type Gaps struct {
	// Unmatched counts the first side's points that some other side lacks.
	Unmatched int
	// Skipped says that some launch left points out.
	Skipped bool
}

// FindGaps looks for gaps in the sides that were taken from some runs.
func FindGaps(sides []Side, runs ...*results.Run) Gaps {
	var gaps Gaps
	for _, key := range sides[0].Keys() {
		lacksPoint := func(other Side) bool { return !other.has(key) }
		if slices.ContainsFunc(sides[1:], lacksPoint) {
			gaps.Unmatched++
		}
	}
	hasSkips := func(launch *results.Launch) bool { return launch.Skips != nil }
	for _, run := range runs {
		if slices.ContainsFunc(run.Launches, hasSkips) {
			gaps.Skipped = true
		}
	}
	return gaps
}
