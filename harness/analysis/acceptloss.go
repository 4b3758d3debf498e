package analysis

import (
	"fmt"
	"slices"

	"commbench/harness/analysis/blame"
	"commbench/results"
)

func (a *acceptance) judgeLoss() {
	loss := a.diagnosis.Loss
	var findings []results.Finding
	for _, h := range loss.Hosts {
		findings = append(findings, results.Finding{
			Kind: results.PacketLoss, Severity: results.SeverityFail, Hosts: a.Names(h.Host),
			Message: fmt.Sprintf("%s loses packets even when the network is idle: about %s of round trips.", a.Hosts[h.Host], percent(float64(h.Towards+h.From)/float64(h.Trips))),
			Evidence: []string{
				fmt.Sprintf("in %d small round trips with %s, %d were resent to it and %d by it; it lost packets again when retested", h.Trips, count(h.Partners, "partner"), h.Towards, h.From),
				a.idleDrops(),
			},
			Next: "Check its cable, transceiver and switch port, and that port's error counters.",
		})
	}
	a.outnumbered(checkLoss, findings, "lose packets when idle")
	for _, e := range loss.Links[:min(len(loss.Links), listedLinks)] {
		a.find(checkLoss, results.Finding{
			Kind: results.PacketLoss, Severity: results.SeverityFail, Suspects: a.Names(e.Src, e.Dst),
			Message:  fmt.Sprintf("packets are lost between %s even when the network is idle.%s", a.both(e), pick(len(a.Hosts) == 2, cannotTell, "")),
			Evidence: []string{fmt.Sprintf("%d were resent in %d small round trips, %d of them in a retest", a.Lost(e).Total(), a.Trips(e), a.Lost(e).Again), a.idleDrops()},
			Next:     "Check the path between the two, and the error counters of its switch ports.",
		})
	}
	a.doubted = append(a.doubted, a.ends(loss.Links)...)
	if loss.Once != nil {
		a.find(checkLoss, results.Finding{
			Kind: results.Stall, Severity: results.SeverityWarn, Suspects: a.ends(loss.Once),
			Message: fmt.Sprintf("a packet was resent between %s, and none in a long retest.", list(loss.Once, a.both)), Next: "To look for rare loss, soak the pair: commbench pingpong --sizes 8 --duration 10m.",
		})
	}
	unsettled := slices.DeleteFunc(a.Lossy(), func(e blame.Edge) bool {
		return slices.Contains(loss.Links, e) || slices.Contains(loss.Once, e) ||
			slices.ContainsFunc(loss.Hosts, func(h blame.LossyHost) bool { return h.Host == e.Src || h.Host == e.Dst })
	})
	if loss.Retest != nil && len(unsettled) > 0 {
		a.unconfirmed(checkLoss, results.PacketLoss, "lost small messages", unsettled, func(e blame.Edge) string {
			return fmt.Sprintf("between %s, %d were resent in %d round trips", a.both(e), a.Lost(e).Total(), a.Trips(e))
		})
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
		places = append(places, dropPlaces(launch.Start, traffic)...)
	}
	return dropLocation(places)
}
