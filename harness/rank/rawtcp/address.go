package rawtcp

import (
	"fmt"
	"net/netip"

	"commbench/harness/host"
	"commbench/mpibind"
	"commbench/results"
)

const (
	// trialWords make a message of 256 KiB, which stands out from a launcher's traffic and takes little time.
	trialWords = 32 << 10
	// leastSent is a fifth of those bytes, since a library may spread a message over four rails.
	leastSent = 8 * trialWords / 5
)

// addressInUse has MPI send a message each way, and returns the address of the interface that carried this rank's.
func addressInUse(pair mpibind.Comm) (netip.Addr, error) {
	message := make([]int64, trialWords)
	before := host.This.Counters()
	pair.Barrier()
	for sender := range pair.Size {
		if pair.Rank == sender {
			pair.Send(message, 1-sender, tagSocket)
		} else {
			pair.Receive(message, sender, tagSocket)
		}
	}
	pair.Barrier()
	own := results.Host{Name: host.Name(), Ports: host.This.Ports()}
	return busiestAddress(&own, host.This.Counters().Since(before))
}

// busiestAddress returns the address of the port that sent the most. An RDMA port has that of its interface.
func busiestAddress(own *results.Host, counters results.Counters) (netip.Addr, error) {
	var busiest netip.Addr
	most := int64(leastSent)
	for _, port := range own.Ports {
		sent := counters[port.Name+"/"+results.TxBytes]
		if port.RDMA {
			port = own.Port(port.Interface)
		}
		if sent > most && port.Address.IsValid() && port.Name != results.Loopback {
			busiest, most = port.Address.Addr(), sent
		}
	}
	if !busiest.IsValid() {
		return busiest, fmt.Errorf("raw TCP needs an IPv4 address on the port that MPI uses, and %s has none", own.Name)
	}
	return busiest, nil
}
