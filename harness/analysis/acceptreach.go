package analysis

import (
	"fmt"
	"slices"

	"commbench/harness/analysis/blame"
	"commbench/harness/notation"
	"commbench/results"
)

const cannotTell = " With two hosts it cannot tell which of them, or the path between, is at fault: add a third."

func (a *acceptance) both(e blame.Edge) string { return a.Hosts[e.Src] + " and " + a.Hosts[e.Dst] }

func (a *acceptance) judgeReach() {
	for _, host := range a.Reach.Dead {
		a.find(checkContact, results.Finding{
			Kind: results.Unreachable, Severity: results.SeverityFail, Hosts: a.Names(host), Message: a.Hosts[host] + " is dead or unreachable.",
			Evidence: []string{"nothing can be started on it, while other hosts answer"}, Next: "Check its power, its management link and its name, and that ssh or slurmd runs there.",
		})
	}
	for _, cut := range a.Reach.Cuts {
		a.find(checkContact, a.cutFinding(cut))
	}
	if recovered := a.Reach.Recovered; recovered != nil {
		a.find(checkContact, results.Finding{
			Kind: results.Stall, Severity: results.SeverityWarn, Suspects: a.ends(recovered),
			Message: fmt.Sprintf("first contact failed once, and worked on a second try, between %s.", list(recovered, a.both)), Next: "Run again. If it recurs, look for a flapping link.",
		})
	}
}

func (a *acceptance) ends(edges []blame.Edge) (names []string) {
	for _, e := range edges {
		names = append(names, a.Names(e.Src, e.Dst)...)
	}
	return distinct(names)
}

func (a *acceptance) cutFinding(cut blame.Cut) results.Finding {
	names := a.Names(cut.Hosts...)
	f := results.Finding{
		Kind: results.Unreachable, Severity: results.SeverityFail, Suspects: names,
		Evidence: []string{fmt.Sprintf("first contact failed for %s, in up to %s", count(cut.Pairs, "pair"), count(cut.Times, "launch"))},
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
		f.Kind, f.Next = results.MTU, "Set the same MTU on the interfaces and on every switch port between them."
		f.Message = fmt.Sprintf("%s is behind an MTU black hole from %s: the largest message that passes is %d bytes, and larger ones vanish.", who, whom, cut.Passed)
		if cut.Passed <= results.FirstContactBytes {
			f.Message = fmt.Sprintf("%s is behind an MTU black hole from %s: %d bytes pass, and a larger message vanishes. No size between was tried.", who, whom, cut.Passed)
		} else {
			f.Evidence = append(f.Evidence, "that size is MPI's payload; the packet has about 100 bytes of headers more")
		}
	}
	f.Message += pick(len(a.Hosts) == 2, cannotTell, "")
	return f
}

// judgeLaunches reports the faults that no dead host or cut link explains.
func (a *acceptance) judgeLaunches() {
	var corrupt [][]string
	var evidence []string
	for i, launch := range a.run.Launches {
		for _, fault := range launch.Faults {
			switch fault.Kind {
			case results.FaultCorruption:
				hosts := hostsOf(launch.Start, fault.Ranks)
				corrupt, evidence = append(corrupt, hosts), append(evidence, fault.Message+" ("+notation.Compress(hosts)+")")
			case results.FaultDeadHosts:
			case results.FaultContact:
				if launch.Contact == nil {
					a.find(checkContact, faultFinding(launch, fault))
					a.doubted = append(a.doubted, a.Hosts...)
				}
			default:
				f := faultFinding(launch, fault)
				if f.Severity = results.SeverityWarn; i < len(a.run.Launches)-1 {
					f.Message = "one launch broke off, and the ranks were started again: " + f.Message
				} else if fault.Kind != results.FaultStopped {
					a.leave(checkContact, "whatever would have followed: the last launch broke off", a.Hosts...)
				}
				a.find(checkContact, f)
			}
		}
	}
	if corrupt == nil {
		return
	}
	f := results.Finding{Kind: results.Corruption, Severity: results.SeverityFail, Suspects: distinct(slices.Concat(corrupt...)), Evidence: evidence[:min(len(evidence), 3)]}
	common := slices.DeleteFunc(slices.Clone(f.Suspects), func(host string) bool {
		return slices.ContainsFunc(corrupt, func(hosts []string) bool { return !slices.Contains(hosts, host) })
	})
	if len(common) == 1 && len(f.Suspects) > 2 {
		f.Hosts, f.Suspects = common, nil
	}
	f.Message = "data arrived wrong, to or from " + notation.Compress(slices.Concat(f.Hosts, f.Suspects)) + "."
	f.Next = "Run no job there. Try another transport or MPI build, to tell software from a bad adapter or memory."
	a.find(checkIntegrity, f)
}
