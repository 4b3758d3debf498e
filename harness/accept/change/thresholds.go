package change

import "commbench/harness/accept/mild"

const (
	// A bandwidth has degraded below degradedShare of what it was, and fails at FailingShare, unless a gate is given.
	// They are the shares by which a host is held to its peers, for the same reasons.
	degradedShare = mild.NamedShare
	FailingShare  = mild.FailingShare
	// Where streams are unsteady, the margin grows to jitterMargin times their jitter.
	jitterMargin = 1.5
	// A stream below collisionShare of another may have shared a cable, and then says nothing of its hosts.
	collisionShare = 0.85
	// confirmations are the partners, or the retests, that must show a change.
	confirmations = 2

	// A typical link must have typicalBandwidthShare of its earlier bandwidth, and at most latencyFactor times its
	// earlier latency. Two runs on a healthy cluster differ by less.
	typicalBandwidthShare = 0.9
	latencyFactor         = 1.5
	// Between hosts that share a machine, a latency is mostly processor time. It differs by up to
	// sharedLatencyFactor from one run to the next, as the scheduler and the hypervisor place the ranks.
	sharedLatencyFactor = 4
	// A host's latency has risen if it did so by latencyFactor with all of at least fewestLatencyPartners,
	// and by noiseMargin times the usual difference between two runs.
	fewestLatencyPartners = 3
	noiseMargin           = 6

	// mostLinks keeps all the pairs of 512 hosts in a baseline, or a quick run of any cluster.
	mostLinks = 1 << 18
)
