package watch

import "time"

// What counts as bad.
const (
	// A bandwidth is low below SlowShare of its usual one, as in the survey.
	SlowShare = 0.88
	// One below DipShare is mentioned even if no retest confirms it. A passing disturbance takes less from it.
	DipShare = 0.5
	// Latency jumps between levels on a healthy host, so only a score below lateShare counts: 4 times the latency.
	lateShare = 0.25
	// A pass is summed up by levelQuantile of its pairs, and the reference is referenceQuantile of the latest
	// keptLevels passes. Both are high, since pairs that share a cable are slow for no fault.
	levelQuantile     = 0.7
	referenceQuantile = 0.75
	keptLevels        = 64
	// A step is silent if it takes silenceFactor times as long as is usual, and at least shortestSilence.
	// That is longer than a few of TCP's timeouts in a row.
	silenceFactor   = 4
	shortestSilence = 4 * time.Second
	// A silence is put down to its pairs if they have up to mostSilentHosts. More point to something that all share.
	mostSilentHosts = 8
)

// How a spell is confirmed, and how it ends.
const (
	// A pass looks into its mostSuspects worst pairs. The others wait for the next pass.
	mostSuspects = 3
	// A symptom must follow a host to confirmingPartners others, where there are that many.
	confirmingPartners = 2
	// That takes confirmingSteps in all: the pair alone, a partner of its healthy end, and those of its bad end.
	confirmingSteps = 2 + confirmingPartners
	// A spell is over after cleanPasses without its symptom. Loss needs more, since a pass may miss a low rate.
	cleanPasses     = 2
	cleanLossPasses = 8
	// A host is unfit to stay once it has lost packets for unfitAfter, or has been under unfitShare of its bandwidth.
	// It would slow down the watch on all the others.
	unfitAfter = time.Minute
	unfitShare = 0.25
	// Stray losses, and dips, are put down to a host that had strayShare of them, once there are fewestStrays.
	strayShare   = 0.9
	fewestStrays = 10
)

// What is kept.
const (
	// A host's first keptApart spells of one symptom each have a record. Later ones are joined to the last.
	keptApart = 8
	// mostSubjects bounds the hosts and links that have spells.
	mostSubjects = 4096
	// A summary covers shortestSummary, or one part in summaryDivisor of the time so far. So 12 hours make about 600,
	// and a run that is stopped loses 1% of its time at most.
	shortestSummary = 2 * time.Second
	summaryDivisor  = 100
	// The watch is short if it ended before shortestShare of the duration.
	shortestShare = 0.98
)
