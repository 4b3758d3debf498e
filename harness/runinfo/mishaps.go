package runinfo

import (
	"fmt"
	"slices"

	"commbench/harness/curves"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// Mishaps reports what ended a run, what was skipped or not read, and what the library complained of.
func Mishaps(run *results.Run) []report.Finding {
	findings := slices.Concat(faultFindings(run), skipFindings(run), curves.ImportFindings(run), curves.Complaints(run))
	if run.End == nil {
		findings = append(findings, report.Finding{
			Kind:     report.Unfinished,
			Severity: report.SeverityWarn,
			Message:  "the result is incomplete: its file was cut short. This is what it holds.",
		})
	}
	return findings
}

// faultFindings has none for an acceptance, which judges its faults itself.
func faultFindings(run *results.Run) (findings []report.Finding) {
	if run.Header.Kind == results.KindAccept {
		return nil
	}
	for _, launch := range run.Launches {
		for _, fault := range launch.Faults {
			findings = append(findings, FaultFinding(launch, fault))
		}
	}
	return findings
}

// FaultFinding reports what ended a launch early.
func FaultFinding(launch *results.Launch, fault *results.Fault) report.Finding {
	finding := report.Finding{
		Kind:     report.Unfinished,
		Severity: report.SeverityFail,
		Suspects: fault.Hosts,
		Message:  fault.Message,
	}
	switch fault.Kind {
	case results.FaultCorruption:
		finding.Kind = report.Corruption
		finding.Suspects = results.HostsOf(launch.Start, fault.Ranks)
		finding.Next = "Trust no result from this library on these hosts. " +
			"Try another transport or MPI build, to tell software from hardware."
	case results.FaultDeadHosts:
		finding.Kind = report.Unreachable
		finding.Hosts = fault.Hosts
		finding.Suspects = nil
	case results.FaultContact:
		finding.Kind = report.Unreachable
	case results.FaultStopped:
		finding.Severity = report.SeverityWarn
	}
	return finding
}

// A skipCause is what skips must share to be reported together.
type skipCause struct {
	kernel, reason string
	ranks          int
	// side is set where one side of a comparison could measure nothing.
	side string
}

func skipFindings(run *results.Run) (findings []report.Finding) {
	var causes []skipCause
	sizes := map[skipCause][]int64{}
	for _, launch := range run.Launches {
		for _, skip := range launch.Skips {
			cause := skipCause{kernel: skip.Kernel, reason: skip.Reason, ranks: skip.Ranks}
			if launch.SkippedAll() {
				cause.side = launch.Side()
			}
			if sizes[cause] == nil {
				causes = append(causes, cause)
			}
			sizes[cause] = append(sizes[cause], skip.Bytes)
		}
	}
	for _, cause := range causes {
		findings = append(findings, report.Finding{
			Kind:     report.Skipped,
			Severity: report.SeverityWarn,
			Message:  skipMessage(cause, sizes[cause]),
		})
	}
	return findings
}

// skipMessage names no ranks where every team was skipped, and no sizes where every size was.
func skipMessage(cause skipCause, sizes []int64) string {
	what := cause.kernel
	if cause.ranks > 0 {
		what += fmt.Sprintf(" on %d ranks", cause.ranks)
	}
	if cause.side != "" {
		what += " with " + cause.side
	}
	if sizes[0] >= 0 {
		what += " at " + words.List(words.Distinct(sizes), words.Bytes)
	}
	return fmt.Sprintf("skipped %s: %s.", what, cause.reason)
}
