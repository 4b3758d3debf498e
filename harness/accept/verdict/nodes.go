package verdict

import (
	"commbench/harness/curves/carrier"
	"commbench/results"
)

// A node is a host, with what its counters showed over the whole acceptance.
type node struct {
	results.Host
	counters results.Counters
	// streams is how many of its ranks streamed at once. A user's own launcher may have started more.
	streams int
	// streamed is the least that it sent and received while its counters of volume were read.
	streamed int64
	// port carried MPI's bytes. It has no name if no port is known to have done so.
	port results.Port
	// usedPorts names all the ports that carried a good share of them.
	usedPorts []string
}

// readNodes returns the hosts that came up in any launch, in the order in which they first did.
func readNodes(run *results.Run) []*node {
	var nodes []*node
	byName := map[string]*node{}
	for _, launch := range run.Launches {
		if launch.Start == nil {
			continue
		}
		launched := make([]*node, len(launch.Start.Hosts))
		for i, facts := range launch.Start.Hosts {
			if byName[facts.Name] == nil {
				byName[facts.Name] = &node{Host: facts}
				nodes = append(nodes, byName[facts.Name])
			}
			launched[i] = byName[facts.Name]
		}
		addCounters(launched, launch.Rounds)
		addCounters(launched, launch.Points)
		addCalibrations(launched, launch)
	}
	for _, n := range nodes {
		n.findPorts()
	}
	return nodes
}

func addCounters(launched []*node, measurements []*results.Measurement) {
	for _, measurement := range measurements {
		for i, counters := range measurement.Hosts {
			launched[i].counters = launched[i].counters.Plus(counters)
		}
	}
}

// addCalibrations notes what each host streamed in the only rounds for which counters of volume are read.
func addCalibrations(launched []*node, launch *results.Launch) {
	for _, round := range launch.Rounds {
		if round.Purpose != results.PurposeCalibrate {
			continue
		}
		for team := range round.Src {
			for _, rank := range []int32{round.Src[team], round.Dst[team]} {
				n := launched[launch.Start.HostOf[rank]]
				n.streams = round.StreamsOf(team)
				n.streamed += round.RepetitionBytes(team) * int64(round.Samples[team])
			}
		}
	}
}

// findPorts works out which ports carried MPI's bytes.
func (n *node) findPorts() {
	var busiest, total int64
	for _, port := range n.Ports {
		busiest = max(busiest, n.carried(port))
		total += n.carried(port)
	}
	if float64(total) < countedShare*float64(n.streamed) {
		// The ports carried only other programs' traffic, and MPI used one that is not counted.
		return
	}
	for _, port := range n.Ports {
		if n.carried(port) < max(leastCarried, busiest*usedPortPercent/100) {
			continue
		}
		n.usedPorts = append(n.usedPorts, port.Name)
		// A VLAN or a bond counts the same bytes as the real port beneath it, which is the one with a speed.
		isFastest := n.port.Name == "" || port.Mbit > n.port.Mbit
		if isFastest && !carrier.CountedTwice(n.counters, port.Name) {
			n.port = port
		}
	}
}

func (n *node) counter(port results.Port, name string) int64 { return n.counters[port.Name+"/"+name] }

func (n *node) carried(port results.Port) int64 {
	return n.counter(port, results.TxBytes) + n.counter(port, results.RxBytes)
}

func (n *node) isIdle(port results.Port) bool { return n.carried(port) < leastCarried }

// seesResends reports whether a packet that the host had to send again would show in a counter.
// On an ordinary interface only TCP counts them, so TCP must account for the interface's packets.
func (n *node) seesResends() bool {
	if n.port.RDMA {
		return n.port.CountsResends
	}
	segments := float64(n.counters[results.Segments])
	packets := float64(n.counter(n.port, results.TxPackets))
	return n.port.Name != "" && segments > tcpShare*packets
}
