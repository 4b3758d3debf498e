package verdict

import (
	"slices"

	"commbench/harness/accept/graph"
	"commbench/harness/accept/reach"
	"commbench/results"
	"commbench/results/report"
)

// The causes that the launcher and first contact show.
type (
	// A DeadHost starts no process.
	DeadHost struct{}
	// NoContact is a cut that no message passes.
	NoContact struct{ reach.Cut }
	// A BlackHole is a cut that only small messages pass.
	BlackHole struct{ reach.Cut }
	// Crawling is a cut that is far too slow to be measured.
	Crawling struct{ reach.Cut }
	// Stalling is a cut that stalls too often to be measured.
	Stalling struct{ reach.Cut }
	// A DuplicateAddress keeps the hosts that have it from reaching each other.
	DuplicateAddress struct{ *results.DuplicateAddress }
	// Recovered pairs failed first contact once, and passed it later.
	Recovered struct{ Pairs []graph.Edge }
	// A BrokenLaunch ended in a fault that no dead host or cut explains.
	BrokenLaunch struct {
		Launch *results.Launch
		Fault  *results.Fault
		// Restarted says that the run went on in another launch.
		Restarted bool
	}
)

func (j *judge) judgeReach() {
	found := j.Survey.Reach
	for _, name := range j.Survey.Names(found.Dead...) {
		j.find(failure(CheckContact, report.Unreachable, DeadHost{}).blaming(name))
	}
	for _, cut := range slices.Concat(found.Degraded, found.Cuts) {
		explained := cut.Link && cut.Degraded() && j.hasCulprit(graph.Pair(cut.Hosts[0], cut.Hosts[1]))
		if !explained {
			j.find(j.cutFinding(cut))
		}
	}
	for _, duplicate := range found.Duplicates {
		j.find(failure(CheckContact, report.Unreachable, DuplicateAddress{duplicate}).suspecting(duplicate.Hosts...))
	}
	if pairs := j.withoutCulprits(found.Recovered); len(pairs) > 0 {
		j.find(warning(CheckContact, report.Stall, Recovered{pairs}).suspecting(j.Survey.Ends(pairs)...))
	}
}

// cutFinding blames a single host. The hosts of a group, and the ends of a link, are only suspects.
func (j *judge) cutFinding(cut reach.Cut) Finding {
	isOneHost := len(cut.Hosts) == 1
	var f Finding
	switch {
	case cut.Symptom() == reach.Stalling:
		f = failure(CheckLoss, report.PacketLoss, Stalling{cut})
	case cut.Symptom() == reach.Crawling && isOneHost:
		f = failure(CheckBandwidth, report.SlowHost, Crawling{cut})
	case cut.Symptom() == reach.Crawling:
		f = failure(CheckBandwidth, report.SlowLink, Crawling{cut})
	case cut.Passed > 0:
		f = failure(CheckContact, report.MTU, BlackHole{cut})
	default:
		f = failure(CheckContact, report.Unreachable, NoContact{cut})
	}
	names := j.Survey.Names(cut.Hosts...)
	if isOneHost {
		return f.blaming(names...)
	}
	return f.suspecting(names...)
}

// judgeLaunches reports the faults that no other part of the verdict explains.
func (j *judge) judgeLaunches() {
	for _, launch := range j.run.Launches {
		for _, fault := range launch.Faults {
			j.judgeFault(launch, fault)
		}
	}
}

func (j *judge) judgeFault(launch *results.Launch, fault *results.Fault) {
	cause := BrokenLaunch{Launch: launch, Fault: fault}
	switch fault.Kind {
	case results.FaultCorruption, results.FaultDeadHosts:
		// These have findings of their own.
	case results.FaultContact:
		// Without a record of the pairs that failed, any host may be the cause.
		if launch.Contact == nil {
			j.find(failure(CheckContact, report.Unreachable, cause).suspecting(fault.Hosts...))
			j.doubt(j.Survey.Hosts...)
		}
	default:
		cause.Restarted = launch != j.run.Last()
		j.find(warning(CheckContact, report.Unfinished, cause).suspecting(fault.Hosts...))
		if !cause.Restarted && fault.Kind != results.FaultStopped {
			j.leave(Gap{Kind: LastLaunchBroke}, CheckContact)
			j.doubt(j.Survey.Hosts...)
		}
	}
}
