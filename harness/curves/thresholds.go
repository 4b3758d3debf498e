package curves

// The shape of a curve.
const (
	// risingBy is the gain in bandwidth over the last doubling of the size past which the true peak lies further on.
	risingBy = 1.25
	// fallenTo is the share of the peak below which the largest size's bandwidth is more than noise below it.
	fallenTo = 0.9
)

// MPI beside its floor.
const (
	// nearFloor is the ratio within which no other library could be much faster on the same path.
	nearFloor = 1.15
	// farAboveFloor is the ratio from which most of the time is the library's own.
	farAboveFloor = 2
)

// The ranks of a collective.
const (
	// orderedArrivals is how many clock errors apart two arrivals must be for their order to be known.
	// Each of the two clocks can be wrong by one.
	orderedArrivals = 2
	// A call is mostly waiting if one rank entered last in over usuallyLast of the repetitions,
	// and the wait was over waitOverCost times the cost. Ranks that merely drift apart reach neither.
	usuallyLast  = 0.8
	waitOverCost = 4
)

// Lost packets and their cause.
const (
	// idleUpToBytes is the largest round trip that counts as an idle network. It fits in one packet.
	idleUpToBytes = 1024
	// fewestIdleResends is how many packets an idle network must resend to be called lossy. One can be chance.
	fewestIdleResends = 2
	// fewestOverflowResends is how many packets must be resent before a full queue is named as the cause.
	fewestOverflowResends = 3
	// smallestQueueBytes is the least that any queue holds, so a smaller burst cannot overflow one.
	smallestQueueBytes = 16 << 10
	// headerBytes is about what the headers of Ethernet, TCP and MPI add to a message.
	headerBytes = 100
	// fewestExpectedLosses is how many packets the idle probes must be expected to lose, at the rate that was seen
	// under load, before clean probes rule a lossy link out. Such a link would pass them only once in 20 times.
	fewestExpectedLosses = 3
	// mostCallsPerSegment is how many calls may share a TCP segment. With fewer segments, TCP was not the carrier.
	mostCallsPerSegment = 2
)

// Ranks and their hosts.
const (
	// sharedCoreStarved is the share of a step that a rank must wait for a processor to show that it shares a core.
	// Two ranks can end on one core without ever having competed for it.
	sharedCoreStarved = 0.1
	// fewestCores is how many cores a machine is taken to have, whatever it reported, since every run has two ranks.
	fewestCores = 2
	// notableStarved is the share of a step spent waiting for a processor that can explain a stall.
	notableStarved = 0.01
	// singleCopyFromBytes is the smallest message that libraries copy straight from one rank to another.
	singleCopyFromBytes = 4 << 10
)

// unlikeBy is the ratio past which two runs of another benchmark are not taken for launches of one set-up.
const unlikeBy = 1.25
