// Package ports works out what the hosts' ports did in an acceptance: which carried MPI's bytes, which port of one host
// corresponds to which of another, and which are rails.
package ports

import (
	"slices"
	"time"

	"commbench/harness/curves/carrier"
	"commbench/results"
)

// A Node is a host, with what its counters showed over the whole acceptance.
type Node struct {
	results.Host
	Counters results.Counters
	// Watched is about how long those counters were read for.
	Watched time.Duration
	// Streams is how many of its ranks streamed at once. A user's own launcher may have started more.
	Streams int
	// Carrier is the port that carried MPI's bytes. It has no name if no port is known to have done so.
	Carrier results.Port
	// Used names all the ports that carried a good share of them, and the interfaces beneath those.
	Used []string
	// streamed is the least that it sent and received while its counters of volume were read.
	streamed int64
}

// Read returns the hosts that came up in any launch, in the order in which they first did.
func Read(run *results.Run) []*Node {
	var nodes []*Node
	byName := map[string]*Node{}
	for _, launch := range run.Launches {
		if launch.Start == nil {
			continue
		}
		watched := spanOf(launch)
		launched := make([]*Node, len(launch.Start.Hosts))
		for i, facts := range launch.Start.Hosts {
			if byName[facts.Name] == nil {
				byName[facts.Name] = &Node{Host: facts}
				nodes = append(nodes, byName[facts.Name])
			}
			launched[i] = byName[facts.Name]
			launched[i].Watched += watched
		}
		addCounters(launched, launch.Rounds)
		addCounters(launched, launch.Points)
		addCalibrations(launched, launch)
		addWatches(launched, launch.Watches)
	}
	for _, n := range nodes {
		n.findCarrier()
	}
	return nodes
}

// spanOf returns the time from the end of a launch's first measurement to the end of its last.
func spanOf(launch *results.Launch) time.Duration {
	var ends []time.Time
	for _, measurement := range slices.Concat(launch.Rounds, launch.Points) {
		if !measurement.Ended.IsZero() {
			ends = append(ends, measurement.Ended)
		}
	}
	if ends == nil {
		return 0
	}
	return slices.MaxFunc(ends, time.Time.Compare).Sub(slices.MinFunc(ends, time.Time.Compare))
}

func addCounters(launched []*Node, measurements []*results.Measurement) {
	for _, measurement := range measurements {
		for i, counters := range measurement.Hosts {
			launched[i].Counters = launched[i].Counters.Plus(counters)
		}
	}
}

func addWatches(launched []*Node, watches []*results.Watch) {
	var watched time.Duration
	for _, watch := range watches {
		watched += watch.To.Sub(watch.From)
		for i, counters := range watch.Hosts {
			launched[i].Counters = launched[i].Counters.Plus(counters)
		}
	}
	for _, n := range launched {
		n.Watched += watched
	}
}

// addCalibrations notes what each host streamed in the only rounds for which counters of volume are read.
func addCalibrations(launched []*Node, launch *results.Launch) {
	for _, round := range launch.Rounds {
		if round.Purpose != results.PurposeCalibrate {
			continue
		}
		for team := range round.Src {
			for _, rank := range []int32{round.Src[team], round.Dst[team]} {
				n := launched[launch.Start.HostOf[rank]]
				n.Streams = round.StreamsOf(team)
				n.streamed += round.RepetitionBytes(team) * int64(round.Samples[team])
			}
		}
	}
}

// findCarrier works out which ports carried MPI's bytes.
func (n *Node) findCarrier() {
	var busiest, total int64
	for _, port := range n.Ports {
		busiest = max(busiest, n.carried(port))
		total += n.carried(port)
	}
	if float64(total) < countedShare*float64(n.streamed) {
		// The ports carried only other programs' traffic, and MPI used one that is not counted.
		return
	}
	least := int64(leastCarried)
	if n.streamed > 0 {
		// A very slow link streams less.
		least = min(least, 1+n.streamed*usedPortPercent/100)
	}
	for _, port := range n.Ports {
		if n.carried(port) < max(least, busiest*usedPortPercent/100) {
			continue
		}
		n.Used = append(n.Used, port.Name)
		n.Used = append(n.Used, n.Beneath(port)...)
		if n.carriedItself(port) && IsBetterCarrier(port, n.Carrier) {
			n.Carrier = port
		}
	}
}

// carriedItself reports whether the bytes that a port counted were its own, and not those of an interface's TCP.
func (n *Node) carriedItself(port results.Port) bool {
	if port.Driver == results.SoftRoCE {
		// It has its interface's bytes, and only its packets are its own.
		packets := float64(n.Counter(n.Port(port.Interface), results.TxPackets))
		return float64(n.Counter(port, results.TxPackets)) > softRoCEShare*packets
	}
	return !port.RDMA || !carrier.CountedTwice(n.Counters, port.Name)
}

// IsBetterCarrier prefers RDMA, since a host that has it still uses TCP with a partner that has not.
// It then prefers a port with a speed, since a VLAN or a bond counts the same bytes as the real port beneath it.
func IsBetterCarrier(port, best results.Port) bool {
	if best.Name == "" || port.RDMA != best.RDMA {
		return best.Name == "" || port.RDMA
	}
	return port.Mbit > best.Mbit
}

// Join adds to some hosts what their counters showed on one rail. A host that came up only there is appended.
func Join(nodes, onRail []*Node) []*Node {
	known := map[string]*Node{}
	for _, n := range nodes {
		known[n.Name] = n
	}
	for _, other := range onRail {
		n := known[other.Name]
		if n == nil {
			n = &Node{Host: other.Host, Carrier: other.Carrier, Streams: other.Streams}
			nodes = append(nodes, n)
		}
		n.Counters = n.Counters.Plus(other.Counters)
		n.Watched += other.Watched
		n.Used = append(n.Used, other.Used...)
	}
	return nodes
}

// Counter returns how far one of a port's counters rose.
func (n *Node) Counter(port results.Port, name string) int64 { return n.Counters[port.Name+"/"+name] }

func (n *Node) carried(port results.Port) int64 {
	return n.Counter(port, results.TxBytes) + n.Counter(port, results.RxBytes)
}

// Uses reports whether MPI's bytes went through a port.
func (n *Node) Uses(port results.Port) bool { return slices.Contains(n.Used, port.Name) }

// IsIdle reports whether a port is active, and carried nothing.
func (n *Node) IsIdle(port results.Port) bool {
	return !port.Down && !n.Uses(port) && n.carried(port) < leastCarried
}

// SeesResends reports whether a packet that the host had to send again would show in a counter.
// On an ordinary interface only TCP counts them, so TCP must account for the interface's packets.
func (n *Node) SeesResends() bool {
	if n.Carrier.RDMA {
		return n.Carrier.CountsResends
	}
	segments := float64(n.Counters[results.Segments])
	packets := float64(n.Counter(n.Carrier, results.TxPackets))
	return n.Carrier.Name != "" && segments > tcpShare*packets
}

// SeesErrors reports whether an error on the link that carried MPI's bytes would show in a counter.
func (n *Node) SeesErrors() bool { return n.Carrier.Name != "" && !n.Carrier.NoErrorCounters }
