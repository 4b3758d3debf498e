package reach

import "commbench/results"

// A Symptom is how a pair's first contact failed.
type Symptom int

// The symptoms.
const (
	// Silent pairs exchanged nothing.
	Silent Symptom = iota
	// BlackHole pairs did well until the messages grew, and then fell silent.
	BlackHole
	// Stalling pairs were quick at times, and at other times waited as if for a packet to be sent again.
	Stalling
	// Crawling pairs never stopped, but were far too slow for any network.
	Crawling
)

func symptomOf(f results.ContactFailure) Symptom {
	switch {
	case f.Passed == 0:
		return Silent
	case f.Trips == 0:
		// A file of format 1 has only the size that passed.
		return BlackHole
	case wasSteadilySlow(f):
		return Crawling
	case stoppedAtLargerMessage(f):
		return BlackHole
	}
	return Stalling
}

func wasSteadilySlow(f results.ContactFailure) bool {
	mostlyMoving := float64(f.StalledNs) < crawlingStalledShare*float64(f.ElapsedNs)
	return mostlyMoving && f.Recoveries <= f.Trips/results.TripsPerChanceStall
}

func stoppedAtLargerMessage(f results.ContactFailure) bool {
	grew := f.Pending > f.Passed
	lossIsUnlikely := f.Pending > suddenGrowth*f.Passed || f.Trips >= cleanTrips
	// A pair that was given up for its earlier stalls has not been silent for long.
	fellSilent := f.ResumedNs <= f.StalledNs-f.ResumedNs
	return grew && lossIsUnlikely && !f.StallsOften() && fellSilent
}

// A Failure sums up failures of first contact.
type Failure struct {
	// Launches is the most launches in which one pair failed.
	Launches int
	// Passed is the largest message that went both ways.
	Passed int
	// Trips, Stalls and Bytes are sums over the latest failure of each pair.
	Trips, Stalls int
	Bytes         int64
	// Resent is the most packets that one host sent again. Pairs that share a host count the same packets.
	Resent int64
	// ElapsedNs is the longest time for which one pair was tried.
	ElapsedNs int64

	// pairsWith counts the pairs that had each symptom.
	pairsWith [Crawling + 1]int
}

func newFailure(f results.ContactFailure) Failure {
	failure := Failure{
		Launches:  1,
		Passed:    f.Passed,
		Trips:     f.Trips,
		Stalls:    f.Stalls,
		Bytes:     f.Bytes,
		Resent:    f.Resent,
		ElapsedNs: f.ElapsedNs,
	}
	failure.pairsWith[symptomOf(f)]++
	return failure
}

// plus adds another pair's failures.
func (f Failure) plus(other Failure) Failure {
	f.Launches = max(f.Launches, other.Launches)
	f.Passed = max(f.Passed, other.Passed)
	f.Resent = max(f.Resent, other.Resent)
	f.ElapsedNs = max(f.ElapsedNs, other.ElapsedNs)
	f.Trips += other.Trips
	f.Stalls += other.Stalls
	f.Bytes += other.Bytes
	for symptom, pairs := range other.pairsWith {
		f.pairsWith[symptom] += pairs
	}
	return f
}

// Symptom returns the commonest symptom among the pairs that exchanged anything.
// Silent pairs are not counted, because heavy loss can keep a pair from connecting at all.
func (f Failure) Symptom() Symptom {
	commonest := Silent
	mostPairs := 0
	for symptom := BlackHole; symptom <= Crawling; symptom++ {
		if f.pairsWith[symptom] > mostPairs {
			commonest = symptom
			mostPairs = f.pairsWith[symptom]
		}
	}
	return commonest
}

// Degraded reports whether the pairs reach each other, but too badly to be measured.
func (f Failure) Degraded() bool { return f.Symptom() == Stalling || f.Symptom() == Crawling }

// isMild reports whether the pairs stall, but seldom enough for the survey to measure them and find the cause.
func (f Failure) isMild() bool {
	return f.Symptom() == Stalling && f.Trips > tripsPerMildStall*(f.Stalls+1)
}
