package change

import (
	"slices"

	"commbench/harness/accept/blame"
	"commbench/harness/accept/claim"
	"commbench/harness/accept/graph"
	"commbench/harness/accept/ports"
	"commbench/results"
	"commbench/results/report"
)

// The causes.
type (
	// A SlowerHost has lost bandwidth in these Directions.
	SlowerHost struct {
		*Host
		Directions []blame.Direction
	}
	// SlowerTogether are hosts that have lost bandwidth, and that met no host which has not. Share is the best one's.
	SlowerTogether struct{ Share float64 }
	// SlowerLinks have lost bandwidth while their hosts have not, the worst first.
	SlowerLinks struct {
		Links []Link
		// Confirmed says that they were measured again, or that the other direction agrees.
		Confirmed bool
	}
	// A LaterHost has a higher latency with every partner.
	LaterHost struct{ *Host }
	// A WorsePort carried MPI's bytes in the baseline, and is now missing, down, slower or narrower.
	WorsePort struct{ Then, Now results.Port }
)

// Findings names what has degraded. What has no more than a share of its earlier bandwidth fails.
func (c *Changes) Findings(failing float64) []claim.Finding {
	findings := slices.Concat(c.hostFindings(failing), c.linkFindings(failing))
	for _, h := range c.laterHosts() {
		if !c.isLower(h.Number, blame.Sending) && !c.isLower(h.Number, blame.Receiving) {
			findings = append(findings, degraded(LaterHost{h}, false).Blaming(c.survey.Hosts[h.Number]))
		}
	}
	return findings
}

func degraded(cause claim.Cause, fails bool) claim.Finding {
	if fails {
		return claim.Failure(claim.CheckBaseline, report.Degraded, cause)
	}
	return claim.Warning(claim.CheckBaseline, report.Degraded, cause)
}

func (c *Changes) hostFindings(failing float64) []claim.Finding {
	var findings []claim.Finding
	var together []string
	bestShare := 0.0
	for _, h := range c.Hosts {
		cause := SlowerHost{Host: h}
		worst := 1.0
		for _, direction := range blame.Directions {
			if !c.isLower(h.Number, direction) {
				continue
			}
			worst = min(worst, h.Share(direction))
			if c.isOwnFault(h, direction, c.partnersOf(h.Number)) {
				cause.Directions = append(cause.Directions, direction)
			}
		}
		name := c.survey.Hosts[h.Number]
		if cause.Directions != nil {
			findings = append(findings, degraded(cause, worst <= failing).Blaming(name))
		} else if worst < 1 {
			together = append(together, name)
			bestShare = max(bestShare, worst)
		}
	}
	if together != nil {
		findings = append(findings, degraded(SlowerTogether{bestShare}, bestShare <= failing).Suspecting(together...))
	}
	return findings
}

func (c *Changes) partnersOf(host int) (partners []int) {
	for partner := range c.survey.Bandwidths.Row(host) {
		partners = append(partners, partner)
	}
	return partners
}

// linkFindings gives at most three findings: of the links that fail, the others that are confirmed, and the rest.
func (c *Changes) linkFindings(failing float64) []claim.Finding {
	var failed, confirmed, once []Link
	for _, l := range c.lowerLinks() {
		wasRetested := c.survey.Bandwidths.At(l.Edge).Undisturbed >= confirmations
		bothWaysAgree := c.isLowerLink(l.Reverse()) && l.Share() >= collisionShare
		switch {
		case !wasRetested && !bothWaysAgree:
			once = append(once, l)
		case l.Share() <= failing:
			failed = append(failed, l)
		default:
			confirmed = append(confirmed, l)
		}
	}
	var findings []claim.Finding
	add := func(cause SlowerLinks, fails bool) {
		var edges []graph.Edge
		for _, l := range cause.Links {
			edges = append(edges, l.Edge)
		}
		if edges != nil {
			findings = append(findings, degraded(cause, fails).Suspecting(c.survey.Ends(edges)...))
		}
	}
	add(SlowerLinks{Links: failed, Confirmed: true}, true)
	add(SlowerLinks{Links: confirmed, Confirmed: true}, false)
	add(SlowerLinks{Links: once}, false)
	return findings
}

// PortFindings fails each host with a port that is worse than it was. It also lists the hosts that the baseline lacks.
func PortFindings(baseline *results.Baseline, nodes []*ports.Node) (findings []claim.Finding, unknown []string) {
	var roster graph.Roster
	portsOf := map[int][]results.Port{}
	for _, then := range baseline.Hosts {
		roster.Add(then.Name)
		portsOf[roster.Index(then.Name)] = then.Ports
	}
	find := roster.Matcher()
	for _, n := range nodes {
		host, known := find(n.Name)
		if !known || portsOf[host] == nil {
			unknown = append(unknown, n.Name)
			continue
		}
		for _, then := range portsOf[host] {
			if now := n.Port(then.Name); isWorse(then, now) {
				f := degraded(WorsePort{Then: then, Now: now}, true).Blaming(n.Name)
				f.Port = then.Name
				findings = append(findings, f)
			}
		}
	}
	return findings, unknown
}

func isWorse(then, now results.Port) bool {
	return now.Name == "" || now.Down || ports.UsableMbit(now) < ports.UsableMbit(then) || now.MTU < then.MTU
}
