package sweep

import (
	"time"

	"commbench/harness/plan"
)

// Teams.
const (
	// fewestRanks is the smallest team that communicates.
	fewestRanks = 2
	// mostLocalRanks bounds the ranks that a collective starts by default, so that a first try is quick on any host.
	mostLocalRanks = 16
)

// Sampling.
const (
	// defaultBudget is the time for one point. It gives small sizes many samples, and keeps a sweep to seconds.
	defaultBudget = 5 * time.Millisecond
	// mostSamples ends a point before its budget does. The passes then differ by far more than the median of each
	// is in doubt, so more samples would not narrow the interval.
	mostSamples = 600
	// windowBytes is enough to fill any link, so a stream of large messages keeps no more in flight.
	windowBytes = 8 << 20
	// passes is how often a sweep visits each size. A machine drifts from one millisecond to the next, so a size
	// that was sampled in one short window would differ from its neighbours for no reason of its own.
	passes = plan.Floor
	// mostGrowth is how many times longer than a smaller size's a repetition is expected to take, at most.
	// A small size's time is mostly latency, which does not grow with the size.
	mostGrowth = 16
	// A size needs no warm-up of its own right after one that took selfWarmingTime, unless it is over
	// selfWarmingGrowth times as large. The link is then up to speed, and a first use costs little of so long a time.
	selfWarmingTime   = 5 * time.Millisecond
	selfWarmingGrowth = 2
	// Up to largestGroup points whose repetitions are quicker than slowestGrouped are visited in one step.
	// That takes a tenth of a second at most, which is all that the progress line or an interrupted run can miss.
	largestGroup   = 32
	slowestGrouped = 2 * time.Millisecond
	// tellingReps in each later pass send enough packets to tell a port's traffic within a host from a launcher's.
	tellingReps = 20
	// longestSoakStep is how much of a soak a crash can lose.
	longestSoakStep = 30 * time.Second
)

// Probes of the idle network.
const (
	// probeBytes is too small to fill any queue.
	probeBytes = 8
	// probeBudget ends a probe on a link that is slow or that stalls often. By then it has shown what it can.
	probeBudget = 1500 * time.Millisecond
)

// The search for steps.
const (
	// mostSearches bounds the gaps of one curve that are searched, and so the time that a noisy curve can cost.
	mostSearches = 5
	// slowestSearched is the longest round trip that is searched. A protocol's handshake is lost in a longer one.
	slowestSearched = 5 * time.Millisecond
	// A handshake takes a few of the curve's quickest round trips, so it is also lost in one that takes
	// handshakeHidden times as long. There, outgrowing a cache often looks like a step, and takes long to rule out.
	// Such a gap is searched only if the bandwidth falls in it to less than one part in collapseDivisor.
	handshakeHidden = 100
	collapseDivisor = 3
	// turnTime is about what each size gets in each turn. It is short, so that drift reaches all the sizes alike.
	turnTime = 50 * time.Microsecond
	// A turn needs fewestTurnReps to have a lower quartile, and gains nothing from more than mostTurnReps.
	fewestTurnReps = 4
	mostTurnReps   = 32
	// A gap is halved after narrowingTurns. Showing a step takes confirmingTurns, since a mistake there is reported.
	narrowingTurns  = 5
	confirmingTurns = 9
)
