package verdict

import "time"

const (
	// listedLinks is how many bad links get a finding each. More would hide the other findings.
	listedLinks = 20

	// The best link must reach portSpeedShare of the speed that the ports report. Protocols take less than the rest.
	portSpeedShare = 0.7
	// ampleRDMAStreams fill any port, since the adapter moves the bytes. Over TCP, each stream's core is the limit.
	ampleRDMAStreams = 8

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

	// A baseline demands baselineBandwidth of its own typical bandwidth, and allows baselineLatency times its
	// typical latency. Two runs on a healthy cluster differ by less.
	baselineBandwidth = 0.9
	baselineLatency   = 1.5
)
