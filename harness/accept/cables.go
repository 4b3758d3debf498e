package accept

import (
	"fmt"
	"slices"
	"strings"

	"commbench/harness/accept/cables"
	"commbench/harness/accept/claim"
	"commbench/harness/accept/verdict"
	"commbench/harness/fabric"
	"commbench/harness/notation"
	"commbench/harness/stats"
	"commbench/results/report"
	"commbench/results/words"
)

const (
	// mostNamedCables fit in one sentence.
	mostNamedCables = 4

	checkBothEnds      = "Check the cable, its transceivers, and the speed and error counters of both ports."
	ifRoutesAreCurrent = " The routes must be the current ones for this to hold."
	refreshRoutes      = "Save the topology and the routes again, and repeat the run. " +
		"If the fabric routes adaptively or by hash, leave out --routes."
)

func (w wording) describeCables(f claim.Finding) text {
	switch cause := f.Cause.(type) {
	case verdict.DegradedCable:
		t := degradedCable(f, cause.Degraded)
		if cause.Measured != nil {
			t.evidence = append(t.evidence, "a path through it carries "+shareOfHealthy(*cause.Measured))
		}
		return t
	case verdict.DegradedAdapter:
		return degradedCable(f, cause.Degraded)
	case verdict.BadCable:
		if len(cause.Cables)+len(cause.Hosts) > 1 {
			return w.oneOfSeveralCables(f, cause.Fault)
		}
		return w.badCable(f, cause.Fault)
	case verdict.BrokenCable:
		return brokenCable(f, cause)
	case verdict.UnexplainedPaths:
		return w.unexplainedPaths(f, cause)
	case verdict.CollidingPaths:
		return text{
			message: "streams slowed each other down, though the routes give them no cable in common. " +
				"Either the routes are not the ones in use, or other jobs load the fabric.",
			next: refreshRoutes,
		}
	case verdict.HealthyCables:
		return healthyCables(cause.Coverage)
	}
	return text{}
}

func healthyCables(coverage cables.Coverage) text {
	all := words.Count(coverage.Tested+coverage.Unused, "cable")
	missable := words.Percent(stats.Missable(float64(coverage.FewestTrips)))
	return text{message: fmt.Sprintf("the measured paths crossed %d of the %s between switches, and none was slow "+
		"or lossy. They could have missed a packet loss of up to %s on one.", coverage.Tested, all, missable)}
}

func degradedCable(f claim.Finding, degraded fabric.Degraded) text {
	share := words.Percent(float64(fabric.Mbit(degraded.Rate)) / float64(fabric.Mbit(degraded.Peers)))
	return text{
		message: fmt.Sprintf("the cable %s runs at %s, which is %s of its peers' %s.",
			f.Cables[0], fabric.RateName(degraded.Rate), share, fabric.RateName(degraded.Peers)),
		evidence: []string{"the topology from ibnetdiscover shows that rate"},
		next:     "Reseat or replace the cable, and check that both its ports may use their full width and speed.",
	}
}

func (w wording) badCable(f claim.Finding, fault cables.Fault) text {
	evidence := []string{w.badPaths(fault), "the hosts and the other cables on those paths were healthy on other paths"}
	if wiring := w.run.Header.Acceptance.Wiring; len(fault.Hops) == 1 {
		evidence = append(evidence, "only the direction from "+fabric.PortName(wiring, fault.Hops[0].From(wiring))+
			" was seen to be bad")
	}
	return text{
		message:  blameCables(f, whatCableDoes(fault)),
		evidence: evidence,
		next:     checkBothEnds + ifRoutesAreCurrent,
	}
}

func (w wording) oneOfSeveralCables(f claim.Finding, fault cables.Fault) text {
	t := text{
		message:  blameCables(f, whatCableDoes(fault)),
		evidence: []string{w.badPaths(fault), "no path between these hosts tells them apart for certain"},
		next:     "Read the speed and error counters of their ports, or test more hosts." + ifRoutesAreCurrent,
	}
	if shared, found := fabric.SharedSwitch(w.run.Header.Acceptance.Wiring, fault.Cables); found {
		t.evidence = append(t.evidence, "they all end at "+shared+", so the fault may also lie in that switch")
	}
	return t
}

// blameCables says that a finding's cable does something, or that one of its cables and its suspects' links does.
func blameCables(f claim.Finding, does string) string {
	names := slices.Clone(f.Cables)
	if len(names) > mostNamedCables {
		names = append(names[:mostNamedCables], fmt.Sprintf("%d more", len(names)-mostNamedCables))
	}
	if len(f.Suspects) > 0 {
		names = append(names, "the own link of "+notation.Compress(f.Suspects))
	}
	if len(names) == 1 {
		return fmt.Sprintf("the cable %s %s.", names[0], does)
	}
	return fmt.Sprintf("at least one of these cables %s: %s.", does, strings.Join(names, "; "))
}

func brokenCable(f claim.Finding, cause verdict.BrokenCable) text {
	does := map[report.FindingKind]string{
		report.Unreachable: "passes no messages",
		report.MTU:         "passes messages of " + words.Bytes(int64(cause.Passed)) + ", and no larger ones",
		report.PacketLoss:  "loses too many packets to be measured",
		report.SlowLink:    "is too slow to be measured",
	}
	return text{
		message: blameCables(f, does[f.Kind]),
		evidence: []string{fmt.Sprintf("every pair that failed first contact crosses it, and %d of the %d such pairs "+
			"in a second try failed again", cause.Failed, cause.Tried)},
		next: "Check the cable, and the state, MTU and error counters of both ports." + ifRoutesAreCurrent,
	}
}

func whatCableDoes(fault cables.Fault) string {
	if fault.Lossy {
		share := words.Percent(float64(fault.Lost) / float64(fault.Trips))
		return "loses packets even when the network is idle, in about " + share + " of the round trips that cross it"
	}
	return "carries " + shareOfHealthy(fault)
}

func shareOfHealthy(fault cables.Fault) string {
	share := words.Percent(fault.MBPerS / fault.ReferenceMBPerS)
	return fmt.Sprintf("%s MB/s, %s of a healthy path's %s",
		words.Number(fault.MBPerS), share, words.Number(fault.ReferenceMBPerS))
}

func (w wording) badPaths(fault cables.Fault) string {
	retests, paths := words.Count(fault.Retests, "retest"), words.Count(len(fault.Paths), "path")
	if fault.Lossy {
		return fmt.Sprintf("%d of %d small round trips lost a packet, in %s on %s, such as between %s",
			fault.Lost, fault.Trips, retests, paths, w.namePair(fault.Paths[0]))
	}
	return fmt.Sprintf("slow in %s, each alone, on %s, such as %s", retests, paths, w.nameEdge(fault.Paths[0]))
}

func (w wording) unexplainedPaths(f claim.Finding, cause verdict.UnexplainedPaths) text {
	what := "slow"
	if f.Kind == report.PacketLoss {
		what = "lossy"
	}
	return text{
		message: fmt.Sprintf("some paths were %s in their retests, and no cable is named: %s.",
			what, words.List(cause.Edges, w.nameEdge)),
		evidence: []string{"the measurements contradict the routes, so those are probably not the ones in use"},
		next:     refreshRoutes,
	}
}
