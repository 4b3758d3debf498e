package blame

import (
	"commbench/results"
)

// A Symptom is how a pair's first contact failed.
type Symptom int

// The symptoms.
const (
	// Silent pairs exchanged nothing.
	Silent Symptom = iota
	// BlackHole pairs did well until the messages grew, and then fell silent.
	BlackHole
	// Stalling pairs were quick at times, and at others waited as for a packet to be sent again.
	Stalling
	// Crawling pairs never stopped, but were far too slow for any network.
	Crawling
)

const (
	// A black hole shows after at least this many round trips, which heavy loss would not let through in a row.
	cleanTrips = 8
	// One round trip in this many may stall before a black hole, as on any busy host.
	tripsPerChanceStall = 50
)

func symptomOf(f results.ContactFailure) Symptom {
	grew := f.Pending > f.Passed
	leapt := f.Pending > 2*f.Passed
	switch {
	case f.Passed == 0:
		return Silent
	case f.Trips == 0: // format 1 has no more than the size that passed
		return BlackHole
	case 2*f.StalledNs < f.ElapsedNs && f.Recoveries <= f.Trips/tripsPerChanceStall:
		return Crawling
	case grew && (leapt || f.Trips >= cleanTrips) && f.Stalls <= f.Trips/tripsPerChanceStall:
		return BlackHole
	}
	return Stalling
}

// A Failure sums up failures of first contact.
type Failure struct {
	// Times is in how many launches a pair failed, and Passed the largest message that went both ways.
	Times, Passed int
	// The rest are sums, over the latest failure of each pair.
	Trips, Stalls int
	Bytes, Resent int64
	// ElapsedNs is the longest that one of them was tried for.
	ElapsedNs int64

	symptoms [Crawling + 1]int
}

func newFailure(f results.ContactFailure) Failure {
	sum := Failure{
		Times: 1, Passed: f.Passed, Trips: f.Trips, Stalls: f.Stalls,
		Bytes: f.Bytes, Resent: f.Resent, ElapsedNs: f.ElapsedNs,
	}
	sum.symptoms[symptomOf(f)]++
	return sum
}

// plus adds another pair's failures.
func (f Failure) plus(other Failure) Failure {
	f.Times = max(f.Times, other.Times)
	f.Passed = max(f.Passed, other.Passed)
	f.ElapsedNs = max(f.ElapsedNs, other.ElapsedNs)
	f.Trips += other.Trips
	f.Stalls += other.Stalls
	f.Bytes += other.Bytes
	f.Resent = max(f.Resent, other.Resent) // pairs that share a host count the same packets
	for symptom, pairs := range other.symptoms {
		f.symptoms[symptom] += pairs
	}
	return f
}

// Symptom is the commonest among the pairs that exchanged anything: heavy loss can keep a pair from connecting at all.
func (f Failure) Symptom() Symptom {
	commonest, most := Silent, 0
	for symptom := BlackHole; symptom <= Crawling; symptom++ {
		if f.symptoms[symptom] > most {
			commonest, most = symptom, f.symptoms[symptom]
		}
	}
	return commonest
}

// mild reports whether the pairs stall, but seldom enough for the survey to measure them and find the cause.
func (f Failure) mild() bool {
	const tripsPerStall = 8
	return f.Symptom() == Stalling && f.Trips > tripsPerStall*(f.Stalls+1)
}

// Degraded reports whether the pairs reach each other, but too badly to be measured.
func (f Failure) Degraded() bool { return f.Symptom() == Stalling || f.Symptom() == Crawling }
