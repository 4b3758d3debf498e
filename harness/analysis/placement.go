package analysis

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"commbench/harness/notation"
	"commbench/results"
)

// sharedMemory stands in place of a port where none carried a host's traffic with itself.
const sharedMemory = "shared memory"

// A carrier is what the counters show to have carried a curve's bytes.
type carrier struct{ port, text string }

func (c *curve) carrier() carrier {
	var payload, calls int64
	var total results.Counters
	for _, s := range c.sizes {
		payload, calls = payload+s.calls*s.bytes*int64(max(1, s.points[0].Window)), calls+s.calls
		for _, counters := range s.traffic.Hosts {
			total = total.Plus(counters)
		}
	}
	// Every call moves at least one block, in at least one packet. Several ports may share the work.
	var ports []string
	for _, key := range slices.Sorted(maps.Keys(total)) {
		port, name := results.SplitCounter(key)
		if name == results.TxBytes && total[key] >= payload/5 && total[port+"/"+results.TxPackets] >= calls/5 &&
			(port != results.Loopback || c.Locality == results.IntraNode) {
			ports = append(ports, port)
		}
	}
	switch names := strings.Join(ports, " and "); {
	case ports != nil:
		return carrier{names, "over " + pick(names == results.Loopback, "loopback (lo)", names)}
	case c.Locality == results.IntraNode:
		return carrier{sharedMemory, "through shared memory (no interface carried the bytes)"}
	}
	return carrier{"unknown", "over a path that no interface or RDMA port counts"}
}

// transportFindings notes traffic that took a slower path than there is.
func transportFindings(curves []*curve) (findings []results.Finding) {
	told := map[string]bool{}
	for _, c := range curves {
		via := c.carrier()
		ports := c.start.Hosts[c.start.HostOf[c.team[0]]].Ports
		rdma := slices.IndexFunc(ports, func(p results.Port) bool { return p.RDMA })
		f := results.Finding{Kind: results.Transport, Severity: results.SeverityWarn}
		switch {
		case c.Locality == results.IntraNode && via.port != sharedMemory:
			f.Message = fmt.Sprintf("ranks within a host talk %s, not through shared memory.", via.text)
			f.Next = "Use a build with a shared-memory transport (MPICH's ch3:nemesis or ch4 in place of ch3:sock), or check the transport settings."
		case c.Locality == results.InterNode && rdma >= 0 && via.port != "unknown" && !strings.Contains(via.port, ":"):
			f.Message = fmt.Sprintf("the bytes went %s while the RDMA port %s is active: the library has fallen back to TCP.", via.text, ports[rdma].Name)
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
func sharedCores(curves []*curve) []results.Finding {
	const starved = 0.1
	type core struct {
		machine string
		number  int
	}
	var hosts []string
	example := ""
	for _, c := range curves {
		for _, s := range c.sizes {
			for _, p := range s.points {
				first, crowd := map[core]int{}, map[string]int{}
				for i, member := range p.Members {
					host := c.start.Hosts[c.start.HostOf[p.Team[i]]]
					crowd[host.Machine]++
					other, taken := first[core{host.Machine, member.Core}]
					if !taken {
						first[core{host.Machine, member.Core}] = i
					} else if member.Starved > starved || crowd[host.Machine] > max(2, host.Cores) {
						if hosts = append(hosts, host.Name, c.start.Host(p.Team[other])); example == "" {
							example = results.NameRanks([]int{p.Team[other], p.Team[i]}, c.start.RankHosts())
						}
					}
				}
				hosts = distinct(hosts)
			}
		}
	}
	if hosts == nil {
		return nil
	}
	return []results.Finding{{
		Kind: results.SharedCore, Severity: results.SeverityWarn,
		Message:  fmt.Sprintf("ranks share a core on %s, so their times include waiting for the processor.", notation.Compress(hosts)),
		Evidence: []string{"on the same core: " + example}, Next: "Run fewer ranks a host, or give each a core of its own.",
	}}
}
