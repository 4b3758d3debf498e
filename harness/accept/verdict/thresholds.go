package verdict

const (
	// listedLinks is how many bad links get a finding each. More would hide the other findings.
	listedLinks = 20

	// The best link must reach portSpeedShare of the speed that the ports report. Protocols take less than the rest.
	portSpeedShare = 0.7
	// ampleRDMAStreams fill any port, since the adapter moves the bytes. Over TCP, each stream's core is the limit.
	ampleRDMAStreams = 8
)
