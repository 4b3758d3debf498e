package ports

const (
	// A port has carried MPI's traffic from leastCarried bytes on: half of the shortest stream that a host is in.
	leastCarried = 128 << 10
	// A port counts as used from usedPortPercent of the busiest port's bytes on. That is low, because a host with
	// several rails may have used TCP with one partner, and because partners differ in how much they stream.
	usedPortPercent = 10
	// The ports must have counted countedShare of what a host streamed. Less is other programs' traffic.
	countedShare = 0.5
	// TCP carried a port's traffic if its segments were over tcpShare of the port's packets.
	tcpShare = 0.5
	// Soft-RoCE carried some of its interface's traffic if it sent over softRoCEShare of the packets.
	softRoCEShare = 0.1

	// pcieEfficiency is the share of a PCIe link that is left for data, after the coding of its bits and the headers
	// of packets of 256 bytes. Up to slowCodingGTPerS the coding takes a further fifth.
	pcieEfficiency   = 0.89
	slowCodingGTPerS = 5
	slowCoding       = 0.8
)
