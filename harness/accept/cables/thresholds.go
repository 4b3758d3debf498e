package cables

import "commbench/harness/plan"

// What counts as slow. The reference is the bandwidth of a healthy path of the same length.
const (
	// The reference is referenceQuantile of the paths. One bad cable lies on at most half of them.
	referenceQuantile = 0.75
	// A path is slow below slowShare of the reference, as a host's link is.
	slowShare = 0.88
	// A part is cleared by a path that is not slow, and is also clearingMargin times as fast as the slow one.
	// A host that is close to slowShare would otherwise be cleared by chance, and its cable blamed.
	clearingMargin = 1.07
	// A path counts against the routes only below clearlySlowShare, which noise seldom gives.
	clearlySlowShare = 0.8
	// A healthy path, measured after some retests, may read mostBurstCredit below the reference, since shaped links
	// read high after a pause. If it reads lower still, the whole cluster had a slow spell.
	mostBurstCredit = 0.15
)

// What counts as lossy.
const (
	// A path loses packets if it lost repeatedLosses, or some in each of two measurements. One may be chance.
	repeatedLosses = 3
	// A part is cleared by paths that lost nothing, in round trips that should have lost expectedForClean packets.
	// Chance gives that about once in 1,000 times.
	expectedForClean = 7
	// Each direction of each cable should carry enoughTrips small messages, which shows a loss of 0.1%.
	enoughTrips = expectedForClean * 1000
	// A retest makes enough round trips to lose expectedInRetest packets at the rate that was seen, within bounds.
	expectedInRetest  = 2 * expectedForClean
	fewestRetestTrips = plan.LossTrips
	mostRetestTrips   = 50 * plan.LossTrips
)

// How much evidence is wanted.
const (
	// A cable is named once paths through it have been slow in slowConfirmations retests, each alone.
	// They use other hosts where there are any, so that a wrong route shows.
	slowConfirmations = 3
	// Loss needs fewer, since noise makes none.
	lossConfirmations = 2
	// A host explains its paths once hostConfirmations retests that share no cable have failed.
	hostConfirmations = 2
	// A suspect gets up to retestsPerConfirmation retests for each confirmation, since some may be disturbed.
	retestsPerConfirmation = 3
	// A cable explains a failed first contact if fewestBrokenPairs failed again, and they are brokenShare of the pairs
	// that cross it. A few cut pairs may share a cable by chance, but the other pairs on that cable then get through.
	fewestBrokenPairs = 3
	brokenShare       = 0.5
	// The routes are not the real ones if crowdedShare of the streams were slow though their paths did not meet,
	// and fewestCollided of those were fast alone. collisionSample of them are tried.
	crowdedShare    = 0.2
	fewestCollided  = 8
	collisionSample = 12
)

// The schedule.
const (
	// Each direction of a cable carries streamsPerHop streams, on different routes. With only one, every stream of a
	// small fabric could pass the same leaf, and a fault there would lower the reference.
	streamsPerHop = 2
	// sampledPaths through each cable give enough choice to avoid busy hosts and suspect cables.
	sampledPaths = 32
	// The routes around a fault are tried with checksPerUplink paths for each uplink of its leaf, so that chance
	// hides a bad uplink once in 400 times. That is done for up to mostCheckedLeaves.
	checksPerUplink   = 6
	mostCheckedLeaves = 4
	// One pass measures at most mostAlone streams one after another.
	mostAlone = 24
)
