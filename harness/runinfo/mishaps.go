package runinfo

import (
	"slices"

	"commbench/harness/curves"
	"commbench/kernels/catalog"
	"commbench/results"
	"commbench/results/report"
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
			finding := FaultFinding(launch, fault)
			if run.Header.Suite != nil && fault.Variant.Kernel != "" {
				finding.Message = failedForm(fault.Variant, launch.Side()) + finding.Message
			}
			findings = append(findings, finding)
		}
	}
	return findings
}

// failedForm opens the message of a fault in a suite, where other forms and sides have gone on.
func failedForm(form results.Variant, side string) string {
	if side == "" {
		return NameForm(form) + " failed: "
	}
	return NameForm(form) + " failed with " + side + ": "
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
		finding.Next = corruptionAdvice(launch.Start, fault)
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

func corruptionAdvice(start *results.Start, fault *results.Fault) string {
	if kernel := catalog.Of(fault.Variant); kernel != nil && start != nil {
		if defect := kernel.KnownDefect(start.Hosts[0].Library); defect != "" {
			return defect + ". Use a later release."
		}
	}
	return "Trust no result from this library on these hosts. " +
		"Try another transport or MPI build, to tell software from hardware."
}
