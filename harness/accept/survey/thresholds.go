package survey

// ShortestStallUs is the shortest stall that counts against a host. A busy kernel makes shorter ones.
const ShortestStallUs = 10e3

const (
	// longRetestTrips is the length from which a retest for loss is likely to meet a resent packet of other traffic.
	longRetestTrips = 15000
	// So it must lose longRetestLosses, or longRetestLinkLosses if it is all the evidence that there will be.
	longRetestLosses     = 2
	longRetestLinkLosses = 3

	// A measurement whose ranks waited for a processor for over starvedShare of the time
	// may say more about the processors than about the network.
	starvedShare = 0.2
	// Repetitions that lie within steadyJitter of each other were limited by the link, whatever the processors did.
	steadyJitter = 0.05
	// mostJitterSamples give a good median, and bound the memory for a large cluster.
	mostJitterSamples = 1 << 14
	// mostHostsForConcurrent bounds the clusters whose survey helps in the search for a bottleneck.
	// The crowds of a larger one have enough streams.
	mostHostsForConcurrent = 64
	// A direction that has a bandwidth had about checkedPerStream messages checked: the last one of each batch.
	checkedPerStream = 3
)

const (
	// The scatter of healthy streams is known from fewestControlSteps differences between them.
	fewestControlSteps = 7
	// The median difference between two normal readings is medianStep standard deviations.
	medianStep = 0.954
	// From leastScatter on, the trials for mild faults can seldom confirm a host that is 5% slow.
	leastScatter = 0.02
)
