package verdict

import (
	"slices"

	"commbench/harness/accept/claim"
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
		j.find(claim.Failure(claim.CheckContact, report.Unreachable, DeadHost{}).Blaming(name))
	}
	for _, cut := range slices.Concat(found.Degraded, found.Cuts) {
		explained := cut.Link && cut.Degraded() && j.hasCulprit(graph.Pair(cut.Hosts[0], cut.Hosts[1]))
		if !explained {
			j.find(j.cutFinding(cut))
		}
	}
	for _, duplicate := range found.Duplicates {
		f := claim.Failure(claim.CheckContact, report.Unreachable, DuplicateAddress{duplicate})
		j.find(f.Suspecting(duplicate.Hosts...))
	}
	if pairs := j.withoutCulprits(found.Recovered); len(pairs) > 0 {
		j.find(claim.Warning(claim.CheckContact, report.Stall, Recovered{pairs}).Suspecting(j.Survey.Ends(pairs)...))
	}
}

// cutFinding blames a single host. The hosts of a group, and the ends of a link, are only suspects.
func (j *judge) cutFinding(cut reach.Cut) claim.Finding {
	isOneHost := len(cut.Hosts) == 1
	var f claim.Finding
	switch {
	case cut.Symptom() == reach.Stalling:
		f = claim.Failure(claim.CheckLoss, report.PacketLoss, Stalling{cut})
	case cut.Symptom() == reach.Crawling && isOneHost:
		f = claim.Failure(claim.CheckBandwidth, report.SlowHost, Crawling{cut})
	case cut.Symptom() == reach.Crawling:
		f = claim.Failure(claim.CheckBandwidth, report.SlowLink, Crawling{cut})
	case cut.Passed > 0:
		f = claim.Failure(claim.CheckContact, report.MTU, BlackHole{cut})
	default:
		f = claim.Failure(claim.CheckContact, report.Unreachable, NoContact{cut})
	}
	names := j.Survey.Names(cut.Hosts...)
	if isOneHost {
		return f.Blaming(names...)
	}
	return f.Suspecting(names...)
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
			j.find(claim.Failure(claim.CheckContact, report.Unreachable, cause).Suspecting(fault.Hosts...))
			j.doubt(j.Survey.Hosts...)
		}
	default:
		cause.Restarted = launch != j.run.Last()
		j.find(claim.Warning(claim.CheckContact, report.Unfinished, cause).Suspecting(fault.Hosts...))
		if !cause.Restarted && fault.Kind != results.FaultStopped {
			j.leave(claim.Gap{Kind: claim.LastLaunchBroke}, claim.CheckContact)
			j.doubt(j.Survey.Hosts...)
		}
	}
}
