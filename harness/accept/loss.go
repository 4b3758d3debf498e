package accept

import (
	"fmt"
	"slices"

	"commbench/harness/accept/blame"
	"commbench/harness/curves"
	"commbench/harness/notation"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

func (a *acceptance) judgeLoss() {
	loss := a.diagnosis.Loss
	var findings []report.Finding
	for _, h := range loss.Hosts {
		findings = append(findings, report.Finding{
			Kind: report.PacketLoss, Severity: report.SeverityFail, Hosts: a.Names(h.Host),
			Message: fmt.Sprintf("%s loses packets even when the network is idle: about %s of round trips.",
				a.Hosts[h.Host], words.Percent(float64(h.Spoilt)/float64(h.Trips))),
			Evidence: []string{
				fmt.Sprintf("in %d small round trips with %s, %d were resent to it and %d by it; it lost packets again when retested", h.Trips, words.Count(h.Partners, "partner"), h.Towards, h.From),
				a.idleDrops(),
			},
			Next: "Check its cable, transceiver and switch port, and that port's error counters.",
		})
	}
	a.outnumbered(checkLoss, findings, "lose packets when idle")
	for _, e := range loss.Links[:min(len(loss.Links), listedLinks)] {
		a.find(checkLoss, report.Finding{
			Kind: report.PacketLoss, Severity: report.SeverityFail, Suspects: a.Names(e.Src, e.Dst),
			Message:  fmt.Sprintf("packets are lost between %s even when the network is idle.%s", a.both(e), words.Pick(len(a.Hosts) == 2, cannotTell, "")),
			Evidence: []string{fmt.Sprintf("%d were resent in %d small round trips, %d of them in a retest", a.Lost(e).Total(), a.Trips(e), a.Lost(e).Again), a.idleDrops()},
			Next:     "Check the path between the two, and the error counters of its switch ports.",
		})
	}
	a.doubted = append(a.doubted, a.ends(loss.Links)...)
	if loss.Once != nil {
		a.find(checkLoss, report.Finding{
			Kind: report.Stall, Severity: report.SeverityWarn, Suspects: a.ends(loss.Once),
			Message: fmt.Sprintf("a packet was resent between %s, and none in a long retest.", words.List(loss.Once, a.both)), Next: "To look for rare loss, soak the pair: commbench pingpong --sizes 8 --duration 10m.",
		})
	}
	unsettled := slices.DeleteFunc(a.Lossy(), func(e blame.Edge) bool {
		return slices.Contains(loss.Links, e) || slices.Contains(loss.Once, e) || a.hasCulprit(e)
	})
	if loss.Retest != nil && len(unsettled) > 0 {
		a.unconfirmed(checkLoss, report.PacketLoss, "lost small messages", unsettled, func(e blame.Edge) string {
			return fmt.Sprintf("between %s, %d were resent in %d round trips", a.both(e), a.Lost(e).Total(), a.Trips(e))
		})
	}
}

const lossOrPauses = "Lost packets do that, and so do pauses of a host or its adapter."

// judgeStalls reports the hosts with which small round trips stall again and again, though no counter shows why.
func (a *acceptance) judgeStalls() {
	for _, h := range a.diagnosis.Stalls.Hosts {
		name := a.Hosts[h.Host]
		f := report.Finding{
			Kind: report.PacketLoss, Severity: report.SeverityFail, Hosts: []string{name},
			Message: fmt.Sprintf("%s stalls again and again, for up to %s, even when the network is idle. ",
				name, words.Duration(h.WorstUs)),
			Evidence: []string{
				fmt.Sprintf("%d of %d small round trips with %s stalled", h.Stalls, h.Trips, words.Count(h.Partners, "partner")),
				"it stalled again alone with two of them, and those two did not with each other",
			},
		}
		seen := slices.ContainsFunc(a.nodes, func(n *node) bool { return n.Name == name && n.seesResends() })
		switch {
		case h.Starved:
			f.Kind, f.Severity, f.Hosts, f.Suspects = report.Stall, report.SeverityWarn, nil, f.Hosts
			f.Message += "Ranks were waiting for a processor meanwhile, which may be the whole cause."
			f.Next = "Run again when it is otherwise idle."
			a.leave(checkLoss, "the stalls of "+name+", with its processors free", name)
		case seen:
			f.Kind = report.Stall
			f.Message += "Its counters show no packet resent."
			f.Next = "Check flow control on its port, its power saving and firmware, and what else runs on it."
		default:
			f.Message += lossOrPauses
			f.Evidence = append(f.Evidence, "no known counter shows this transport's resent packets")
			f.Next = "Check its cable, transceiver and switch port, and then what else runs on it."
		}
		a.find(checkLoss, f)
	}
	if names := a.Names(a.diagnosis.Stalls.Suspects...); len(names) > 0 {
		a.find(checkLoss, report.Finding{
			Kind: report.Stall, Severity: report.SeverityWarn, Suspects: names,
			Message: notation.Compress(names) + " stalled with several partners, and no retest has confirmed or cleared that.",
			Next:    "Run 'commbench accept' to its end on these and a few other hosts.",
		})
		a.leave(checkLoss, "the stalls of "+notation.Compress(names)+", in a retest", names...)
	}
}

// leaveUnseen keeps the checks that rest on counters from passing where no counter could have shown a fault.
func (a *acceptance) leaveUnseen() {
	var blind, portless []string
	for _, n := range a.nodes {
		if host := a.Index(n.Name); a.partners[host] == 0 || a.blamed(host) {
			continue
		}
		if !n.seesResends() {
			blind = append(blind, n.Name)
		}
		if n.port.Name == "" {
			portless = append(portless, n.Name)
		}
	}
	if blind != nil {
		a.leave(checkLoss, "packet loss on "+notation.Compress(blind)+
			": no known counter shows this transport's resent packets, so only long stalls could have been seen")
	}
	if limit := a.limits.MaxLoadStallsShare; blind != nil && limit != nil && *limit == 0 {
		a.leave(checkLoad, "drops under load on "+notation.Compress(blind)+", which the spec forbids")
	}
	if portless != nil {
		a.leave(checkErrors, "link errors on "+notation.Compress(portless)+": no port counted the bytes that MPI sent")
	}
}

// idleDrops says where counters saw drops during the small round trips.
func (a *acceptance) idleDrops() string {
	var places []string
	for _, launch := range a.run.Launches {
		var traffic results.Traffic
		for _, round := range launch.Rounds {
			if round.Window == 0 {
				traffic.Add(round.Traffic)
			}
		}
		places = append(places, curves.DropPlaces(launch.Start, traffic)...)
	}
	return curves.DropLocation(places)
}
