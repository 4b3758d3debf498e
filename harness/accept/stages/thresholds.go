package stages

import (
	"time"

	"commbench/harness/plan"
)

// Under a time limit, each part of the run may begin until this share of the limit has passed.
// The survey stops early, since a suspect that is never retested cannot be blamed.
const (
	surveyUntil  = 0.55
	batchesUntil = 0.68
	retestUntil  = 0.8
	dataUntil    = 0.85
	uplinksUntil = 0.85
	loadUntil    = 0.9
)

// A step may take deadlineBudgets times its budget on top of a rank's patience, since its last batch cannot be stopped.
const deadlineBudgets = 2

// Streams.
const (
	// MostStreams bounds the ranks of a host that stream, since first contact grows with the square of the ranks.
	MostStreams = 8
	// A stream's repetition lasts about streamTime, so that a shaper's burst or a late wake-up is small beside it.
	streamTime = 80 * time.Millisecond
	// A stream makes a few repetitions, which is enough to show whether it is steady.
	fewestStreamReps = 2
	mostStreamReps   = 3
	// streamBudget leaves room for them all. A link that needs streamLimit for one makes no more.
	streamBudget = 4 * streamTime
	streamLimit  = 8 * streamTime
	// A stream's messages are large enough to fill a link, and small enough that a window of them fits in memory.
	smallestStreamed = 128 << 10
	largestStreamed  = 1 << 20
	// calibrationPartners let a host show its port even if one partner is bad.
	calibrationPartners = 2
)

// The survey.
const (
	// quickPartners are enough to tell a slow host from a slow link.
	quickPartners = 3
	// A host makes about surveyTrips small round trips with all its partners together, which shows a loss of 0.01%
	// in 99 runs of 100.
	surveyTrips      = plan.LossTrips * 9 / 2
	surveyTripBudget = 6 * time.Second
	// A quick survey makes fewer, and spends less time on them.
	quickTrips      = plan.LossTrips / 2
	quickTripBudget = time.Second
	// The round trips are divided among at most mostTripShares rounds, so that each pair has enough for a latency.
	mostTripShares = 60
	// A round of round trips may pass its budget by tripOverrun, which is time for a few lost packets to be resent.
	tripOverrun = time.Second
)

// Retests.
const (
	// retestPasses bounds how often the diagnosis is asked what it wants next.
	retestPasses = 16
	// One pass measures at most linksPerPass slow links alone, and stallsPerPass stalling pairs, which take longer.
	linksPerPass  = 24
	stallsPerPass = 6
	// lossRoundsPerPass are enough for a suspect's three partners. Where most hosts lose packets, many suspects want
	// the same few partners, and they then wait for the next pass.
	lossRoundsPerPass = 4
	// latencyRetestTrips give a steady median, and latencyRetestBudget bounds their time on a slow link.
	latencyRetestTrips  = 200
	latencyRetestBudget = 30 * time.Millisecond
	// lossRetestBudget has room for the round trips and for a few of TCP's timeouts of 200 ms.
	lossRetestBudget = 1200 * time.Millisecond
	// A retest for a rare loss has up to mostLossTrips, which should lose 7 packets at 0.01%, in longestLossRetest.
	mostLossTrips     = 7 * plan.LossTrips
	longestLossRetest = 3500 * time.Millisecond

	// From largeCluster hosts on, slow links are more likely crowded than broken, and are first retested in batches.
	largeCluster = 16
	// The first pass does that for more than fewSlowLinks. Up to batchedPasses do it for more than manySlowLinks.
	fewSlowLinks  = 2
	manySlowLinks = 48
	batchedPasses = 3
	// More than manyHostRetests are first made in batches too, since one good edge clears a host.
	manyHostRetests = 32
	// The first batches have a link for every hostsPerBatchedLink hosts. Each later pass halves them, down to
	// smallestBatch.
	hostsPerBatchedLink = 8
	smallestBatch       = 2
)

// Streams that share cables.
const (
	// Up to mostCrowdingControls ordinary edges are measured alone. Usually three are enough.
	mostCrowdingControls = 6
	// Over manyPieces sets of hosts with no good pair between them are too many to retest one pair at a time.
	// New pairs are then measured until fewPieces are left.
	manyPieces = 8
	fewPieces  = 3
	// With a pair for every hostsPerJoiningPair hosts, nearly half of the pairs share no cable, even where four hosts
	// share each uplink.
	hostsPerJoiningPair = 16
	// Each pass joins about a third of the pieces, so mostJoiningPasses are enough for the largest cluster.
	// After mostFruitlessPasses in a row that join none, the rest are probably slow hosts.
	mostJoiningPasses   = 40
	mostFruitlessPasses = 3
	// fewestCrowdRounds have every third of the hosts send at once. If any streams were congested,
	// searchingCrowdRounds show whether some hosts stand out. If so, mostCrowdRounds show exactly which they are.
	fewestCrowdRounds    = 4
	searchingCrowdRounds = 12
	mostCrowdRounds      = 24
	// A bottleneck is retested with each of its two sets of peers.
	bottleneckRetests = 2
)

// Severe faults, which would slow down every further step with their host.
const (
	// Loss is severe from one packet in severeLossTrips round trips, and at least fewestSevereLosses packets.
	severeLossTrips    = 300
	fewestSevereLosses = 2
	// One packet will do if it stalled for over longRecoveryUs, as with RDMA: a round has no time for a second.
	longRecoveryUs = 500e3
	// A bandwidth is severely low under severeBandwidthShare of the typical link's.
	severeBandwidthShare = 0.25
	// mostInterruptions bounds how often the survey stops to look at a severe fault.
	mostInterruptions = 4
)

// Checked messages.
const (
	// A host's checked messages are as large as its link carries in checkedTime, within these bounds.
	checkedTime     = 500 * time.Millisecond
	smallestChecked = 64
	largestChecked  = 64 << 10
	// checkedPartners share a host's checked messages, since blaming a host takes two partners.
	checkedPartners = 2
	// Checking takes far longer than streaming, so a checked stream has smaller messages and less time.
	checkedStreamDivisor = 4
	checkedStreamBudget  = streamTime / 2
	// checkedTripBudget is enough for a partner's share of the messages while a round trip takes up to 150 us.
	checkedTripBudget = 400 * time.Millisecond
	// On a slower network, up to mostTopUps rounds of checkedWindowsBudget send the rest in windows.
	// That gives a host enough messages while a round trip takes up to about 200 ms.
	mostTopUps           = 4
	checkedWindowsBudget = plan.FillerTime / 2
	// mostRechecks bounds the rounds that look for the host behind wrong data.
	mostRechecks = 16
)

// Load.
const (
	// A team has up to loadTeam hosts, since an alltoall's traffic grows with their square.
	loadTeam      = 64
	quickLoadTeam = 16
	// loadBudget is the alltoall's time. The lighter patterns get a part of it.
	loadBudget       = 1200 * time.Millisecond
	quickLoadBudget  = 300 * time.Millisecond
	reduceDivisor    = 10
	manyToOneDivisor = 2
	// Under a time limit, the budget is at most one part in loadLimitDivisor, so that all fits after loadUntil.
	loadLimitDivisor = 25
	// The messages that converge on one host fill its link for about loadBurst, which is enough to fill a queue.
	loadBurst    = 30 * time.Millisecond
	smallestLoad = 1 << 10
	largestLoad  = 32 << 10
	// manyToOneWindow keeps every sender busy.
	manyToOneWindow = 2
	// A pattern makes enough repetitions to show a share of stalls. After loadLimit, one repetition will do.
	fewestLoadReps = 3
	mostLoadReps   = 100
	loadLimit      = 2 * time.Second
)
