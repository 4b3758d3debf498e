package reach

import (
	"testing"

	"commbench/results"
)

// The tallies are like those of lab hosts with each fault.
func TestSymptoms(t *testing.T) {
	for _, c := range []struct {
		want  Symptom
		tally results.ContactFailure
	}{
		{Silent, results.ContactFailure{Pending: 8}},
		{BlackHole, results.ContactFailure{Passed: 920}},
		{BlackHole, results.ContactFailure{Passed: 920, Pending: 928, Trips: 115, ElapsedNs: 36e8, StalledNs: 35e8}},
		{BlackHole, results.ContactFailure{Passed: 8, Pending: 10000, Trips: 1, ElapsedNs: 36e8, StalledNs: 36e8}},
		{Stalling, results.ContactFailure{Passed: 8, Pending: 8, Trips: 3, ElapsedNs: 36e8, StalledNs: 36e8}},
		{Stalling, results.ContactFailure{Passed: 24, Pending: 32, Trips: 3, ElapsedNs: 36e8, StalledNs: 36e8}},
		{Stalling, results.ContactFailure{
			Passed: 104, Pending: 112, Trips: 13, Stalls: 3, Recoveries: 2, ElapsedNs: 19e8, StalledNs: 9e8,
		}},
		{Crawling, results.ContactFailure{
			Passed: 408, Pending: 416, Trips: 51, Stalls: 2, ElapsedNs: 36e8, StalledNs: 1e8,
		}},
	} {
		if got := symptomOf(c.tally); got != c.want {
			t.Errorf("%+v: got %d, want %d", c.tally, got, c.want)
		}
	}
}

func TestAPairThatWasGivenUpAfterAResendIsNoBlackHole(t *testing.T) {
	failure := results.ContactFailure{Passed: 1304, Pending: 1312, Trips: 163, Stalls: 2, Recoveries: 1}
	failure.ElapsedNs, failure.StalledNs, failure.ResumedNs = 2e9, 116e7, 116e7
	if got := symptomOf(failure); got != Stalling {
		t.Error("just after the resend:", got)
	}
	failure.ElapsedNs, failure.StalledNs, failure.ResumedNs = 5e9, 41e8, 1e8
	if got := symptomOf(failure); got != BlackHole {
		t.Error("after a long silence:", got)
	}
}
