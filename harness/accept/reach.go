package accept

import (
	"fmt"
	"slices"

	"commbench/harness/accept/blame"
	"commbench/harness/contact"
	"commbench/harness/notation"
	"commbench/harness/runinfo"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

const cannotTell = " With two hosts it cannot tell which of them, or the path between, is at fault: add a third."

func (a *acceptance) both(e blame.Edge) string { return a.Hosts[e.Src] + " and " + a.Hosts[e.Dst] }

func (a *acceptance) judgeReach() {
	for _, host := range a.Reach.Dead {
		a.find(checkContact, report.Finding{
			Kind: report.Unreachable, Severity: report.SeverityFail, Hosts: a.Names(host), Message: a.Hosts[host] + " is dead or unreachable.",
			Evidence: []string{"nothing can be started on it, while other hosts answer"}, Next: "Check its power, its management link and its name, and that ssh or slurmd runs there.",
		})
	}
	for _, cut := range slices.Concat(a.Reach.Degraded, a.Reach.Cuts) {
		switch {
		case cut.Link && cut.Degraded() && a.hasCulprit(blame.Edge{Src: cut.Hosts[0], Dst: cut.Hosts[1]}):
		case cut.Symptom() == blame.Stalling:
			a.find(checkLoss, a.degradedFinding(cut))
		case cut.Symptom() == blame.Crawling:
			a.find(checkBandwidth, a.degradedFinding(cut))
		default:
			a.find(checkContact, a.cutFinding(cut))
		}
	}
	for _, duplicate := range a.Reach.Duplicates {
		a.find(checkContact, report.Finding{
			Kind: report.Unreachable, Severity: report.SeverityFail, Suspects: duplicate.Hosts, Next: contact.Remedy(duplicate) + ".",
			Message: fmt.Sprintf("%s all have the address %s on %s, so MPI reaches its own host when it dials another.",
				notation.Compress(duplicate.Hosts), duplicate.Address, duplicate.Interface),
			Evidence: []string{"first contact failed between every two of them, though the launcher reaches them all"},
		})
	}
	if recovered := slices.DeleteFunc(a.Reach.Recovered, a.hasCulprit); len(recovered) > 0 {
		a.find(checkContact, report.Finding{
			Kind: report.Stall, Severity: report.SeverityWarn, Suspects: a.ends(recovered),
			Message: fmt.Sprintf("first contact failed once, and worked on a second try, between %s.", words.List(recovered, a.both)), Next: "Run again. If it recurs, look for a flapping link.",
		})
	}
}

func (a *acceptance) ends(edges []blame.Edge) (names []string) {
	for _, e := range edges {
		names = append(names, a.Names(e.Src, e.Dst)...)
	}
	return words.Distinct(names)
}

func (a *acceptance) cutFinding(cut blame.Cut) report.Finding {
	names := a.Names(cut.Hosts...)
	f := report.Finding{
		Kind: report.Unreachable, Severity: report.SeverityFail, Suspects: names,
		Evidence: []string{fmt.Sprintf("first contact failed for %s, in up to %s", words.Count(cut.Pairs, "pair"), words.Count(cut.Times, "launch"))},
	}
	who, whom := notation.Compress(names), "the other hosts"
	switch {
	case cut.Link:
		who, whom = names[0], names[1]
		f.Next = "Check the switches, routes and firewall rules between the two."
	case len(names) == 1:
		f.Hosts, f.Suspects, f.Next = names, nil, "Check its cable, switch port, routes and firewall."
	default:
		f.Next = "They reach each other: check the uplink of the switch that they share."
	}
	if f.Message = fmt.Sprintf("%s cannot reach %s.", who, whom); cut.Passed > 0 {
		f.Kind, f.Next = report.MTU, "Set the same MTU on the interfaces and on every switch port between them."
		f.Message = fmt.Sprintf("%s is behind an MTU black hole from %s: the largest message that passes is %d bytes, and larger ones vanish.", who, whom, cut.Passed)
		if cut.Passed <= results.FirstContactBytes {
			f.Message = fmt.Sprintf("%s is behind an MTU black hole from %s: %d bytes pass, and a larger message vanishes. "+
				"No size between was tried, so a link that is very slow or lossy fits too.", who, whom, cut.Passed)
		} else {
			f.Evidence = append(f.Evidence, "that size is MPI's payload; the packet has about 100 bytes of headers more")
		}
	}
	f.Message += words.Pick(len(a.Hosts) == 2, cannotTell, "")
	return f
}

// degradedFinding reports a host, a group or a link that is too lossy or too slow to be measured at all.
func (a *acceptance) degradedFinding(cut blame.Cut) report.Finding {
	names := a.Names(cut.Hosts...)
	f := report.Finding{Severity: report.SeverityFail, Suspects: names}
	who := "the path between " + notation.Compress(names) + " and the other hosts"
	f.Next = "They reach each other well: check the uplink of the switch that they share, and its error counters."
	switch {
	case cut.Link:
		who = "the path between " + names[0] + " and " + names[1]
		f.Next = "Check the switch ports on that path: their speed and their error counters."
	case len(names) == 1:
		who, f.Hosts, f.Suspects = names[0], names, nil
		f.Next = "Check its cable, transceiver and switch port, their negotiated speed and their error counters."
	}
	tried := fmt.Sprintf("%s got through only %s of small messages in %s", words.Count(cut.Pairs, "pair"),
		words.Count(cut.Trips, "round trip"), words.Duration(float64(cut.ElapsedNs)/1e3))
	switch {
	case cut.Symptom() == blame.Crawling:
		f.Kind, f.Message = report.SlowLink, who+" is far too slow to be measured."
		f.Evidence = []string{fmt.Sprintf("%s, which is %s each way, at a steady pace", tried, words.Volume(cut.Bytes))}
		if f.Hosts != nil {
			f.Kind = report.SlowHost
		}
	case cut.Resent > 0:
		f.Kind, f.Message = report.PacketLoss, who+" loses too many packets to be measured."
		f.Evidence = []string{fmt.Sprintf("%s; %d of them stalled, and packets were resent", tried, cut.Stalls)}
	default:
		f.Kind, f.Message = report.PacketLoss, who+" stalls too often to be measured. "+lossOrPauses
		f.Evidence = []string{
			fmt.Sprintf("%s; %d of them stalled, and no known counter showed a packet resent", tried, cut.Stalls),
		}
	}
	if !cut.Link {
		f.Evidence = append(f.Evidence, "that was a second look, in a launch of its own, in which the other hosts did well")
	}
	if len(a.Hosts) == 2 {
		f.Message += cannotTell
	}
	return f
}

// judgeLaunches reports the faults that no dead host or cut link explains.
func (a *acceptance) judgeLaunches() {
	for i, launch := range a.run.Launches {
		for _, fault := range launch.Faults {
			switch fault.Kind {
			case results.FaultCorruption, results.FaultDeadHosts:
			case results.FaultContact:
				if launch.Contact == nil {
					a.find(checkContact, runinfo.FaultFinding(launch, fault))
					a.doubted = append(a.doubted, a.Hosts...)
				}
			default:
				f := runinfo.FaultFinding(launch, fault)
				if f.Severity = report.SeverityWarn; i < len(a.run.Launches)-1 {
					f.Message = "one launch broke off, and the ranks were started again: " + f.Message
				} else if fault.Kind != results.FaultStopped {
					a.leave(checkContact, "whatever would have followed: the last launch broke off", a.Hosts...)
				}
				a.find(checkContact, f)
			}
		}
	}
}
