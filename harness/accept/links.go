package accept

import (
	"fmt"
	"slices"
	"strings"

	"commbench/harness/accept/blame"
	"commbench/harness/notation"
	"commbench/results/report"
	"commbench/results/words"
)

const (
	checkCable = "Check its cable, port and negotiated speed."
	// listedLinks is how many bad links get a finding each.
	listedLinks = 20
)

func (a *acceptance) arrow(e blame.Edge) string { return a.Hosts[e.Src] + " to " + a.Hosts[e.Dst] }

// outnumbered turns findings on over half of the hosts into one with suspects: then the healthy ones are the odd ones out.
func (a *acceptance) outnumbered(check string, findings []report.Finding, what string) {
	if 2*len(findings) > len(a.Hosts) {
		all := report.Finding{Kind: findings[0].Kind, Severity: report.SeverityFail, Next: "Look first for what they share: a switch, a setting, a driver."}
		for _, f := range findings {
			all.Suspects, all.Evidence = append(all.Suspects, f.Hosts...), append(all.Evidence, f.Message)
		}
		all.Message, all.Evidence = fmt.Sprintf("most hosts %s: %s.", what, notation.Compress(all.Suspects)), all.Evidence[:min(3, len(findings))]
		findings = []report.Finding{all}
	}
	for _, f := range findings {
		a.find(check, f)
	}
}

func (a *acceptance) judgeBandwidth() {
	rate := a.diagnosis.Rate
	if !rate.BelowFloor && rate.Best < a.limits.TypicalMBPerS {
		a.find(checkBandwidth, a.belowExpected(fmt.Sprintf("a typical link carries %s MB/s, under the %s MB/s that the baseline demands", words.Number(rate.Typical), words.Number(a.limits.TypicalMBPerS))))
	} else if rate.BelowFloor {
		a.find(checkBandwidth, a.belowExpected(fmt.Sprintf("a typical link carries %s MB/s, under the %s MB/s demanded", words.Number(rate.Typical), words.Number(a.limits.MinMBPerS))))
	}
	byHost, order := map[int][]blame.SlowHost{}, []int(nil)
	for _, slow := range rate.Hosts {
		byHost[slow.Host], order = append(byHost[slow.Host], slow), append(order, slow.Host)
	}
	var findings []report.Finding
	for _, host := range words.Distinct(order) {
		var how []string
		for _, slow := range byHost[host] {
			how = append(how, fmt.Sprintf("%s at %s MB/s", words.Pick(slow.Sends, "sends", "receives"), words.Number(slow.Score)))
		}
		first := byHost[host][0]
		message := fmt.Sprintf("%s %s, %s of its peers' %s.", a.Hosts[host], strings.Join(how, " and "), words.Percent(first.Score/rate.Typical), words.Number(rate.Typical))
		if first.Score < a.limits.MinMBPerS {
			message += fmt.Sprintf(" The limit is %s MB/s.", words.Number(a.limits.MinMBPerS))
		}
		if len(how) == 1 {
			message += words.Pick(first.Sends, " It receives normally.", " It sends normally.")
		}
		findings = append(findings, report.Finding{
			Kind: report.SlowHost, Severity: report.SeverityFail, Hosts: a.Names(host), Message: message, Next: checkCable,
			Evidence: []string{fmt.Sprintf("slow with %[1]d of %[1]d partners, and confirmed alone with two healthy ones", first.Partners)},
		})
	}
	a.outnumbered(checkBandwidth, findings, "are slower than the best")
	a.slowLinks(checkBandwidth, rate, func(e blame.Edge) string {
		return fmt.Sprintf("%s carries %s MB/s, against a typical %s", a.arrow(e), words.Number(a.Rate(e)), words.Number(rate.Typical)) +
			words.Pick(a.Rate(e) < a.limits.MinMBPerS, " and a limit of "+words.Number(a.limits.MinMBPerS), "")
	})
	a.judgeIslands(rate)
	if hosts, together := a.Bottleneck(rate.Typical); hosts != nil && a.diagnosis.Groups == nil {
		a.find(checkUplinks, report.Finding{
			Kind: report.Congestion, Severity: report.SeverityWarn, Suspects: a.Names(hosts...),
			Message: fmt.Sprintf("streams between %s and the other hosts slow each other down: together they get about %s MB/s, and each alone %s.",
				notation.Compress(a.Names(hosts...)), words.Number(together), words.Number(rate.Typical)),
			Next: "They seem to share an uplink, which may be by design. Give --topology, so that each uplink is held against the others.",
		})
	}
}

func (a *acceptance) belowExpected(what string) report.Finding {
	return report.Finding{
		Kind: report.BelowExpected, Severity: report.SeverityFail, Suspects: a.Hosts, Message: "the whole cluster is slow: " + what + ".",
		Evidence: []string{"a healthy pair measured alone does no better"}, Next: "Check what all hosts share: the transport that MPI chose, negotiated speeds, and the switch.",
	}
}

// slowLinks reports the slow links that no host explains, and those that could not be settled.
func (a *acceptance) slowLinks(check string, speed blame.Speed, describe func(blame.Edge) string) {
	byPair, pairs := map[blame.Edge][]string{}, []blame.Edge(nil)
	for _, e := range speed.Links {
		if byPair[e.Pair()] == nil {
			pairs = append(pairs, e.Pair())
		}
		byPair[e.Pair()] = append(byPair[e.Pair()], describe(e))
	}
	for i, e := range pairs {
		f := report.Finding{
			Kind: report.SlowLink, Severity: report.SeverityFail, Suspects: a.Names(e.Src, e.Dst),
			Message:  strings.Join(byPair[e], "; ") + "." + words.Pick(len(a.Hosts) == 2, cannotTell, ""),
			Evidence: []string{"confirmed twice, with nothing else running"}, Next: "Check the path between the two: routes, switch ports and the links of a trunk.",
		}
		if i == listedLinks {
			f.Suspects, f.Message = a.ends(pairs[i:]), fmt.Sprintf("%d more links are slow: %s.", len(pairs)-i, words.List(pairs[i:], a.both))
		}
		if i <= listedLinks {
			a.find(check, f)
		}
	}
	if len(speed.Doubtful) > 0 {
		a.find(check, report.Finding{
			Kind: report.Stall, Severity: report.SeverityWarn, Suspects: a.ends(speed.Doubtful), Evidence: []string{describe(speed.Doubtful[0])},
			Message: fmt.Sprintf("%s looked slow, but only while ranks were waiting for a processor: %s.", words.Count(len(speed.Doubtful), "link"), words.List(speed.Doubtful, a.arrow)),
			Next:    "Run again when these hosts are otherwise idle.",
		})
	}
	unsettled := speed.Unsettled()
	// A host that has been blamed is not retested for what else its fault does.
	unsettled = slices.DeleteFunc(unsettled, a.hasCulprit)
	if len(unsettled) > 0 && !speed.Crowded() {
		a.unconfirmed(check, report.SlowLink, "looked slow", unsettled, describe)
	} else if len(unsettled) > 0 {
		a.report.Untested = append(a.report.Untested, fmt.Sprintf("the %s of %s alone: they were slow beside other pairs, and the worst %d proved healthy", check, words.Count(len(unsettled), "link"), speed.Cleared))
	}
}

// unconfirmed reports links that looked bad and were not retested. The suspect is their common end, if they have one.
func (a *acceptance) unconfirmed(check string, kind report.FindingKind, how string, edges []blame.Edge, describe func(blame.Edge) string) {
	f := report.Finding{Kind: kind, Severity: report.SeverityWarn, Suspects: a.ends(edges), Next: "Run 'commbench accept' to its end on these and a few other hosts, with the same limits."}
	for _, host := range []int{edges[0].Src, edges[0].Dst} {
		if len(f.Suspects) > 2 && !slices.ContainsFunc(edges, func(e blame.Edge) bool { return e.Src != host && e.Dst != host }) {
			f.Suspects = a.Names(host)
		}
	}
	for _, e := range edges[:min(len(edges), 3)] {
		f.Evidence = append(f.Evidence, describe(e))
	}
	suspects := notation.Compress(f.Suspects)
	f.Message = fmt.Sprintf("%s of %s %s, and no retest has confirmed or cleared that.", words.Count(len(edges), "link"), suspects, how)
	a.find(check, f)
	a.leave(check, fmt.Sprintf("the %s of %s, in a retest", check, suspects), f.Suspects...)
}

func (a *acceptance) groupName(g blame.Group) string {
	return words.Pick(g.Name == "", "", "switch "+g.Name+" with ") + notation.Compress(a.Names(g.Hosts...))
}

// judgeIslands reports groups that are fast inside and slow between. Where they are alike, that is the fabric's design.
func (a *acceptance) judgeIslands(rate blame.Speed) {
	if rate.Islands == nil {
		return
	}
	across := func(island blame.Group) (best float64) {
		for _, host := range island.Hosts {
			for _, other := range rate.Islands[0].Hosts {
				e := blame.Edge{Src: host, Dst: other}
				best = max(best, min(a.Rate(e), a.Rate(e.Reverse())))
			}
		}
		return best
	}
	if !rate.Lopsided {
		a.find(checkUplinks, report.Finding{
			Kind: report.Transport, Severity: report.SeverityInfo,
			Message: fmt.Sprintf("the fabric has tiers: %s MB/s within the groups %s, and %s between them. Like was compared with like.",
				words.Number(rate.Typical), words.List(rate.Islands, a.groupName), words.Number(across(rate.Islands[1]))),
		})
		return
	}
	for _, island := range rate.Islands[1:] {
		a.find(checkUplinks, report.Finding{
			Kind: report.SlowLink, Severity: report.SeverityFail, Suspects: a.Names(island.Hosts...),
			Message:  fmt.Sprintf("%s are behind a slow uplink: they reach the other hosts at %s MB/s, against %s among themselves.", a.groupName(island), words.Number(across(island)), words.Number(rate.Typical)),
			Evidence: []string{"confirmed with nothing else running"}, Next: "Check the uplink of the switch that they share.",
		})
	}
}

func (a *acceptance) judgeLatency() {
	pace := a.diagnosis.Pace
	if limit := a.limits.TypicalLatencyUs; !pace.BelowFloor && limit > 0 && 1/pace.Best > limit {
		a.find(checkLatency, a.belowExpected(fmt.Sprintf("a typical latency is %s, over the %s that the baseline allows", words.Duration(1/pace.Typical), words.Duration(limit))))
	} else if pace.BelowFloor {
		a.find(checkLatency, a.belowExpected(fmt.Sprintf("a typical latency is %s, over the %s demanded", words.Duration(1/pace.Typical), words.Duration(a.limits.MaxLatencyUs))))
	}
	var findings []report.Finding
	for _, slow := range pace.Hosts {
		if !a.diagnosis.Culprit(slow.Host) {
			findings = append(findings, report.Finding{
				Kind: report.SlowHost, Severity: report.SeverityFail, Hosts: a.Names(slow.Host),
				Message:  fmt.Sprintf("%s has a latency of %s, against its peers' %s.", a.Hosts[slow.Host], words.Duration(1/slow.Score), words.Duration(1/pace.Typical)),
				Evidence: []string{fmt.Sprintf("slow with %[1]d of %[1]d partners, and confirmed alone with two healthy ones", slow.Partners)},
				Next:     "Check its power saving, interrupt coalescing and firmware, and what else runs on it.",
			})
		}
	}
	a.outnumbered(checkLatency, findings, "have a higher latency than the best")
	pace.Links = slices.DeleteFunc(pace.Links, a.hasCulprit)
	pace.Doubtful = slices.DeleteFunc(pace.Doubtful, a.hasCulprit)
	a.slowLinks(checkLatency, pace, func(e blame.Edge) string {
		return fmt.Sprintf("the latency between %s is %s, against a typical %s", a.both(e), words.Duration(a.Latency(e)), words.Duration(1/pace.Typical)) +
			words.Pick(a.limits.MaxLatencyUs > 0, " and a limit of "+words.Duration(a.limits.MaxLatencyUs), "")
	})
}

func (a *acceptance) judgeUplinks() {
	d := a.diagnosis
	if a.run.Header.Acceptance.Switches != nil && !slices.ContainsFunc(d.Groups, func(g blame.Group) bool { return g.Name != "" }) {
		a.report.Untested = append(a.report.Untested, "the topology's uplinks: it does not put these hosts on two or more switches, so check its host names")
	}
	var rows []report.Row
	for both := range slices.Chunk(d.Uplinks, 2) {
		group := d.Groups[both[0].Group]
		rows = append(rows, report.Row{a.groupName(group), report.CellIf(both[0].MBPerS > 0, both[0].MBPerS), report.CellIf(both[1].MBPerS > 0, both[1].MBPerS)})
		var how []string
		for _, u := range both {
			if u.Slow && u.Confirmed {
				how = append(how, fmt.Sprintf("%s MB/s %s", words.Number(u.MBPerS), words.Pick(u.Sends, "out", "in")))
			}
		}
		switch {
		case how != nil:
			against := words.Pick(both[0].BelowFloor || both[1].BelowFloor, "the "+words.Number(a.limits.MinUplinkMBPerS)+" demanded", "the other groups' "+words.Number(both[0].Typical))
			a.find(checkUplinks, report.Finding{
				Kind: report.SlowLink, Severity: report.SeverityFail, Suspects: a.Names(group.Hosts...),
				Message:  fmt.Sprintf("the uplink of %s is slow: under load it carries %s, against %s.", a.groupName(group), strings.Join(how, " and "), against),
				Evidence: []string{"confirmed against the healthiest other group, with nothing else running"}, Next: "Check that switch's uplink cables, their speed, and that every link of the trunk is up.",
			})
		case both[0].MBPerS == 0 || both[1].MBPerS == 0 || both[0].Slow || both[1].Slow:
			a.leave(checkUplinks, "the uplink of "+a.groupName(group))
		}
	}
	if rows != nil {
		a.report.Sections = append(a.report.Sections, report.Section{
			Title: "Uplinks under load", Table: report.NewTable([]string{"group", "MB/s out", "MB/s in"}, rows),
			Notes: words.Pick(len(rows) == 2, []string{"With two groups, neither uplink can be held against another: only min_uplink_bandwidth in a spec judges them."}, nil),
		})
	} else if a.limits.MinUplinkMBPerS > 0 {
		a.leave(checkUplinks, "min_uplink_bandwidth: no groups were found, so give --topology")
	}
}
