// Package carrier tells from the hosts' counters what carried a measurement's bytes:
// shared memory, a network interface or an RDMA port. No MPI library says so itself in a portable way.
package carrier

import (
	"maps"
	"slices"

	"commbench/results"
)

// A Load is the messages of one size, and what the counters showed while they were sent.
type Load struct {
	Bytes int64
	// Window is how many messages each call sent. Zero means one.
	Window  int
	Calls   int64
	Traffic results.Traffic
}

// A Kind is a way for bytes to travel, or a reason why the way is not known.
type Kind int

// The kinds of carrier.
const (
	// Uncounted means that the bytes went between hosts, and no port counted them.
	Uncounted Kind = iota
	// TooLittleTraffic means that a port counted enough bytes, but so few that they may be another program's.
	TooLittleTraffic
	// SharedMemory means that the bytes stayed within a host, and no port counted them.
	SharedMemory
	// Network means that ports carried the bytes at every size.
	Network
	// SharedMemoryThenNetwork means that ports carried only the larger sizes within a host.
	SharedMemoryThenNetwork
)

// A Carrier is what the counters show to have carried some bytes.
type Carrier struct {
	Kind Kind
	// Ports names the interfaces and RDMA ports that carried them, if any did.
	Ports []string
	// Fabric is the kind of network that those ports are on, if they agree and it is not plain Ethernet.
	Fabric results.Fabric
	// FromBytes is the smallest size that went over the ports, where smaller ones did not.
	FromBytes int64
	// OnGPUs says that the buffers were in GPU memory. No counter tells a copy between GPUs from shared memory.
	OnGPUs bool
}

// Identify finds what carried some loads, which are in rising order of size.
func Identify(locality results.Locality, loads ...Load) Carrier {
	if locality == results.InterNode {
		return betweenHosts(loads)
	}
	return withinHost(loads)
}

// On adds what one of the hosts knows of the carrier's ports.
func (c Carrier) On(host *results.Host) Carrier {
	var fabrics []results.Fabric
	for _, name := range c.Ports {
		if port := host.Port(name); port.Name != "" {
			fabrics = append(fabrics, port.Fabric)
		}
	}
	if fabrics = slices.Compact(fabrics); len(fabrics) == 1 {
		c.Fabric = fabrics[0]
	}
	return c
}

// OverTCP reports whether interfaces carried the bytes, and no RDMA port did.
func (c Carrier) OverTCP() bool {
	return c.Ports != nil && !slices.ContainsFunc(c.Ports, results.IsRDMA)
}

func betweenHosts(loads []Load) Carrier {
	isLoopback := func(port string) bool { return port == results.Loopback }
	ports := slices.DeleteFunc(volumeOf(loads).sentBy(railShare), isLoopback)
	if len(ports) == 0 {
		return Carrier{Kind: Uncounted}
	}
	return Carrier{Kind: Network, Ports: ports}
}

// withinHost looks at each size from the largest down, since a library may use shared memory for small messages alone.
func withinHost(loads []Load) Carrier {
	first := len(loads)
	for first > 0 && volumeOf(loads[first-1:first]).sentBy(localShare) != nil {
		first--
	}
	overPorts := volumeOf(loads[first:])
	switch {
	case first == len(loads), first > 0 && !overPorts.isAmple():
		return Carrier{Kind: SharedMemory}
	case !overPorts.isAmple():
		return Carrier{Kind: TooLittleTraffic}
	case first > 0:
		ports := overPorts.sentBy(localShare)
		return Carrier{Kind: SharedMemoryThenNetwork, Ports: ports, FromBytes: loads[first].Bytes}
	}
	return Carrier{Kind: Network, Ports: overPorts.sentBy(localShare)}
}

// A volume sets the least that some loads must have sent beside what the counters of all hosts showed.
// Every call moves at least one block, in at least one packet.
type volume struct {
	bytes, packets float64
	counted        results.Counters
}

func volumeOf(loads []Load) volume {
	var v volume
	for _, load := range loads {
		v.bytes += float64(load.Calls * load.Bytes * int64(max(1, load.Window)))
		v.packets += float64(load.Calls)
		for _, counters := range load.Traffic.Hosts {
			v.counted = v.counted.Plus(counters)
		}
	}
	return v
}

// sentBy lists the ports that sent at least that share of the volume.
func (v volume) sentBy(share float64) (ports []string) {
	for _, key := range slices.Sorted(maps.Keys(v.counted)) {
		port, name := results.SplitCounter(key)
		if name != results.TxBytes {
			continue
		}
		enoughBytes := float64(v.counted[key]) >= share*v.bytes
		enoughPackets := float64(v.counted[port+"/"+results.TxPackets]) >= share*v.packets
		if enoughBytes && enoughPackets && !CountedTwice(v.counted, port) {
			ports = append(ports, port)
		}
	}
	return ports
}

// isAmple reports whether the volume is more than a launcher or another program would send meanwhile.
func (v volume) isAmple() bool { return v.packets >= amplePackets || v.bytes >= ampleBytes }
