package balance

// Which ranks are late.
const (
	// lateShare is how much longer than the typical rank a late one computes.
	// Equal work on equal cores differs by less.
	lateShare = 0.15
	// With manyRanks, their scatter shows what equal work looks like. A rank that stands out by so many standard
	// deviations is late, if it also computes leastLateShare longer.
	manyRanks      = 16
	lateDeviations = 8
	leastLateShare = 0.05
	// deviationsPerMAD turns a median absolute deviation into a standard deviation.
	deviationsPerMAD = 1.4826
	// notableShare is the least part of the time that the delay must be. Less is not worth a finding.
	notableShare = 0.03
	// notableSeconds is more than the few time slices that a scheduler may take from any rank.
	notableSeconds = 0.02
	// nearWorstShare is the part of the worst delay that another rank must have too. With less it mostly waits itself.
	nearWorstShare = 0.5
	// A start-up or an ending is always uneven. It is named only if its delay is this share of the run, and this long.
	notableEdgeShare   = 0.05
	notableEdgeSeconds = 0.1
	// idleShare is the part of the typical rank's computation below which a rank is no worker.
	// It may be a master, which could not take on any of the work.
	idleShare = 0.5
)

// Why a rank is late.
const (
	// explainsShare is the part of the delay that a cause must account for.
	explainsShare = 0.5
	// preemptedFactor is how many times as long as the typical rank a rank must be kept from its core, for that to be
	// its own trouble. Where all ranks share cores, which of them is late is chance.
	preemptedFactor = 4
	// A slow processor must account for more of it, since the probe suffers more than most code from a sibling thread.
	probeExplainsShare = 0.75
	// slowProbeShare is how much slower than the others a processor must be. Turbo clocks differ by less.
	slowProbeShare = 0.1
	// The processor's speed says nothing about a rank that sleeps for mostlyAsleepShare of its time outside MPI.
	mostlyAsleepShare = 0.9
)

// Where the steady part begins and ends.
const (
	// loopCalls is the fewest calls that make a site part of a loop.
	loopCalls = 4
	// mainLoopShare is how long a loop must last to be a main one, as a share of the longest loop.
	mainLoopShare = 0.25
	// In a serial stretch, some rank computes for serialBusyShare of the time, and the typical one for serialIdleShare.
	serialBusyShare = 0.75
	serialIdleShare = 0.1
	// leastSteadySlices is the shortest steady part that can be judged. A run with a shorter one is judged as a whole.
	leastSteadySlices = 4
	// firstTurnShare is the most that the first turn of a loop can be of its other turns, since it has loopCalls.
	firstTurnShare = 0.5
)

// Where the others wait.
const (
	// waitShare is the part of the delay that the victims together must wait in a call, for it to be named.
	waitShare = 0.25
	// secondSiteShare is the part of the waiting in the worst call that makes a second one worth naming.
	secondSiteShare = 0.5
)
