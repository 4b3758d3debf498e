package plan

import (
	"testing"
	"time"

	"pgregory.net/rapid"
)

// sample returns how many repetitions are taken if each takes that long.
func sample(sampling Sampling, each time.Duration) (taken int64) {
	for {
		batch := sampling.Next(Progress{Taken: taken, Made: taken, Spent: time.Duration(taken) * each, Each: each})
		if batch == 0 {
			return taken
		}
		taken += batch
	}
}

func TestSamplingEnds(t *testing.T) {
	const budget = 5 * time.Millisecond
	rapid.Check(t, func(t *rapid.T) {
		each := time.Duration(rapid.Int64Range(100, 2e9).Draw(t, "each"))
		reps := rapid.Int64Range(1, 5000).Draw(t, "reps")
		if taken := sample(Exactly(reps), each); taken != reps {
			t.Fatalf("%d repetitions in place of %d", taken, reps)
		}
		taken := sample(Sampling{Floor: Floor, Budget: budget, Enough: Enough}, each)
		overran := taken > Floor && time.Duration(taken-1)*each > (overrun+1)*budget
		if taken < Floor || overran {
			t.Fatalf("%d repetitions", taken)
		}
	})
}

func TestStallsDoNotTakeSamplingFarPastItsBudget(t *testing.T) {
	const (
		quick  = 20 * time.Microsecond
		stall  = 200 * time.Millisecond
		budget = time.Second
	)
	sampling := Sampling{Floor: Floor, Cap: LossTrips, Budget: budget}
	rapid.Check(t, func(t *rapid.T) {
		stallsEvery := rapid.Int64Range(2, 2000).Draw(t, "every")
		p := Progress{Each: quick}
		for batch := sampling.Next(p); batch > 0; batch = sampling.Next(p) {
			p.Taken += batch
			p.Made += batch
			p.Spent = time.Duration(p.Taken)*quick + time.Duration(p.Taken/stallsEvery)*stall
		}
		if p.Spent > 2*budget {
			t.Fatal(p)
		}
	})
}
