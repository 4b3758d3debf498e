package host

import "commbench/results"

// An interface and an RDMA port have counted the same traffic if the interface's bytes are within these percentages
// of the port's. They are never equal, since each counts its own headers and they are read at different moments.
const (
	leastSamePercent = 80
	mostSamePercent  = 110
)

// leastTCPPercent of an interface's packets must be TCP segments. An interface that also counts the packets
// of RDMA over Ethernet has far fewer.
const leastTCPPercent = 50

// CarriesIP reports whether what an RDMA port sent was an interface's TCP.
// That is so with IPoIB, where the port and the interface count the same bytes.
func CarriesIP(c results.Counters, port string) bool {
	if !results.IsRDMA(port) {
		return false
	}
	portBytes := c[port+"/"+results.TxBytes]
	for key, bytes := range c {
		source, name := results.SplitCounter(key)
		if name != results.TxBytes || results.IsRDMA(source) || source == results.Loopback {
			continue
		}
		isSameTraffic := 100*bytes >= leastSamePercent*portBytes && 100*bytes <= mostSamePercent*portBytes
		isTCP := 100*c[results.Segments] >= leastTCPPercent*c[source+"/"+results.TxPackets]
		if isSameTraffic && isTCP {
			return true
		}
	}
	return false
}
