package verdict

import (
	"cmp"
	"maps"
	"slices"

	"commbench/harness/accept/claim"
	"commbench/harness/accept/ports"
	"commbench/results"
	"commbench/results/report"
)

// OnRail is a finding from the launches that were kept to one port of each host.
type OnRail struct {
	claim.Finding
	// Verdict and Run are the rail's own, in whose terms the finding is given.
	Verdict *Verdict
	Run     *results.Run
}

// judgeEachRail judges the links of every rail, and adds what its counters showed to the hosts' own.
func (j *judge) judgeEachRail() {
	for _, saved := range j.run.Rails {
		run := *saved
		run.Header = j.run.Header.ForRail()
		rail := newJudge(&run)
		rail.hasBandwidthLimit = j.hasBandwidthLimit
		if !j.canRelyOn(rail) {
			continue
		}
		rail.judgeLinksOfHosts()
		rail.judgePortSpeed(slices.Clone(rail.Nodes))
		rail.judgeData()
		rail.judgeCounters()
		j.rails = append(j.rails, rail)
		j.Nodes = ports.Join(j.Nodes, rail.Nodes)
	}
}

// canRelyOn reports whether a rail was measured, and the library kept to it. If not, it says so.
func (j *judge) canRelyOn(rail *judge) bool {
	name := rail.run.Rail
	measured, kept := 0, 0
	for _, n := range rail.Nodes {
		if n.Streams > 0 {
			measured++
		}
		if keptToOnePort(n, name) {
			kept++
		}
	}
	switch {
	case len(rail.run.Launches) == 0:
	case measured == 0 && results.IsRDMA(name):
		j.leave(claim.Gap{Kind: claim.SilentRail, Name: name, Hosts: j.Survey.Hosts}, claim.CheckContact)
	case measured == 0:
		// An interface may well be on a network that does not join the hosts.
		j.leave(claim.Gap{Kind: claim.SilentRail, Name: name})
	case 2*kept <= measured:
		j.leave(claim.Gap{Kind: claim.UnsteeredRail, Name: name})
	default:
		return true
	}
	return false
}

// keptToOnePort reports whether the named port carried all of a host's bytes.
func keptToOnePort(n *ports.Node, name string) bool {
	port := n.Port(name)
	own := append(n.Beneath(port), name, port.Interface)
	isAnother := func(used string) bool {
		// An RDMA port counts the bytes of the interface that shares its cable.
		return !slices.Contains(own, used) && !slices.Contains(own, cmp.Or(n.Port(used).Interface, used))
	}
	return n.Uses(port) && n.Carrier.RDMA == port.RDMA && !slices.ContainsFunc(n.Used, isAnother)
}

// addFaultyPorts takes over the rails' findings on the hosts that fail on some rails, and not on all.
func (j *judge) addFaultyPorts() {
	railsAtFault := map[string]int{}
	for _, rail := range j.rails {
		for name := range rail.failed {
			railsAtFault[name]++
		}
	}
	for name, rails := range railsAtFault {
		if rails < len(j.rails) {
			j.hasFaultyPort[name] = true
		}
	}
	for _, rail := range j.rails {
		for _, f := range rail.Findings {
			if j.isOfFaultyPort(f) {
				j.find(rail.wrap(f))
			}
		}
	}
}

func (j *judge) isOfFaultyPort(f claim.Finding) bool {
	return len(f.Hosts) == 1 && j.hasFaultyPort[f.Hosts[0]]
}

// followsFromFaultyPort reports whether a finding on all the rails together is about a host whose faulty port is known,
// or about one of its links. Such a fault takes many shapes where a library spreads its messages over several ports.
func (j *judge) followsFromFaultyPort(f claim.Finding) bool {
	if _, isOfRail := f.Cause.(OnRail); isOfRail || !slices.Contains(symptomsOfAPort, f.Kind) {
		return false
	}
	switch f.Cause.(type) {
	case WrongMTU, DeadHost:
		return false
	}
	return j.touchesFaultyPort(slices.Concat(f.Hosts, f.Suspects))
}

// followsFromUnfitPort reports whether a finding is the failed contact of a host whose port is known to be down,
// or to have another MTU than its peers'.
func (j *judge) followsFromUnfitPort(f claim.Finding) bool {
	cause := f.Cause
	if onRail, isOfRail := cause.(OnRail); isOfRail {
		cause = onRail.Cause
	}
	switch cause.(type) {
	case NoContact, BlackHole, Crawling, Stalling:
	default:
		return false
	}
	if len(f.Hosts) != 1 {
		return false
	}
	unfit := j.unfitPorts[f.Hosts[0]]
	return len(unfit) > 0 && (f.Port == "" || slices.Contains(unfit, f.Port))
}

var symptomsOfAPort = []report.FindingKind{
	report.SlowHost, report.SlowLink, report.PacketLoss, report.Stall,
	report.Unreachable, report.MTU, report.Corruption,
}

// touchesFaultyPort reports whether the hosts are one with a faulty port, or the two ends of a link of such a host.
func (j *judge) touchesFaultyPort(hosts []string) bool {
	return len(hosts) <= 2 && slices.ContainsFunc(hosts, func(name string) bool { return j.hasFaultyPort[name] })
}

// addRails takes over the rails' gaps, and their other findings unless the whole acceptance has them already.
func (j *judge) addRails() {
	ownFindings := slices.Clone(j.Findings)
	for _, rail := range j.rails {
		for _, f := range rail.Findings {
			if !j.isOfFaultyPort(f) && !slices.ContainsFunc(ownFindings, f.Repeats) {
				j.find(rail.wrap(f))
			}
		}
		j.addGapsOf(rail)
	}
}

// wrap turns one of a rail's findings into a finding of the whole acceptance.
func (j *judge) wrap(f claim.Finding) claim.Finding {
	wrapped := f
	wrapped.Cause = OnRail{Finding: f, Verdict: &j.Verdict, Run: j.run}
	wrapped.Port = j.run.Rail
	for _, n := range j.Nodes {
		hasOtherName := n.Carrier.RDMA && !n.Uses(n.Port(j.run.Rail))
		if slices.Equal(f.Hosts, []string{n.Name}) && hasOtherName {
			wrapped.Port = n.Carrier.Name
		}
	}
	return wrapped
}

// addGapsOf takes over the gaps that keep a rail from passing, unless the whole acceptance has them already.
func (j *judge) addGapsOf(rail *judge) {
	for _, gap := range rail.Gaps {
		hadHosts := len(gap.Hosts) > 0
		gap.Hosts = slices.DeleteFunc(slices.Clone(gap.Hosts), func(name string) bool { return j.failed[name] })
		isKnown := slices.ContainsFunc(j.Gaps, func(own claim.Gap) bool {
			return own.Rail == "" && own.Kind == gap.Kind && slices.Equal(own.Hosts, gap.Hosts)
		})
		if gap.Blocks == nil || isKnown || (hadHosts && len(gap.Hosts) == 0) {
			continue
		}
		gap.Rail = rail.run.Rail
		j.leave(gap, gap.Blocks...)
	}
	j.doubt(slices.Collect(maps.Keys(rail.doubted))...)
}
