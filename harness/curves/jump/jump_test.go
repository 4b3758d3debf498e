package jump

import (
	"testing"

	"pgregory.net/rapid"

	"commbench/results"
)

// sweepOf samples a curve at the powers of two.
func sweepOf(ns func(bytes int64) float64) (sweep []Sample) {
	for bytes := int64(1); bytes <= 1<<22; bytes *= 2 {
		sweep = append(sweep, Sample{Bytes: bytes, Ns: ns(bytes)})
	}
	return sweep
}

func TestAStraightLineHasNoCandidate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		latencyNs := rapid.Float64Range(100, 1e5).Draw(t, "latency")
		nsPerByte := rapid.Float64Range(0.01, 100).Draw(t, "time of a byte")
		line := func(bytes int64) float64 { return latencyNs + nsPerByte*float64(bytes) }
		if candidates := Candidates(sweepOf(line)); candidates != nil {
			t.Fatal(candidates)
		}
	})
}

func TestTheClearestOfTwoNeighbouringStepsComesFirst(t *testing.T) {
	candidates := Candidates(sweepOf(func(bytes int64) float64 {
		switch {
		case bytes > 200:
			return 4000
		case bytes > 100:
			return 1300
		}
		return 1000
	}))
	if len(candidates) != 2 || candidates[0].Above.Bytes != 256 || candidates[1].Above.Bytes != 128 {
		t.Fatal(candidates)
	}
	if candidates[0].Tries() != plainTries || candidates[1].Tries() != 1 {
		t.Errorf("%d and %d tries", candidates[0].Tries(), candidates[1].Tries())
	}
}

// alternation has a turn for each of the times of the larger size. The smaller always takes 1,000 ns.
func alternation(below, above int64, aboveNs ...float64) *results.Alternation {
	a := &results.Alternation{Sizes: []int64{below, above}}
	for _, ns := range aboveNs {
		a.TurnsNs = append(a.TurnsNs, []float64{1000, ns})
	}
	return a
}

func TestAStepMustBeShownTwiceToTheByte(t *testing.T) {
	for name, test := range map[string]struct {
		second *results.Alternation
		steps  int
	}{
		"shown again":           {alternation(64, 65, 2000, 2000, 2000), 1},
		"too small a rise":      {alternation(64, 65, 1200, 1200, 1200), 0},
		"too few turns agree":   {alternation(64, 65, 1000, 1000, 2000, 2000, 2000), 0},
		"sizes two bytes apart": {alternation(63, 65, 2000, 2000, 2000), 0},
		"another size":          {alternation(65, 66, 2000, 2000, 2000), 0},
	} {
		first := alternation(64, 65, 2000, 2000, 2000)
		if steps := Confirmed([]*results.Alternation{first, test.second}); len(steps) != test.steps {
			t.Errorf("%s: %v", name, steps)
		}
	}
}
