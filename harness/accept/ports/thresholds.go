package ports

import "time"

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

	// A link may damage one bit in 10^12, by the specifications of both InfiniBand and Ethernet.
	allowedBitErrorRate = 1e-12
	// A port fails if a link with that rate would count as many errors less often than errorChance.
	// It must count fewestErrors, since one error is no rate.
	errorChance  = 0.001
	fewestErrors = 2
	// A port that has no speed of its own is allowed the errors of one of unknownPortMbit.
	unknownPortMbit = 10_000
	// The counters were watched for at least shortestWatch, which the records' times may not show.
	shortestWatch = time.Second

	// pcieEfficiency is the share of a PCIe link that is left for data, after the coding of its bits and the headers
	// of packets of 256 bytes. Up to slowCodingGTPerS the coding takes a further fifth.
	pcieEfficiency   = 0.89
	slowCodingGTPerS = 5
	slowCoding       = 0.8
)
