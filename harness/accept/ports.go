package accept

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"commbench/harness/accept/blame"
	"commbench/harness/host"
	"commbench/harness/notation"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// A node is a host with what its counters showed over the whole acceptance.
type node struct {
	results.Host
	counters results.Counters
	streams  int
	// streamed is the least that it sent and received while its counters of volume were read.
	streamed int64
	// port carried the bytes. It has no name if none is known to have.
	port results.Port
	// used has the ports that carried a good share of them, as every rail of several does.
	used []string
}

func (n *node) carried(port results.Port) int64 {
	return n.counters[port.Name+"/"+results.TxBytes] + n.counters[port.Name+"/"+results.RxBytes]
}

// seesResends reports whether a packet that the host had to send again would show in a counter.
// An interface's do only in TCP's counters, so TCP must account for its packets.
func (n *node) seesResends() bool {
	if n.port.RDMA {
		return n.port.CountsResends
	}
	return n.port.Name != "" && 2*n.counters[results.Segments] > n.counters[n.port.Name+"/"+results.TxPackets]
}

// leastCarried is half of the shortest stream that a host takes part in.
const leastCarried = 128 << 10

func (a *acceptance) readNodes() (nodes []*node) {
	byName := map[string]*node{}
	for _, launch := range a.run.Launches {
		if launch.Start == nil {
			continue
		}
		var traffic results.Traffic
		streamed := map[int]int64{}
		for _, round := range launch.Rounds {
			traffic.Add(round.Traffic)
			for i := 0; i < len(round.Src) && round.Purpose == results.PurposeCalibrate; i++ {
				bytes := round.RepetitionBytes(i) * int64(round.Samples[i])
				streamed[launch.Start.HostOf[round.Src[i]]] += bytes
				streamed[launch.Start.HostOf[round.Dst[i]]] += bytes
			}
		}
		for _, point := range launch.Points {
			traffic.Add(point.Traffic)
		}
		for h, ranks := range launch.Start.RanksByHost() {
			host := launch.Start.Hosts[h]
			if byName[host.Name] == nil {
				byName[host.Name] = &node{Host: host}
				nodes = append(nodes, byName[host.Name])
			}
			n := byName[host.Name]
			n.counters, n.streams = n.counters.Plus(traffic.Hosts[h]), len(ranks)
			n.streamed += streamed[h]
		}
	}
	for _, n := range nodes {
		most, all := int64(leastCarried), int64(0)
		for _, port := range n.Ports {
			most = max(most, n.carried(port))
			all += n.carried(port)
		}
		// Then the ports carried only other programs' traffic, and MPI used one that is not counted.
		if all < n.streamed/2 {
			continue
		}
		// A VLAN or a bond counts the same bytes as the real port beneath it.
		for _, port := range n.Ports {
			if n.carried(port) < max(leastCarried, most*2/5) {
				continue
			}
			if n.used = append(n.used, port.Name); !host.CarriesIP(n.counters, port.Name) && (n.port.Name == "" || port.Mbit > n.port.Mbit) {
				n.port = port
			}
		}
	}
	return nodes
}

func (a *acceptance) judgePorts() {
	nodes := slices.Clone(a.nodes)
	a.agree(nodes, report.Mismatch, false, "MPI library", "Install and load the same build on every host.", func(n *node) string {
		return n.Library.Version + words.Pick(n.Library.Device == "", "", " ("+n.Library.Device+")")
	})
	nodes = slices.DeleteFunc(nodes, func(n *node) bool { return n.counters == nil })
	known := func(value int64, unit string) string {
		return words.Pick(value > 0, strconv.FormatInt(value, 10)+unit, "")
	}
	a.agree(nodes, report.Mismatch, false, "transport", "Check the RDMA port, its driver and the locked-memory limit.", func(n *node) string {
		return words.Pick(n.port.Name == "", "", words.Pick(n.port.RDMA, "RDMA", "TCP"))
	})
	a.agree(nodes, report.Mismatch, false, "MTU", "Set the same MTU on every host and switch port.", func(n *node) string { return known(int64(n.port.MTU), "") })
	a.agree(nodes, report.Mismatch, true, "link speed", checkCable, func(n *node) string { return known(n.port.Mbit, " Mbit/s") })
	a.agree(nodes, report.LinkErrors, true, "link width", "Reseat or replace the cable: a lane is down.", func(n *node) string { return known(int64(n.port.Lanes), "X") })
	idle := map[string][]string{}
	var offSpec, unknown []string
	var found []int
	for _, n := range nodes {
		a.linkErrors(n)
		for _, port := range n.Ports {
			if n.carried(port) < leastCarried {
				idle[port.Name] = append(idle[port.Name], n.Name)
			}
		}
		if a.limits.MTU > 0 && n.port.MTU == 0 {
			unknown = append(unknown, n.Name)
		} else if a.limits.MTU > 0 && n.port.MTU != a.limits.MTU {
			offSpec, found = append(offSpec, n.Name), append(found, n.port.MTU)
		}
	}
	if unknown != nil {
		a.leave(checkAgreement, "the spec's mtu on "+notation.Compress(unknown)+", whose traffic used no interface that has one")
	}
	for _, port := range slices.Sorted(maps.Keys(idle)) {
		a.report.Untested = append(a.report.Untested, fmt.Sprintf("port %s of %s, which is active and carried nothing", port, notation.Compress(idle[port])))
	}
	if offSpec != nil {
		a.find(checkAgreement, report.Finding{
			Kind: report.MTU, Severity: report.SeverityFail, Hosts: offSpec,
			Message: fmt.Sprintf("the MTU of %s is %s, and the spec demands %d.", notation.Compress(offSpec), words.List(words.Distinct(found), strconv.Itoa), a.limits.MTU), Next: "Set it on the interface that carries MPI's traffic.",
		})
	}
	a.againstLinkSpeed(nodes)
}

// agree blames the hosts that differ from a majority. Without one, all are suspects. An empty value is unknown.
// Graded values are whole numbers with a unit, and the hosts with the highest are never at fault.
func (a *acceptance) agree(nodes []*node, kind report.FindingKind, graded bool, what, next string, value func(*node) string) {
	hosts, total := map[string][]string{}, 0
	for _, n := range nodes {
		if v := value(n); v != "" {
			hosts[v], total = append(hosts[v], n.Name), total+1
		}
	}
	if len(hosts) < 2 {
		return
	}
	values := slices.SortedFunc(maps.Keys(hosts), func(x, y string) int { return cmp.Or(len(hosts[y])-len(hosts[x]), cmp.Compare(x, y)) })
	f := report.Finding{Kind: kind, Severity: report.SeverityFail, Next: next}
	f.Message = fmt.Sprintf("the hosts differ in their %s: %s.", what, words.List(values, func(v string) string { return v + " on " + notation.Compress(hosts[v]) }))
	worse := func(x, y string) bool { return cmp.Or(len(x)-len(y), cmp.Compare(x, y)) < 0 }
	standard := values[0]
	for _, v := range values {
		if graded && worse(standard, v) {
			standard = v
		}
	}
	for _, v := range values {
		if v != standard {
			f.Hosts = append(f.Hosts, hosts[v]...)
		}
	}
	if 2*len(hosts[standard]) <= total {
		f.Hosts, f.Suspects = nil, append(f.Hosts, words.Pick(graded, nil, hosts[standard])...)
	}
	a.find(words.Pick(kind == report.LinkErrors, checkErrors, checkAgreement), f)
}

var errorCounters = []string{results.SymbolErrors, results.IntegrityErrors, results.Recoveries, results.Flaps, results.RxErrors, results.TxErrors}

func (a *acceptance) linkErrors(n *node) {
	for _, port := range n.Ports {
		var rises []string
		for _, name := range errorCounters {
			if rise := n.counters[port.Name+"/"+name]; rise > 0 {
				rises = append(rises, fmt.Sprintf("%s +%d", name, rise))
			}
		}
		f := report.Finding{
			Kind: report.LinkErrors, Severity: report.SeverityFail, Hosts: []string{n.Name},
			Message: fmt.Sprintf("port %s of %s counted errors during the run: %s.", port.Name, n.Name, words.Names(rises)), Next: "Reseat or replace its cable and transceiver, or try another switch port.",
		}
		if !slices.Contains(n.used, port.Name) {
			f.Severity, f.Hosts, f.Suspects, f.Message = report.SeverityWarn, nil, f.Hosts, f.Message+" MPI did not use that port."
		}
		if rises != nil && (port.RDMA || n.carried(port) >= leastCarried) {
			a.find(checkErrors, f)
		}
	}
}

// againstLinkSpeed fails a cluster whose typical link falls far short of the speed that its ports report.
func (a *acceptance) againstLinkSpeed(nodes []*node) {
	const share = 0.7
	if len(nodes) == 0 || a.limits.MinMBPerS+a.limits.TypicalMBPerS > 0 {
		return
	}
	slices.SortFunc(nodes, func(x, y *node) int { return cmp.Compare(x.port.Mbit, y.port.Mbit) })
	middle := nodes[(len(nodes)-1)/2]
	if best := a.BestRate(); best > 0 && best < share*float64(min(middle.port.Mbit, int64(middle.streams)*blame.MbitPerStream))/8 {
		a.find(checkBandwidth, a.belowExpected(fmt.Sprintf("the best link carries %s MB/s, %s of the %d Mbit/s that the ports report",
			words.Number(best), words.Percent(8*best/float64(middle.port.Mbit)), middle.port.Mbit)))
	}
}
