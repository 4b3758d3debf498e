package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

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
		if s.Median != float64(samples[(n-1)/2]+samples[n/2])/2 || s.Low > s.Median || s.High < s.Median || math.IsNaN(s.Low) != (n < 6) || math.IsNaN(s.P99) != (n < 100) {
			t.Fatalf("%+v", s)
		}
	})
}

func TestIntervalAllowsForCorrelation(t *testing.T) {
	random, covered := rand.New(rand.NewPCG(1, 1)), 0
	for trial := range 400 {
		p, drift := &results.Measurement{}, random.NormFloat64()
		for range 6 {
			var pass results.Distribution
			for range 300 + 4*trial {
				drift = 0.95*drift + math.Sqrt(1-0.95*0.95)*random.NormFloat64()
				pass.Add(int64(100000 + 10000*drift))
			}
			p.AddSamples(results.SeriesTime, pass.Samples...)
			p.AddStretches(results.NewStretch(time.Time{}, time.Time{}, &pass))
		}
		if s := SummarisePoint(p); s.Low <= 100000 && 100000 <= s.High {
			covered++
		}
	}
	if covered < 360 {
		t.Errorf("the interval held the median in %d of 400", covered)
	}
}

// Each pass meets the machine at another speed, and its own samples hardly differ.
func TestIntervalAllowsForDriftBetweenPasses(t *testing.T) {
	random, covered := rand.New(rand.NewPCG(3, 3)), 0
	for range 400 {
		p := &results.Measurement{}
		for range 6 {
			pass := distribution(slices.Repeat([]int64{int64(100000 + 10000*random.NormFloat64())}, 900)...)
			p.AddSamples(results.SeriesTime, pass.Samples...)
			p.AddStretches(results.NewStretch(time.Time{}, time.Time{}, pass))
		}
		if s := SummarisePoint(p); s.Low <= 100000 && 100000 <= s.High {
			covered++
		}
	}
	if covered < 360 {
		t.Errorf("the interval held the median in %d of 400", covered)
	}
}

func TestStallsWhenAThirdStall(t *testing.T) {
	for _, c := range []struct{ usual, slow, want int64 }{{5e3, 200e6, 30}, {2e6, 25e6, 30}, {1e9, 1.3e9, 0}, {5e3, 500e3, 0}} {
		d := distribution(slices.Repeat([]int64{c.usual, c.slow, c.usual}, 30)...)
		if got := Stalls(d, Summarise(d).Median); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestRatiosKeepTheirErrorRate(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	launches := func(n int) (logs []float64) {
		for range n {
			logs = append(logs, 0.05*random.NormFloat64()+float64(random.IntN(20)/19))
		}
		return logs
	}
	for _, n := range []int{2, 8, 48} {
		for _, estimate := range []func(a, b []float64) Ratio{Paired, Unpaired} {
			wrong := 0
			for range 2000 {
				if low, high := estimate(launches(n), launches(n)).Interval(0.02); low > 1 || high < 1 {
					wrong++
				}
			}
			if wrong > 55 {
				t.Errorf("%d launches: wrong in %d of 2000", n, wrong)
			}
		}
	}
}
