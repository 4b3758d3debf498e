package stats

import "commbench/results"

// A host's counters cover its other traffic too. These say when its resends may be strays of that traffic.
const (
	// tripsPerStray is the number of round trips in which one resend may well be a stray.
	tripsPerStray = 1000
	// mostStraysAtOnce is two connections to a lost host from each end. TCP goes on resending on those for minutes,
	// even after their job has ended, so a measurement of any length can meet them.
	mostStraysAtOnce = 4
	// timeoutUs is the least that a lost small message waits for its timer. A scheduler's stalls are shorter.
	timeoutUs = 50e3
)

// Resends are what some hosts sent again while they made small round trips.
type Resends struct {
	// All counts them, and OfTCP those of them that TCP made.
	All, OfTCP int64
	Trips      int64
	LongestUs  float64
}

// Add counts one host's.
func (r *Resends) Add(counters results.Counters) {
	r.All += counters.Resent()
	r.OfTCP += counters.ResentByTCP()
}

// AreRareAndQuick reports whether there were few for so many round trips, and no round trip waited for a timer.
func (r Resends) AreRareAndQuick() bool {
	return r.LongestUs < timeoutUs && r.All*tripsPerStray < r.Trips
}

// AreStraysOfTCP reports whether all were TCP's, and other traffic accounts for them.
func (r Resends) AreStraysOfTCP() bool {
	areFewAndQuick := r.LongestUs < timeoutUs && r.All <= mostStraysAtOnce
	return r.All == r.OfTCP && (areFewAndQuick || r.AreRareAndQuick())
}
