package carrier

const (
	// railShare is the least share of the bytes that a port between hosts must have sent.
	// It is low, because several rails may share the work.
	railShare = 0.2
	// localShare is the least share that a port must have sent of the bytes within a host.
	// It is high, because a launcher talks over loopback too.
	localShare = 0.9
	// A launcher or another program is unlikely to send amplePackets or ampleBytes during a measurement.
	amplePackets = 100
	ampleBytes   = 1 << 20
)
