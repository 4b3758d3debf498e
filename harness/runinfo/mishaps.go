package runinfo

import (
	"fmt"
	"slices"

	"commbench/harness/curves"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// Mishaps reports what was skipped, and what ended the run. An acceptance judges its faults itself.
func Mishaps(run *results.Run) (findings []report.Finding) {
	type reason struct {
		kernel, text string
		ranks        int
	}
	var reasons []reason
	sizes := map[reason][]int64{}
	for _, launch := range run.Launches {
		for _, skip := range launch.Skips {
			key := reason{skip.Kernel, skip.Reason, skip.Ranks}
			if sizes[key] == nil {
				reasons = append(reasons, key)
			}
			sizes[key] = append(sizes[key], skip.Bytes)
		}
		for _, fault := range launch.Faults {
			if run.Header.Kind != results.KindAccept {
				findings = append(findings, FaultFinding(launch, fault))
			}
		}
	}
	for _, key := range reasons {
		at := ""
		if sizes[key][0] >= 0 {
			at = " at " + words.List(words.Distinct(sizes[key]), words.Bytes)
		}
		findings = append(findings, report.Finding{
			Kind: report.Skipped, Severity: report.SeverityWarn, Message: fmt.Sprintf("skipped %s on %d ranks%s: %s.", key.kernel, key.ranks, at, key.text),
		})
	}
	findings = slices.Concat(findings, curves.ImportFindings(run), curves.Complaints(run))
	if run.End == nil {
		findings = append(findings, report.Finding{
			Kind: report.Unfinished, Severity: report.SeverityWarn, Message: "the result is incomplete: its file was cut short. This is what it holds.",
		})
	}
	return findings
}

func FaultFinding(launch *results.Launch, fault *results.Fault) report.Finding {
	f := report.Finding{Kind: report.Unfinished, Severity: report.SeverityFail, Suspects: fault.Hosts, Message: fault.Message}
	switch fault.Kind {
	case results.FaultCorruption:
		f.Kind, f.Suspects = report.Corruption, results.HostsOf(launch.Start, fault.Ranks)
		f.Next = "Trust no result from this library on these hosts. Try another transport or MPI build, to tell software from hardware."
	case results.FaultDeadHosts:
		f.Kind, f.Hosts, f.Suspects = report.Unreachable, fault.Hosts, nil
	case results.FaultContact:
		f.Kind = report.Unreachable
	case results.FaultStopped:
		f.Severity = report.SeverityWarn
	}
	return f
}
