package tune

const (
	// UsualSizes are further apart where only the number of messages matters, and not their bytes.
	UsualSizes = "8..2K*4,4K..1M"
	// eagerLimits span the limits that transports have, from shared memory's to those of fast networks.
	// eagerSizes have a size on each side of every one of them.
	eagerLimits = "1K..256K*4"
	eagerSizes  = "512..512K"

	// A profile's sizes are tuned until they have coveredShare of its time in collectives.
	// Beyond that, only one with leastShare of the time is worth its launches.
	coveredShare = 0.9
	leastShare   = 0.05
	// callBytes take about as long as an empty message, on most networks. They weigh a call that was not timed.
	callBytes = 8 << 10
)

// moreLaunchesFactor is how many times the launches are advised where a gain is in doubt. It halves the interval.
const moreLaunchesFactor = 4
