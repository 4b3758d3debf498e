package verdict

import (
	"slices"

	"commbench/harness/accept/blame"
	"commbench/harness/accept/claim"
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
	var findings []claim.Finding
	for _, lossy := range loss.Hosts {
		f := claim.Failure(claim.CheckLoss, report.PacketLoss, LossyHost{lossy})
		findings = append(findings, f.Blaming(j.Survey.Hosts[lossy.Host]))
	}
	j.findHosts(findings)

	for _, pair := range loss.Links[:min(len(loss.Links), listedLinks)] {
		f := claim.Failure(claim.CheckLoss, report.PacketLoss, LossyLink{pair})
		j.find(f.Suspecting(j.Survey.Names(pair.Src, pair.Dst)...))
	}
	j.doubt(j.Survey.Ends(loss.Links)...)
	if loss.Once != nil {
		f := claim.Warning(claim.CheckLoss, report.Stall, LostOnce{loss.Once})
		j.find(f.Suspecting(j.Survey.Ends(loss.Once)...))
	}

	unsettled := slices.DeleteFunc(j.withoutCulprits(loss.Pairs), func(pair graph.Edge) bool {
		return slices.Contains(loss.Links, pair) || slices.Contains(loss.Once, pair)
	})
	if loss.Retests != nil && len(unsettled) > 0 {
		j.warnUnconfirmed(claim.CheckLoss, report.PacketLoss, unsettled)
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
			j.find(claim.Warning(claim.CheckLoss, report.Stall, cause).Suspecting(name))
			j.leave(claim.Gap{Kind: claim.StarvedStalls, Hosts: []string{name}}, claim.CheckLoss)
		case seesResends:
			j.find(claim.Failure(claim.CheckLoss, report.Stall, cause).Blaming(name))
		default:
			j.find(claim.Failure(claim.CheckLoss, report.PacketLoss, cause).Blaming(name))
		}
	}
	if suspects := j.Survey.Names(j.Diagnosis.Stalls.Suspects...); len(suspects) > 0 {
		j.find(claim.Warning(claim.CheckLoss, report.Stall, StallSuspects{}).Suspecting(suspects...))
		j.leave(claim.Gap{Kind: claim.NoStallRetest, Hosts: suspects}, claim.CheckLoss)
	}
}
