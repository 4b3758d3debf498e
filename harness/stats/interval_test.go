package stats

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"commbench/results"
)

const (
	confidence = 0.95
	// trueMedianNs is the median of every shape.
	trueMedianNs = 100_000
)

// A shape draws one time.
type shape func(*rand.Rand) float64

var shapes = map[string]shape{
	"normal":      func(r *rand.Rand) float64 { return trueMedianNs * (1 + 0.1*r.NormFloat64()) },
	"uniform":     func(r *rand.Rand) float64 { return trueMedianNs * (0.5 + r.Float64()) },
	"exponential": func(r *rand.Rand) float64 { return trueMedianNs * (1 + 0.1*(r.ExpFloat64()-math.Ln2)) },
	"log-normal":  func(r *rand.Rand) float64 { return trueMedianNs * math.Exp(r.NormFloat64()) },
}

func (s shape) samples(random *rand.Rand, n int) []int64 {
	samples := make([]int64, n)
	for i := range samples {
		samples[i] = int64(math.Round(s(random)))
	}
	return samples
}

// addPass records samples as one pass of a sweep does.
func addPass(p *results.Measurement, samples []int64) {
	p.AddSamples(results.SeriesTime, samples...)
	p.AddStretches(results.NewStretch(time.Time{}, time.Time{}, distribution(samples...)))
}

// checkCoverage fails if the intervals hold the true median less often than 95%, by over three standard errors.
// That is 94.1% in a full test, and 92.9% in a short one.
func checkCoverage(t *testing.T, name string, summarise func(*rand.Rand) Summary) {
	t.Helper()
	trials := 5000
	if testing.Short() {
		trials = 1000
	}
	random := rand.New(rand.NewPCG(1, 1))
	covered := 0
	for range trials {
		if s := summarise(random); s.Low <= trueMedianNs && trueMedianNs <= s.High {
			covered++
		}
	}
	coverage := float64(covered) / float64(trials)
	standardError := math.Sqrt(confidence * (1 - confidence) / float64(trials))
	t.Logf("%s: %.1f%%", name, 100*coverage)
	if coverage < confidence-3*standardError {
		t.Errorf("%s: the interval held the median in only %d of %d trials", name, covered, trials)
	}
}

// For independent samples of any shape, the binomial distribution gives the coverage exactly.
func TestIntervalRanksAreWideEnoughAndHardlyWider(t *testing.T) {
	for n := float64(MinForInterval); n <= results.SampleCap; n++ {
		belowMedian := distuv.Binomial{N: n, P: 0.5}
		coverage := func(lowRank float64) float64 { return 1 - 2*belowMedian.CDF(lowRank-1) }
		low, _ := intervalRanks(n)
		if coverage(low) < confidence {
			t.Errorf("%v samples: the coverage is %v", n, coverage(low))
		}
		if coverage(low+2) >= confidence {
			t.Errorf("%v samples: rank %v would do in place of %v", n, low+2, low)
		}
	}
}

func TestIntervalCoversTheMedianOfIndependentSamples(t *testing.T) {
	for name, shape := range shapes {
		for _, n := range []int{6, 7, 9, 12, 17, 29, 30, 100} {
			checkCoverage(t, fmt.Sprintf("%d %s samples", n, name), func(random *rand.Rand) Summary {
				return Summarise(distribution(shape.samples(random, n)...))
			})
		}
	}
}

// Each sample is much like the one before it, as when the machine's speed wanders.
func TestIntervalAllowsForCorrelation(t *testing.T) {
	type run struct {
		correlation    float64
		samplesPerPass int
	}
	runs := []run{{correlation: 0.5, samplesPerPass: 30}}
	if !testing.Short() {
		runs = append(runs, run{correlation: 0.95, samplesPerPass: 300}, run{correlation: 0.95, samplesPerPass: 700})
	}
	for _, run := range runs {
		checkCoverage(t, fmt.Sprintf("%+v", run), func(random *rand.Rand) Summary {
			level := random.NormFloat64()
			var wandering shape = func(random *rand.Rand) float64 {
				news := math.Sqrt(1-run.correlation*run.correlation) * random.NormFloat64()
				level = run.correlation*level + news
				return trueMedianNs * (1 + 0.1*level)
			}
			p := &results.Measurement{}
			for range 6 {
				addPass(p, wandering.samples(random, run.samplesPerPass))
			}
			return SummarisePoint(p)
		})
	}
}

// Each pass meets the machine at another speed, and its own samples do not differ.
func TestIntervalAllowsForDriftBetweenPasses(t *testing.T) {
	for name, shape := range shapes {
		passCounts := []int{6, 8, 12, 30}
		// Fewer than six passes have no interval that suits every shape. Theirs assumes a bell shape.
		if name == "normal" || name == "log-normal" {
			passCounts = append(passCounts, 2, 3, 4, 5)
		}
		for _, passes := range passCounts {
			checkCoverage(t, fmt.Sprintf("%d %s passes", passes, name), func(random *rand.Rand) Summary {
				p := &results.Measurement{}
				for _, ns := range shape.samples(random, passes) {
					addPass(p, slices.Repeat([]int64{ns}, 10))
				}
				return SummarisePoint(p)
			})
		}
	}
}

// So many steady samples have a median that is known more precisely than a histogram can say.
func TestIntervalAllowsForTheWidthOfABucket(t *testing.T) {
	for median := int64(trueMedianNs); median < trueMedianNs*1.01; median += 37 {
		samples := slices.Repeat([]int64{median - 1, median, median + 1}, results.SampleCap)
		p := &results.Measurement{}
		addPass(p, append(samples, median/2))
		addPass(p, append(samples, median*2))
		s := SummarisePoint(p)
		if s.Low > float64(median) || s.High < float64(median) {
			t.Errorf("the median is %d: %+v", median, s)
		}
	}
}
