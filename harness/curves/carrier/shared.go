package carrier

import "commbench/results"

// CountedTwice reports whether a port only counted bytes that another has a better claim to.
//
// An RDMA port and the interface that shares its cable may both count the same traffic, as with IPoIB and Soft-RoCE.
// The traffic is the interface's if it was TCP, and otherwise the RDMA port's.
func CountedTwice(c results.Counters, port string) bool {
	for key := range c {
		other, name := results.SplitCounter(key)
		if name != results.TxBytes || other == results.Loopback || results.IsRDMA(other) == results.IsRDMA(port) {
			continue
		}
		if results.IsRDMA(port) && isSameTraffic(c, port, other) && isTCP(c, other) {
			return true
		}
		if results.IsRDMA(other) && isSameTraffic(c, other, port) && !isTCP(c, port) {
			return true
		}
	}
	return false
}

func isSameTraffic(c results.Counters, rdmaPort, netdev string) bool {
	portBytes := c[rdmaPort+"/"+results.TxBytes]
	bytes := c[netdev+"/"+results.TxBytes]
	return 100*bytes >= leastSamePercent*portBytes && 100*bytes <= mostSamePercent*portBytes
}

func isTCP(c results.Counters, netdev string) bool {
	return 100*c[results.Segments] >= leastTCPPercent*c[netdev+"/"+results.TxPackets]
}
