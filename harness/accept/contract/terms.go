package contract

import (
	"math"

	"commbench/harness/accept/claim"
	"commbench/harness/accept/survey"
	"commbench/harness/accept/whole"
	"commbench/harness/curves"
	"commbench/results/report"
)

// checkedTerms are the limits that another check applies. A miss is confirmed if that check has failed.
func (e Evidence) checkedTerms() []term {
	limits := e.Limits
	slowest := survey.InvertLatency(e.lowest(&e.Survey.Latencies))
	narrowest := e.lowest(&e.Survey.Bandwidths)
	return []term{
		e.under(claim.CheckBandwidth, atLeast("min_bandwidth", MBPerS, limits.MinMBPerS, narrowest)),
		e.under(claim.CheckLatency, atMost("max_latency", limits.MaxLatencyUs, slowest)),
		e.under(claim.CheckUplinks, atLeast("min_uplink_bandwidth", MBPerS, limits.MinUplinkMBPerS, e.lowestUplink())),
		e.under(claim.CheckLoad, e.loadStalls()),
		e.under(claim.CheckAgreement, e.mtu()),
		e.under(claim.CheckBandwidth,
			atLeast("baseline_bandwidth", MBPerS, limits.TypicalMBPerS, e.Diagnosis.Bandwidth.Best)),
		e.under(claim.CheckLatency, atMost("baseline_latency", limits.TypicalLatencyUs, e.LatencyNowUs)),
	}
}

func (e Evidence) under(check claim.Check, t term) term {
	outcome := e.Outcome(check)
	t.isConfirmed = outcome == report.Fail
	t.isWhole = e.HasAllHosts && outcome != report.Incomplete
	return t
}

// lowest is the score of the worst edge, or infinite if there is none.
func (e Evidence) lowest(matrix *survey.Matrix) float64 {
	score := math.Inf(1)
	for edge, cell := range matrix.Measured() {
		if e.Counts(edge) {
			score = min(score, float64(cell.Score))
		}
	}
	return score
}

func (e Evidence) lowestUplink() float64 {
	mbPerS := math.Inf(1)
	for _, uplink := range e.Diagnosis.Uplinks {
		for _, load := range uplink.Loads {
			if load.MBPerS > 0 {
				mbPerS = min(mbPerS, load.MBPerS)
			}
		}
	}
	return mbPerS
}

// loadStalls has a limit that can be zero, which then forbids drops too.
func (e Evidence) loadStalls() term {
	t := term{key: "max_load_stalls", unit: Percent, required: math.NaN()}
	if limit := e.Limits.MaxLoadStallsShare; limit != nil {
		t.required = 100 * *limit
	}
	totals := curves.TotalsOf(e.Loads)
	t.measured = 100 * float64(totals.Stalls) / float64(totals.Samples)
	t.isMet = e.Outcome(claim.CheckLoad) != report.Fail
	return t
}

// mtu gives an MTU that differs from the limit, if any port in use has one.
func (e Evidence) mtu() term {
	found := 0
	for _, n := range e.Nodes {
		for _, name := range n.Used {
			if mtu := n.Port(name).MTU; mtu != 0 && (found == 0 || mtu != e.Limits.MTU) {
				found = mtu
			}
		}
	}
	t := atLeast("mtu", Bytes, float64(e.Limits.MTU), float64(found))
	t.isMet = found == e.Limits.MTU
	return t
}

// wholeTerms are the limits on the figures of the whole cluster.
func (e Evidence) wholeTerms() []term {
	limits, figures := e.Limits, e.Whole
	hosts := len(e.Hosts)
	rate := figures.LowestMessageRate()
	// With an odd number of hosts, one is in neither half.
	bisection := atLeast("min_bisection_bandwidth", MBPerS, limits.MinBisectionMBPerS, figures.Bisection.Value).
		from(figures.Bisection, figures.Bisection.Hosts >= hosts/2*2)
	// A part of the hosts is bound to carry less.
	bisection.isConfirmed = bisection.isConfirmed && bisection.isWhole
	return []term{
		bisection,
		atLeast("min_message_rate", MessagesPerS, limits.MinMessagesPerS, rate.Value).from(rate, rate.Hosts == hosts),
		atMost("max_allreduce_latency", limits.MaxAllreduceUs, figures.Allreduce.Value).
			from(figures.Allreduce, figures.Allreduce.Hosts == hosts),
		atMost("max_congested_latency", limits.MaxCongestedLatencyUs, figures.Congested.Value).
			from(figures.Congested.Figure, e.HasAllHosts),
	}
}

func (t term) from(figure whole.Figure, isWhole bool) term {
	t.isConfirmed = figure.Tries >= confirmations
	t.isWhole = isWhole
	return t
}
