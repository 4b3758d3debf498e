package stats

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"commbench/results"
)

func distribution(samples ...int64) *results.Distribution {
	d := &results.Distribution{}
	d.Add(samples...)
	return d
}

func TestSummaryMatchesTheSamples(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		samples := rapid.SliceOfN(rapid.Int64Range(1, 1e9), 1, 300).Draw(t, "samples")
		s := Summarise(distribution(samples...))
		slices.Sort(samples)
		n := len(samples)

		median := float64(samples[(n-1)/2]+samples[n/2]) / 2
		if s.Median != median || Median(Floats(samples)) != median {
			t.Errorf("the median is not %v: %+v", median, s)
		}
		if s.Low > s.Median || s.High < s.Median {
			t.Errorf("the interval leaves out the median: %+v", s)
		}
		if math.IsNaN(s.Low) != (n < 6) {
			t.Errorf("an interval takes 6 samples: %+v", s)
		}
		if math.IsNaN(s.P99) != (n < 100) {
			t.Errorf("a 99th percentile takes 100 samples: %+v", s)
		}
	})
}

func TestAHistogramWithoutStretchesHasNoInterval(t *testing.T) {
	p := &results.Measurement{}
	p.AddSamples(results.SeriesTime, slices.Repeat([]int64{900, 1100}, results.SampleCap)...)
	if s := SummarisePoint(p); !math.IsNaN(s.Low) || !math.IsNaN(s.High) {
		t.Errorf("%+v", s)
	}
}

func TestStallsWhenAThirdStall(t *testing.T) {
	for _, c := range []struct{ usual, slow, want int64 }{
		{usual: 5e3, slow: 200e6, want: 30},
		{usual: 2e6, slow: 25e6, want: 30},
		{usual: 1e9, slow: 1.3e9, want: 0},
		{usual: 5e3, slow: 500e3, want: 0},
	} {
		d := distribution(slices.Repeat([]int64{c.usual, c.slow, c.usual}, 30)...)
		if got := Stalls(d, Summarise(d).Median); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestMissableFollowsTheRuleOfThree(t *testing.T) {
	if got := Missable(3000); math.Abs(got-0.001) > 1e-5 {
		t.Error(got)
	}
}

func TestUpperRoundsUp(t *testing.T) {
	for q, want := range map[float64]float64{0: 1, 0.5: 3, 0.7: 4, 1: 4} {
		if got := UpperQuantile([]float64{4, 1, 3, 2}, q); got != want {
			t.Errorf("%v: got %v, want %v", q, got, want)
		}
	}
}

func TestPartsHoldTheWholeSeriesInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		series := rapid.SliceOf(rapid.Int()).Draw(t, "series")
		n := rapid.IntRange(1, 12).Draw(t, "parts")
		var seen []int
		lengths := Parts(series, n, func(part []int) float64 {
			seen = append(seen, part...)
			return float64(len(part))
		})
		if !slices.Equal(seen, series) || len(lengths) > n || slices.Contains(lengths, 0) {
			t.Errorf("parts of %v held %v", lengths, seen)
		}
	})
}
