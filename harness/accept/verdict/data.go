package verdict

import (
	"maps"
	"slices"

	"commbench/harness/accept/claim"
	"commbench/harness/plan"
	"commbench/results"
	"commbench/results/report"
)

// WrongData says that messages arrived wrong.
type WrongData struct{ Cases []WrongMessage }

// A WrongMessage is one case of wrong data, with the hosts that may have caused it.
type WrongMessage struct {
	Fault *results.Fault
	Hosts []string
}

// formatWithoutChecks is the format of the result files whose runs checked no messages one by one.
const formatWithoutChecks = 1

// judgeData blames the hosts that damage data. The cases that none of them explains have only suspects.
func (j *judge) judgeData() {
	cases := j.wrongMessages()
	unexplained := slices.Clone(cases)
	for _, name := range j.Survey.Names(j.corruption.Hosts...) {
		involvesHost := func(c WrongMessage) bool { return slices.Contains(c.Hosts, name) }
		own := slices.DeleteFunc(slices.Clone(cases), func(c WrongMessage) bool { return !involvesHost(c) })
		j.find(claim.Failure(claim.CheckIntegrity, report.Corruption, WrongData{own}).Blaming(name))
		unexplained = slices.DeleteFunc(unexplained, involvesHost)
	}
	if len(unexplained) > 0 {
		suspects := slices.Sorted(maps.Keys(involvedIn(unexplained)))
		j.find(claim.Failure(claim.CheckIntegrity, report.Corruption, WrongData{unexplained}).Suspecting(suspects...))
	}
	j.judgeCheckedCounts(involvedIn(cases))
}

func (j *judge) wrongMessages() []WrongMessage {
	var cases []WrongMessage
	for _, launch := range j.run.Launches {
		for _, fault := range launch.Faults {
			if fault.Kind != results.FaultCorruption {
				continue
			}
			// A fault without ranks is in the run's own messages, which may have passed through any host.
			hosts := j.Survey.Hosts
			if fault.Ranks != nil {
				hosts = results.HostsOf(launch.Start, fault.Ranks)
			}
			cases = append(cases, WrongMessage{Fault: fault, Hosts: hosts})
		}
	}
	return cases
}

func involvedIn(cases []WrongMessage) map[string]bool {
	involved := map[string]bool{}
	for _, c := range cases {
		for _, name := range c.Hosts {
			involved[name] = true
		}
	}
	return involved
}

// judgeCheckedCounts notes the hosts that checked too few messages to show a rare fault.
func (j *judge) judgeCheckedCounts(hadWrongData map[string]bool) {
	var unchecked []string
	for host, name := range j.Survey.Hosts {
		if j.corruption.Checked[host] < plan.FewestChecked && j.mayPass(host) && !hadWrongData[name] {
			unchecked = append(unchecked, name)
		}
	}
	switch {
	case unchecked == nil:
	case j.run.Header.Format == formatWithoutChecks:
		j.leave(claim.Gap{Kind: claim.BatchesOnly})
	default:
		j.leave(claim.Gap{Kind: claim.FewChecked, Hosts: unchecked, Count: plan.FewestChecked}, claim.CheckIntegrity)
	}
}
