package acceptplan

import (
	"slices"

	"commbench/harness/accept/blame"
	"commbench/harness/accept/cables"
	"commbench/harness/accept/graph"
	"commbench/harness/accept/survey"
	"commbench/results"
)

// attemptsAfterFault tries the same hosts again if a fault ended their launch.
// If they fail twice for no known cause, it tries each half by itself.
func attemptsAfterFault(launch *results.Launch, again attempt) []attempt {
	fault := endingFault(launch)
	switch {
	case fault == nil || fault.Kind == results.FaultLaunch:
		return nil
	case fault.Kind == results.FaultDeadHosts:
		// The dead hosts are taken out before every launch.
	case fault.Kind == results.FaultOverdue:
		// The next first contact finds a host that has begun to lose packets. After a second try it is waited for.
		again.patient = again.overdue
		again.overdue = true
	case again.crashed:
		return halves(again)
	default:
		again.crashed = true
	}
	return []attempt{again}
}

// endingFault returns the fault that ended a launch, or nil. A launch goes on past wrong data between known ranks.
func endingFault(launch *results.Launch) *results.Fault {
	for _, fault := range launch.Faults {
		if fault.Kind != results.FaultCorruption || fault.Ranks == nil {
			return fault
		}
	}
	return nil
}

func halves(whole attempt) []attempt {
	half := len(whole.hosts) / 2
	if half < 2 {
		return nil
	}
	return []attempt{
		{hosts: whole.hosts[:half], depth: whole.depth + 1, crashed: true},
		{hosts: whole.hosts[half:], depth: whole.depth + 1, crashed: true},
	}
}

// attemptsForDoubts returns to an earlier launch's hosts, if they have a suspect link that the latest launch lacked.
// That happens when later measurements raise the reference that links are compared with.
func attemptsForDoubts(run *results.Run) []attempt {
	earlier := slices.Clone(run.Launches[:len(run.Launches)-1])
	earlier = slices.DeleteFunc(earlier, func(launch *results.Launch) bool {
		return launch.Rounds == nil || launch.Faults != nil
	})
	if len(earlier) == 0 {
		return nil
	}
	s := survey.Read(run)
	cables.LeaveOutBad(s, run)
	suspects := untestableSuspects(s, run.Header.Acceptance.Limits)
	for _, launch := range earlier {
		launched := make([]bool, len(s.Hosts))
		for _, name := range launch.Hosts() {
			launched[s.Index(name)] = true
		}
		hadBothEnds := func(e graph.Edge) bool { return launched[e.Src] && launched[e.Dst] }
		if slices.ContainsFunc(suspects, hadBothEnds) {
			return []attempt{{hosts: launch.Hosts(), depth: maxDepth, onlyRetests: true}}
		}
	}
	return nil
}

// untestableSuspects lists the edges that need a retest which the latest launch could not give them.
func untestableSuspects(s *survey.Survey, limits results.Limits) []graph.Edge {
	d := blame.Diagnose(s, limits)
	suspects := slices.Concat(d.Loss.Retests, d.Stalls.Retests)
	for _, speed := range []blame.Speed{d.Bandwidth, d.Latency} {
		if !speed.Crowded() {
			suspects = append(suspects, speed.Retests()...)
		}
	}
	return slices.DeleteFunc(suspects, func(e graph.Edge) bool {
		return s.Testable(e) || d.IsCulprit(e.Src) || d.IsCulprit(e.Dst)
	})
}
