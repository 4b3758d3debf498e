package verdict

const (
	// listedLinks is how many bad links get a finding each. More would hide the other findings.
	listedLinks = 20

	// A port has carried MPI's traffic from leastCarried bytes on: half of the shortest stream that a host is in.
	leastCarried = 128 << 10
	// A port counts as used from usedPortPercent of the busiest port's bytes on, as each of several rails is.
	usedPortPercent = 40
	// The ports must have counted countedShare of what a host streamed. Less is other programs' traffic.
	countedShare = 0.5
	// TCP carried a port's traffic if its segments were over tcpShare of the port's packets.
	tcpShare = 0.5
	// The best link must reach portSpeedShare of the speed that the ports report. Protocols take less than the rest.
	portSpeedShare = 0.7

	// A baseline demands baselineBandwidth of its own typical bandwidth, and allows baselineLatency times its
	// typical latency. Two runs on a healthy cluster differ by less.
	baselineBandwidth = 0.9
	baselineLatency   = 1.5
)
