package curves

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"commbench/harness/host"
	"commbench/harness/notation"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// What stands in place of a port where none carried a host's traffic with itself, and where the counters cannot say.
const sharedMemory, unknownPort = "shared memory", "unknown"

// railShare is the least that a port between hosts carries of the payload, since several rails may share the work.
const railShare = 0.2

// A carrier is what the counters show to have carried a curve's bytes.
type carrier struct{ port, Text string }

// OverTCP reports whether an interface carried the bytes.
func (c carrier) OverTCP() bool { return c.port != unknownPort && !results.IsRDMA(c.port) }

// carriers lists the ports that sent at least that share of what these sizes must have. Every call moves at least one block,
// in at least one packet. ample says that this is more than a launcher's or another program's chatter could be.
func carriers(sizes []*Size, share float64) (ports []string, ample bool) {
	var payload, calls float64
	var total results.Counters
	for _, s := range sizes {
		payload, calls = payload+float64(s.Calls*s.Bytes*int64(max(1, s.Points[0].Window))), calls+float64(s.Calls)
		for _, counters := range s.Traffic.Hosts {
			total = total.Plus(counters)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(total)) {
		port, name := results.SplitCounter(key)
		if name == results.TxBytes && float64(total[key]) >= share*payload && float64(total[port+"/"+results.TxPackets]) >= share*calls && !host.CarriesIP(total, port) {
			ports = append(ports, port)
		}
	}
	return ports, calls >= 100 || payload >= 1<<20
}

func (c *Curve) Carrier() carrier {
	over := func(ports []string) carrier {
		names := strings.Join(ports, " and ")
		return carrier{names, "over " + words.Pick(names == results.Loopback, "loopback (lo)", names)}
	}
	if c.Locality == results.InterNode {
		ports, _ := carriers(c.Sizes, railShare)
		if ports = slices.DeleteFunc(ports, func(port string) bool { return port == results.Loopback }); len(ports) == 0 {
			return carrier{unknownPort, "over a path that no interface or RDMA port counts"}
		}
		return over(ports)
	}
	// A library may use shared memory for small messages alone.
	from := len(c.Sizes)
	for ; from > 0; from-- {
		if ports, _ := carriers(c.Sizes[from-1:from], 0.9); ports == nil {
			break
		}
	}
	switch ports, ample := carriers(c.Sizes[from:], 0.9); {
	case from == len(c.Sizes) || from > 0 && !ample:
		return carrier{sharedMemory, "through shared memory (no interface carried the bytes)"}
	case !ample:
		return carrier{unknownPort, "with too little traffic to tell what carried it"}
	case from > 0:
		return carrier{sharedMemory + " and " + over(ports).port, fmt.Sprintf("through shared memory, and from %s on %s", words.Bytes(c.Sizes[from].Bytes), over(ports).Text)}
	default:
		return over(ports)
	}
}

// seesResends reports whether a lost packet would have shown in a counter: TCP's, if that carried the bytes,
// or those of an RDMA port whose driver is known.
func (c *Curve) seesResends() bool {
	if c.Locality == results.IntraNode {
		return true
	}
	var calls, segments int64
	for _, s := range c.Sizes {
		calls += s.Calls
		for _, counters := range s.Traffic.Hosts {
			segments += counters[results.Segments]
		}
	}
	ports, _ := carriers(c.Sizes, railShare)
	rdma := slices.DeleteFunc(ports, func(port string) bool { return !results.IsRDMA(port) })
	if len(rdma) == 0 {
		return 2*segments >= calls
	}
	for _, rank := range c.team {
		for _, port := range c.start.Hosts[c.start.HostOf[rank]].Ports {
			if slices.Contains(rdma, port.Name) && !port.CountsResends {
				return false
			}
		}
	}
	return true
}

// transportFindings notes traffic that took a slower path than there is.
func transportFindings(curves []*Curve) (findings []report.Finding) {
	told := map[string]bool{}
	for _, c := range curves {
		via := c.Carrier()
		ports := c.start.Hosts[c.start.HostOf[c.team[0]]].Ports
		rdma := slices.IndexFunc(ports, func(p results.Port) bool { return p.RDMA })
		f := report.Finding{Kind: report.Transport, Severity: report.SeverityWarn}
		switch {
		case c.Locality == results.IntraNode && via.port != sharedMemory && via.port != unknownPort:
			f.Message = fmt.Sprintf("ranks within a host talk %s, where shared memory would be faster.", via.Text)
			f.Next = sharedMemoryRemedy(c.start.Hosts[c.start.HostOf[c.team[0]]])
		case c.Locality == results.InterNode && rdma >= 0 && via.OverTCP():
			f.Message = fmt.Sprintf("the bytes went %s while the RDMA port %s is active: the library has fallen back to TCP.", via.Text, ports[rdma].Name)
			f.Next = "Check that the library was built for this fabric, its transport settings, and the locked-memory limit."
		default:
			continue
		}
		if !told[f.Message] {
			told[f.Message], findings = true, append(findings, f)
		}
	}
	return findings
}

// sharedCores reports ranks that were on one core and had to take turns on it, or that outnumber the cores.
func sharedCores(curves []*Curve) []report.Finding {
	const starved = 0.1
	type core struct {
		machine string
		number  int
	}
	var hosts []string
	example := ""
	for _, c := range curves {
		for _, s := range c.Sizes {
			for _, p := range s.Points {
				first, crowd := map[core]int{}, map[string]int{}
				for i, member := range p.Members {
					host := c.start.Hosts[c.start.HostOf[p.Team[i]]]
					crowd[host.Machine]++
					other, taken := first[core{host.Machine, member.Core}]
					if !taken {
						first[core{host.Machine, member.Core}] = i
					} else if member.Starved > starved || crowd[host.Machine] > max(2, host.Cores) {
						if hosts = append(hosts, host.Name, c.start.Host(p.Team[other])); example == "" {
							example = words.NameRanks([]int{p.Team[other], p.Team[i]}, c.start.RankHosts())
						}
					}
				}
				hosts = words.Distinct(hosts)
			}
		}
	}
	if hosts == nil {
		return nil
	}
	return []report.Finding{{
		Kind: report.SharedCore, Severity: report.SeverityWarn,
		Message:  fmt.Sprintf("ranks share a core on %s, so their times include waiting for the processor.", notation.Compress(hosts)),
		Evidence: []string{"on the same core: " + example}, Next: "Run fewer ranks a host, or give each a core of its own.",
	}}
}
