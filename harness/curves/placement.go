package curves

import (
	"commbench/harness/curves/carrier"
	"commbench/harness/transport"
	"commbench/results"
	"commbench/results/words"
)

// A slowPath is a curve's traffic that took a slower way than its host offers.
type slowPath struct {
	carrier carrier.Carrier
	host    results.Host
	// unusedRDMA names the RDMA port that traffic between hosts passed by.
	// It is empty where traffic within a host passed shared memory by.
	unusedRDMA string
}

// slowPath reports whether a measured curve did without shared memory, or without RDMA.
func (c *Curve) slowPath() (path slowPath, found bool) {
	path = slowPath{carrier: c.Carrier(), host: c.hostOf(c.Team[0])}
	if c.Locality == results.IntraNode {
		return path, path.carrier.Ports != nil
	}
	port, found := transport.InLaunch(c.Start).PassedOver(&path.host, path.carrier.Ports)
	path.unusedRDMA = port.Name
	return path, found
}

// A coreSharing says where ranks had to take turns on a core.
type coreSharing struct {
	hosts []string
	// example is the first two ranks that did, in the launch that start describes.
	example []int
	start   *results.Start
}

// sharedCores finds the ranks that took turns on a core. It returns nil if none did.
func sharedCores(curves []*Curve) *coreSharing {
	var sharing *coreSharing
	for _, s := range AllSizes(curves) {
		for _, p := range s.Points {
			for _, ranks := range s.ranksSharingCores(p) {
				if sharing == nil {
					sharing = &coreSharing{example: ranks, start: s.Start}
				}
				sharing.hosts = append(sharing.hosts, s.Start.Host(ranks[0]), s.Start.Host(ranks[1]))
			}
			if sharing != nil {
				sharing.hosts = words.Distinct(sharing.hosts)
			}
		}
	}
	return sharing
}

// ranksSharingCores lists the pairs of a point's ranks that ended on one core,
// where one of them waited for it or the ranks outnumber the machine's cores.
func (c *Curve) ranksSharingCores(p *results.Measurement) (pairs [][]int) {
	type core struct {
		machine string
		number  int
	}
	firstOn := map[core]int{}
	ranksOn := map[string]int{}
	for i, member := range p.Members {
		rank := p.Team[i]
		host := c.hostOf(rank)
		ranksOn[host.Machine]++
		itsCore := core{machine: host.Machine, number: member.Core}
		first, taken := firstOn[itsCore]
		if !taken {
			firstOn[itsCore] = rank
			continue
		}
		oversubscribed := ranksOn[host.Machine] > max(fewestCores, host.Cores)
		if member.Starved > sharedCoreStarved || oversubscribed {
			pairs = append(pairs, []int{first, rank})
		}
	}
	return pairs
}

// hostWithoutSingleCopy finds a host that forbids process_vm_readv, and within which large messages were sent.
func hostWithoutSingleCopy(curves []*Curve) (host results.Host, found bool) {
	for _, c := range curves {
		host = c.hostOf(c.Team[0])
		if host.NoCrossMemory && c.PPN > 1 && c.Largest().Bytes >= singleCopyFromBytes {
			return host, true
		}
	}
	return results.Host{}, false
}

// complaintLines counts the errors and warnings of one kind that the library printed.
func complaintLines(run *results.Run, kind results.ComplaintKind) (lines int) {
	for _, launch := range run.Launches {
		lines += launch.Complaints[kind]
	}
	return lines
}

// libraryWithoutSingleCopy finds a library that said itself that process_vm_readv failed.
func libraryWithoutSingleCopy(run *results.Run) (library results.Library, found bool) {
	for _, launch := range run.Launches {
		if launch.Start != nil && launch.Complaints[results.ComplaintCrossMemory] > 0 {
			return launch.Start.Hosts[0].Library, true
		}
	}
	return results.Library{}, false
}
