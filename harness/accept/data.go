package accept

import (
	"fmt"
	"slices"

	"commbench/harness/notation"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// A host must have checked fewestChecked messages one by one. They find 1 wrong in 1,000 in 19 runs of 20.
const fewestChecked = 3000

const corruptionRemedy = "Run no job there. " +
	"Try another transport or MPI build, to tell software from a bad adapter or memory."

// A wrongData is one case of it, with the hosts that it may have come from.
type wrongData struct {
	hosts []string
	text  string
}

func (a *acceptance) wrongData() (cases []wrongData) {
	for _, launch := range a.run.Launches {
		for _, fault := range launch.Faults {
			if fault.Kind == results.FaultCorruption {
				hosts := results.HostsOf(launch.Start, fault.Ranks)
				if fault.Ranks == nil {
					hosts = a.Hosts // the run's own messages pass through any of them
				}
				cases = append(cases, wrongData{hosts, fault.Message + " (" + notation.Compress(hosts) + ")"})
			}
		}
	}
	return cases
}

func corruptionFinding(cases []wrongData) report.Finding {
	f := report.Finding{Kind: report.Corruption, Severity: report.SeverityFail, Next: corruptionRemedy}
	for _, c := range cases {
		f.Suspects = append(f.Suspects, c.hosts...)
		f.Evidence = append(f.Evidence, c.text)
	}
	f.Suspects, f.Evidence = words.Distinct(f.Suspects), f.Evidence[:min(len(f.Evidence), 3)]
	f.Message = "data arrived wrong, to or from " + notation.Compress(f.Suspects) + "."
	return f
}

// judgeData names the hosts that spoil data, and leaves the cases that none of them explains to their suspects.
func (a *acceptance) judgeData() {
	cases := a.wrongData()
	unexplained := slices.Clone(cases)
	for _, name := range a.Names(a.corruption.Hosts...) {
		involves := func(c wrongData) bool { return slices.Contains(c.hosts, name) }
		f := corruptionFinding(slices.DeleteFunc(slices.Clone(cases), func(c wrongData) bool { return !involves(c) }))
		f.Hosts, f.Suspects = []string{name}, nil
		f.Message = "data arrived wrong, to or from " + name + ", with several partners."
		a.find(checkIntegrity, f)
		unexplained = slices.DeleteFunc(unexplained, involves)
	}
	if len(unexplained) > 0 {
		a.find(checkIntegrity, corruptionFinding(unexplained))
	}
	var unchecked []string
	for host, messages := range a.corruption.Checked {
		spoilt := slices.ContainsFunc(cases, func(c wrongData) bool { return slices.Contains(c.hosts, a.Hosts[host]) })
		if messages < fewestChecked && a.partners[host] > 0 && !a.blamed(host) && !spoilt {
			unchecked = append(unchecked, a.Hosts[host])
		}
	}
	switch {
	case unchecked == nil:
	case a.run.Header.Format == 1:
		a.report.Untested = append(a.report.Untested,
			"rare wrong data: this run checked only the last message of each batch")
	default:
		a.leave(checkIntegrity, fmt.Sprintf("rare wrong data on %s, where fewer than %d messages were checked one by one",
			notation.Compress(unchecked), fewestChecked))
	}
}
