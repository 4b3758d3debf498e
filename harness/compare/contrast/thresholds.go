package contrast

import "math"

const (
	// Alpha is the chance of any false difference in a whole comparison, over all its rows and looks.
	// It is lower than the usual 5%, because a gate in CI runs many times a day.
	Alpha = 0.02

	// A side's stalls are worth telling once more than one repetition in stallsOneIn stalls at some size.
	// Fewer than that hardly move a median.
	stallsOneIn = 10
)

// RangeTops are the largest sizes of the ranges that are pooled. Latency governs the first range, bandwidth the last,
// and both the middle one. They are fixed, since ranges chosen from the data would find differences in noise.
var RangeTops = []int64{1 << 10, 64 << 10, math.MaxInt64}
