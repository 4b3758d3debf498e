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

	// An interface and an RDMA port have counted the same traffic if the interface's bytes are within these percentages
	// of the port's. They are never equal, since each counts its own headers and they are read at different moments.
	leastSamePercent = 80
	mostSamePercent  = 110
	// leastTCPPercent of an interface's packets must be TCP segments. An interface that also counts the packets
	// of RDMA over Ethernet has far fewer.
	leastTCPPercent = 50
)
