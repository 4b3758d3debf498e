package verdict

import (
	"slices"

	"commbench/harness/accept/blame"
	"commbench/harness/accept/graph"
	"commbench/results/report"
)

// The causes that the small round trips show on an idle network.
type (
	// A LossyHost loses packets with any partner.
	LossyHost struct{ blame.LossyHost }
	// A LossyLink lost packets again in a retest, and no host explains that.
	LossyLink struct{ Pair graph.Edge }
	// LostOnce has the pairs that lost a packet, and none in their retest.
	LostOnce struct{ Pairs []graph.Edge }
	// A StallingHost stalls with any partner, and no counter shows a packet resent.
	StallingHost struct {
		blame.StallingHost
		// SeesResends says that a counter would have shown one, so the stalls are not lost packets.
		SeesResends bool
	}
	// StallSuspects stalled with several partners, and had no retest.
	StallSuspects struct{}
)

func (j *judge) judgeLoss() {
	loss := j.Diagnosis.Loss
	var findings []Finding
	for _, lossy := range loss.Hosts {
		f := failure(CheckLoss, report.PacketLoss, LossyHost{lossy})
		findings = append(findings, f.blaming(j.Survey.Hosts[lossy.Host]))
	}
	j.findHosts(findings)

	for _, pair := range loss.Links[:min(len(loss.Links), listedLinks)] {
		f := failure(CheckLoss, report.PacketLoss, LossyLink{pair})
		j.find(f.suspecting(j.Survey.Names(pair.Src, pair.Dst)...))
	}
	j.doubt(j.Survey.Ends(loss.Links)...)
	if loss.Once != nil {
		j.find(warning(CheckLoss, report.Stall, LostOnce{loss.Once}).suspecting(j.Survey.Ends(loss.Once)...))
	}

	unsettled := slices.DeleteFunc(j.withoutCulprits(loss.Pairs), func(pair graph.Edge) bool {
		return slices.Contains(loss.Links, pair) || slices.Contains(loss.Once, pair)
	})
	if loss.Retests != nil && len(unsettled) > 0 {
		j.warnUnconfirmed(CheckLoss, report.PacketLoss, unsettled)
	}
}

// judgeStalls reports the hosts with which small round trips stall again and again, though no counter shows why.
func (j *judge) judgeStalls() {
	for _, stalling := range j.Diagnosis.Stalls.Hosts {
		name := j.Survey.Hosts[stalling.Host]
		seesResends := j.seesResends(name)
		cause := StallingHost{StallingHost: stalling, SeesResends: seesResends}
		switch {
		case stalling.Starved:
			j.find(warning(CheckLoss, report.Stall, cause).suspecting(name))
			j.leave(Gap{Kind: StarvedStalls, Hosts: []string{name}}, CheckLoss)
		case seesResends:
			j.find(failure(CheckLoss, report.Stall, cause).blaming(name))
		default:
			j.find(failure(CheckLoss, report.PacketLoss, cause).blaming(name))
		}
	}
	if suspects := j.Survey.Names(j.Diagnosis.Stalls.Suspects...); len(suspects) > 0 {
		j.find(warning(CheckLoss, report.Stall, StallSuspects{}).suspecting(suspects...))
		j.leave(Gap{Kind: NoStallRetest, Hosts: suspects}, CheckLoss)
	}
}
