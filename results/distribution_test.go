package results

import (
	"math"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"
)

// drawDistribution merges parts of random sizes, and returns all the samples too, in the order in which they came.
func drawDistribution(t *rapid.T) (d Distribution, samples []int64) {
	for _, ns := range rapid.SliceOfN(rapid.Int64Range(1, 1e10), 1, 12).Draw(t, "times") {
		repeats := rapid.IntRange(1, SampleCap+100).Draw(t, "repeats")
		more := slices.Repeat([]int64{ns}, repeats)
		var part Distribution
		part.Add(more...)
		d.Merge(&part)
		samples = append(samples, more...)
	}
	return d, samples
}

func TestADistributionsTotalsAreExactAndItsSizeIsBounded(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d, samples := drawDistribution(t)
		var sum int64
		for _, ns := range samples {
			sum += ns
		}
		got := []int64{d.Count, d.Sum, d.Min, d.Max}
		want := []int64{int64(len(samples)), sum, slices.Min(samples), slices.Max(samples)}
		if !slices.Equal(got, want) || !d.Consistent() {
			t.Fatalf("count, sum, min and max are %v, and should be %v", got, want)
		}
		if len(samples) > SampleCap {
			samples = nil
		}
		if !slices.Equal(d.Samples, samples) {
			t.Fatalf("%d samples are kept, and not the %d that came", len(d.Samples), len(samples))
		}
	})
}

func TestEveryQuantileOfADistributionIsWithinHalfABucket(t *testing.T) {
	const halfBucket = 0.00101
	rapid.Check(t, func(t *rapid.T) {
		d, samples := drawDistribution(t)
		slices.Sort(samples)
		position := rapid.IntRange(0, len(samples)-1).Draw(t, "position")
		want := float64(samples[position])

		ns, counts := d.Weighted()
		got := stat.Quantile((float64(position)+0.5)/float64(len(samples)), stat.Empirical, ns, counts)
		exact := len(samples) <= SampleCap
		if math.Abs(got/want-1) > halfBucket || exact && got != want {
			t.Fatalf("sample %d of %d reads as %v, and was %v", position, len(samples), got, want)
		}
	})
}

const soakTime = 12 * time.Hour

// soak returns a point of many short steps, whose times are under 100 ns until slowFrom and over it from then on.
func soak(slowFrom time.Duration) *Measurement {
	const step = 30 * time.Second
	quick := Distribution{Count: 1000, Histogram: map[int]int64{bucketOf(50): 1000}, Min: 1, Max: 1e6}
	slow := Distribution{Count: 500, Histogram: map[int]int64{bucketOf(400): 500}, Min: 1, Max: 1e6}
	point := &Measurement{}
	for at := time.Duration(0); at < soakTime; at += step {
		times := &quick
		if at >= slowFrom {
			times = &slow
		}
		point.AddStretches(NewStretch(point.Began.Add(at), point.Began.Add(at+step), times))
		point.series(SeriesTime).Merge(times)
	}
	return point
}

func TestStretchesKeepTheirTimesAndWeights(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		slowFrom := time.Duration(rapid.IntRange(1, int(soakTime.Minutes())-1).Draw(t, "minute")) * time.Minute
		point := soak(slowFrom)
		if !point.stretchesAgree() || len(point.Stretches) != MaxStretches {
			t.Fatal(len(point.Stretches))
		}
		for _, s := range point.Stretches {
			from, to := s.From.Sub(point.Began), s.To.Sub(point.Began)
			slow := s.MedianNs() > 100
			misplaced := slow && to <= slowFrom || !slow && from >= slowFrom
			if misplaced || to-from > 2*soakTime/MaxStretches {
				t.Fatalf("%s to %s has a median of %v", from, to, s.MedianNs())
			}
		}
	})
}
