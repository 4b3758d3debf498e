package verdict

import (
	"maps"
	"slices"

	"commbench/harness/accept/blame"
	"commbench/harness/accept/claim"
	"commbench/harness/accept/graph"
	"commbench/harness/accept/survey"
	"commbench/results/report"
)

// The causes that the bandwidths and latencies show. Where one serves both, the finding's check says which it is.
type (
	// LowTypicalBandwidth says that a healthy link misses a limit, which is the user's or else a Baseline's.
	LowTypicalBandwidth struct {
		LimitMBPerS float64
		Baseline    bool
	}
	// HighTypicalLatency says the same of its latency.
	HighTypicalLatency struct {
		LimitUs  float64
		Baseline bool
	}
	// LateWhileBusy says that the latency misses a baseline's limit, but only on hosts that had other work.
	LateWhileBusy struct{ LimitUs float64 }
	// LowBandwidth is a host that is slow in one direction or in both.
	LowBandwidth struct{ Directions []blame.SlowHost }
	// HighLatency is a host that is slow to answer every partner.
	HighLatency struct{ blame.SlowHost }
	// A SlowLink is slow in one direction or in both, and no host explains that.
	SlowLink struct{ Edges []graph.Edge }
	// MoreSlowLinks are those that are too many to get a finding each.
	MoreSlowLinks struct{ Pairs []graph.Edge }
	// StarvedLinks were slow only while their ranks waited for a processor.
	StarvedLinks struct{ Edges []graph.Edge }
	// Unconfirmed links looked slow or lost packets, and had no retest.
	Unconfirmed struct{ Edges []graph.Edge }
)

// failCluster fails a check for a cause that all hosts share.
func (j *judge) failCluster(check claim.Check, cause claim.Cause) {
	j.find(claim.Failure(check, report.BelowExpected, cause).Suspecting(j.Survey.Hosts...))
}

func (j *judge) judgeBandwidth() {
	bandwidth := j.Diagnosis.Bandwidth
	switch {
	case bandwidth.BelowLimit:
		j.failCluster(claim.CheckBandwidth, LowTypicalBandwidth{LimitMBPerS: j.Limits.MinMBPerS})
	case bandwidth.Best < j.Limits.TypicalMBPerS:
		j.failCluster(claim.CheckBandwidth, LowTypicalBandwidth{LimitMBPerS: j.Limits.TypicalMBPerS, Baseline: true})
	}

	byHost := map[int][]blame.SlowHost{}
	for _, slow := range bandwidth.Hosts {
		byHost[slow.Host] = append(byHost[slow.Host], slow)
	}
	var findings []claim.Finding
	for _, host := range slices.Sorted(maps.Keys(byHost)) {
		f := claim.Failure(claim.CheckBandwidth, report.SlowHost, LowBandwidth{byHost[host]})
		findings = append(findings, f.Blaming(j.Survey.Hosts[host]))
	}
	j.findHosts(findings)
	bandwidth.Links = j.withoutSlowUplinks(bandwidth.Links)
	j.judgeLinks(claim.CheckBandwidth, bandwidth)
	j.judgeIslands()
	j.judgeBottleneck()
}

// LatencyNowUs is the latency that a baseline's is compared with: the best that was measured in the same way.
func (v *Verdict) LatencyNowUs() float64 {
	surveyedUs := survey.InvertLatency(v.Diagnosis.Latency.Best)
	switch quiet := v.Whole.QuietLatenciesUs; {
	case quiet == nil:
		return surveyedUs
	case v.hasQuietBaseline:
		return slices.Min(quiet)
	default:
		return min(surveyedUs, slices.Min(quiet))
	}
}

func (j *judge) judgeBaselineLatency(check claim.Check) {
	limitUs := j.Limits.TypicalLatencyUs
	switch {
	case limitUs == 0 || !j.Diagnosis.HasTypicalLink() || j.LatencyNowUs() <= limitUs:
	case j.Whole.BusyHosts:
		j.find(claim.Warning(check, report.Disturbance, LateWhileBusy{LimitUs: limitUs}))
	default:
		j.failCluster(check, HighTypicalLatency{LimitUs: limitUs, Baseline: true})
	}
}

func (j *judge) judgeLatency() {
	latency := j.Diagnosis.Latency
	if latency.BelowLimit {
		j.failCluster(claim.CheckLatency, HighTypicalLatency{LimitUs: j.Limits.MaxLatencyUs})
	} else {
		j.judgeBaselineLatency(claim.CheckLatency)
	}

	// A low bandwidth, loss and stalls all raise a host's latency too, which is then no news.
	var findings []claim.Finding
	for _, slow := range latency.Hosts {
		if !j.Diagnosis.IsCulprit(slow.Host) {
			f := claim.Failure(claim.CheckLatency, report.SlowHost, HighLatency{slow})
			findings = append(findings, f.Blaming(j.Survey.Hosts[slow.Host]))
		}
	}
	j.findHosts(findings)
	latency.Links = j.withoutCulprits(latency.Links)
	latency.Starved = j.withoutCulprits(latency.Starved)
	j.judgeLinks(claim.CheckLatency, latency)
}

// judgeLinks reports the slow links that no host explains, and those that could not be settled.
func (j *judge) judgeLinks(check claim.Check, speed blame.Speed) {
	j.failSlowLinks(check, speed.Links)
	if len(speed.Starved) > 0 {
		f := claim.Warning(check, report.Stall, StarvedLinks{speed.Starved})
		j.find(f.Suspecting(j.Survey.Ends(speed.Starved)...))
	}
	crowded := speed.Obscured
	var unconfirmed []graph.Edge
	for e := range speed.Unsettled {
		switch {
		case j.hasCulprit(e):
		case speed.Crowded():
			crowded++
		default:
			unconfirmed = append(unconfirmed, e)
		}
	}
	if crowded > 0 {
		j.leave(claim.Gap{Kind: claim.CrowdedLinks, Name: string(check), Count: crowded, Total: speed.Cleared})
	}
	if unconfirmed != nil {
		j.warnUnconfirmed(check, report.SlowLink, unconfirmed)
	}
}

// failSlowLinks gives one finding to both directions of a link.
func (j *judge) failSlowLinks(check claim.Check, edges []graph.Edge) {
	var pairs []graph.Edge
	edgesOf := map[graph.Edge][]graph.Edge{}
	for _, e := range edges {
		pair := e.Pair()
		if edgesOf[pair] == nil {
			pairs = append(pairs, pair)
		}
		edgesOf[pair] = append(edgesOf[pair], e)
	}
	listed := min(len(pairs), listedLinks)
	for _, pair := range pairs[:listed] {
		f := claim.Failure(check, report.SlowLink, SlowLink{edgesOf[pair]})
		j.find(f.Suspecting(j.Survey.Names(pair.Src, pair.Dst)...))
	}
	if rest := pairs[listed:]; len(rest) > 0 {
		j.find(claim.Failure(check, report.SlowLink, MoreSlowLinks{rest}).Suspecting(j.Survey.Ends(rest)...))
	}
}

// warnUnconfirmed reports links that looked bad and had no retest.
func (j *judge) warnUnconfirmed(check claim.Check, kind report.FindingKind, edges []graph.Edge) {
	suspects := j.suspectsOf(edges)
	j.find(claim.Warning(check, kind, Unconfirmed{edges}).Suspecting(suspects...))
	j.leave(claim.Gap{Kind: claim.NoRetest, Name: string(check), Hosts: suspects}, check)
}

// suspectsOf returns the one host that several links have in common, or else all their ends.
func (j *judge) suspectsOf(edges []graph.Edge) []string {
	ends := j.Survey.Ends(edges)
	if len(ends) <= 2 {
		return ends
	}
	for _, host := range []int{edges[0].Src, edges[0].Dst} {
		missesHost := func(e graph.Edge) bool { return !e.Touches(host) }
		if !slices.ContainsFunc(edges, missesHost) {
			return j.Survey.Names(host)
		}
	}
	return ends
}
