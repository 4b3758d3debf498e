package blame

// The size of what can be judged.
const (
	// MaxHosts is the most hosts in one acceptance. Time and memory grow with the pairs that are measured.
	MaxHosts = 65536
	// MbitPerStream is how much of a link one rank can be expected to fill.
	MbitPerStream = 25000
)

// How much evidence is wanted.
const (
	// A host is blamed once it has failed with confirmations healthy partners,
	// and a link once it has failed that many times. Noise seldom gives the same answer twice.
	confirmations = 2
	// mostHostRetests and mostLinkRetests bound the time that one suspect can take.
	mostHostRetests = 4
	mostLinkRetests = 3
	// Once clearedForCrowding slow links have proved healthy alone, for each one that was really slow,
	// the remaining ones were probably slow only because other pairs ran beside them.
	clearedForCrowding = 48
	// crowdingControls edges show what a link carries alone. Their median is right even if one has a slow host.
	crowdingControls = 3
	// mostListedRetests are more than any run has time for.
	mostListedRetests = 1 << 17
)

// What counts as slow. The reference is the score of a healthy link.
const (
	// A bandwidth is slow below slowBandwidth of the reference. Healthy links differ by less than that.
	slowBandwidth = 0.88
	// Where streams are unsteady, the margin grows to jitterMargin times their jitter, or scatterMargin times their
	// scatter. But a link below slowestBandwidth of the reference is always slow.
	jitterMargin     = 2
	scatterMargin    = 3
	slowestBandwidth = 0.5
	// Latency varies far more with distance. A score below slowLatency of the reference is 2.2 times its latency.
	slowLatency = 0.45
)

// How the reference is found.
const (
	// A host is represented by these quantiles of its edges. Bandwidth takes a high one, since congestion and
	// bad partners only lower it. Latency takes the median, since the nearest partners are unusually quick.
	hostBandwidthQuantile = 0.85
	hostLatencyQuantile   = 0.5
	// The reference is referenceQuantile of the hosts, which is still a healthy host when nearly half are bad.
	referenceQuantile = 0.7
	// mostSampledEdges of a host, and mostSampledCrossings between two groups, give a quantile well enough.
	// They are quick to sort.
	mostSampledEdges     = 101
	mostSampledCrossings = 23
	// A control counts only if its edge had reached these shares of the reference before, and so is a healthy one.
	healthyBandwidthControl = 0.95
	healthyLatencyControl   = 0.9
	// controlsAtATime healthy edges are measured, since one of them may be disturbed.
	controlsAtATime = 2
	// mostBurstCredit is how far above its rate a shaped link can read, after it has saved credit in a pause.
	mostBurstCredit = 0.15
)

// How groups of hosts are found without a topology.
const (
	// The largest island is the standard for the others only if it has islandLead more hosts than the next one.
	// Islands of nearly equal size are the fabric's design.
	islandLead = 2
	// An island is retested with the comparedIslands largest ones, which tells three switches apart.
	comparedIslands = 3
	// Where no island is the main one, mostRetestedTiers of them are enough to show that the fabric has tiers.
	mostRetestedTiers = 8
	// tierGap is how much longer a path through another switch must take for the latencies to show it.
	tierGap = 1.15
	// The search for that gap sorts up to about mostTierSamples latencies.
	mostTierSamples = 1 << 18
	// The gap is measured across one in tierGapSpan of the latencies, so that a stray one does not close it.
	tierGapSpan = 1000
	// At least one in farEdgesDivisor of the edges must lie beyond the gap. Fewer would be a few slow hosts.
	// In a quick survey, up to a third of the edges lead to another switch.
	farEdgesDivisor = 6
	// Two tiers must have fewestTierHosts each, since one quiet round of a noisy survey would make sets of two.
	fewestTierHosts = 3
	// Tiers are whole switches if mostlyShare of the pairs were measured, or if they have that share of the hosts.
	mostlyShare = 0.85
	// One in edgesPerStray of the edges within a tier may look far, through noise.
	edgesPerStray = 10
)

// How uplinks are judged.
const (
	// An uplink is slow below slowUplink of the others, both in all and for each stream. So a small group is not
	// blamed for having fewer hosts, nor a large one for sharing the same uplink among more.
	slowUplink = 0.8
	// Among fewer than fewestComparableGroups, every stream crosses all the uplinks, so none can stand out.
	fewestComparableGroups = 3
	// A slow uplink is retested with up to UplinkRetests others, since the routes to one of them may collide.
	UplinkRetests = 3
)

// How a shared uplink is found without any groups.
const (
	// FewestHostsForBottleneck fill three switches with two hosts each.
	FewestHostsForBottleneck = 6
	// A stream below congestedShare of the reference, on a link that is otherwise healthy, was slowed by others.
	congestedShare = 0.85
	// The streams through a bottleneck must average under bottleneckShare of the others. Only some of them share it.
	bottleneckShare = 0.93
	// At least fewestCongested of them must be slow, since a few come from noise.
	fewestCongested = 4
	// Other streams may be slow at mostSlowOthers of that rate. More would mean that other uplinks are as narrow.
	mostSlowOthers = 0.2
	// A bottleneck is worth a warning, without any retest, if plainShare of its streams were slow.
	plainShare = 0.5
	// Among equal uplinks that are seldom congested, chance may pick one out. So a bottleneck is retested only if it
	// was congested fewestCongestedRounds times and once more for each host, up to enoughCongestedRounds.
	fewestCongestedRounds = 3
	enoughCongestedRounds = 12
	// It is slow if it then carries under slowBottleneck of what its peers do. Its peers may be from several
	// switches, so from there up to slowUplink it gets only a warning.
	slowBottleneck = 0.6
	// It is compared with two sets of other hosts, if each can have smallestPeerShare of its size.
	smallestPeerShare = 0.7
	// The search starts from about partitionGuesses hosts, and goes over all hosts up to mostPartitionSweeps times.
	// Both bound its time.
	partitionGuesses    = 12
	mostPartitionSweeps = 20
)

// How lost packets are judged.
const (
	// A pair with repeatedLosses shows how long a lost packet stalls a round trip on this fabric.
	repeatedLosses = 3
	// A stall that is over shorterThanLoss times shorter than that was no loss, unless it reached certainLossUs.
	shorterThanLoss = 4
	certainLossUs   = 50e3
	// A pair is clean if it lost nothing in round trips that should have lost expectedForClean packets.
	// Chance gives that less than once in 1,000 times.
	expectedForClean = 7
)

// How stalls are judged where no counter explains them.
const (
	// A host is retested if chance would give one of the hosts so many stalls in under stallSuspectChance of all runs.
	// A retest is cheap, so this is generous.
	stallSuspectChance = 0.3
	// It is blamed if chance would give the stalls of its retests in under stallBlameChance of all runs.
	stallBlameChance = 1e-3
	// Its partners must also stall with each other at under stallControlShare of its rate.
	stallControlShare = 0.25
	// Stalls under countedStallShare of the host's usual one probably have another cause, and are not counted.
	countedStallShare = 0.5
)

// How wrong data is judged.
const (
	// A host is blamed if a fault of all hosts alike would single one out in under corruptionChance of all runs.
	corruptionChance = 0.005
	// A suspect's pair is checked until it has had enoughWrong wrong messages, which is enough for that test.
	enoughWrong = 4
	// A suspect is checked with recheckPartners near hosts, to see whether the wrong data follows it.
	recheckPartners = 3
	// Its partners are checked with each other controlLength times as long, since that must show an absence.
	controlLength = 3
)
