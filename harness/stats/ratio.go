package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// leastSpread is the least that launches are taken to differ by. A coarse clock can make a few of them agree exactly.
const leastSpread = 0.002

// A Ratio estimates B's time over A's from launches, on a logarithmic scale.
type Ratio struct {
	// Launches is the smaller of the sides' numbers of launches.
	Launches int

	log, stdErr, freedom float64
}

// centre returns a trimmed mean with its squared standard error and degrees of freedom (Tukey and McLaughlin).
// Up to ten values, nothing is trimmed; past that, a fifth of the further ones at each end, for launches have outliers.
func centre(values []float64) (mean, variance, freedom float64) {
	sorted := slices.Sorted(slices.Values(values))
	trim := max(0, len(sorted)-6) / 5
	kept := sorted[trim : len(sorted)-trim]
	mean = stat.Mean(kept, nil)
	for i, value := range sorted {
		sorted[i] = min(max(value, kept[0]), kept[len(kept)-1])
	}
	n, h := float64(len(sorted)), float64(len(kept))
	return mean, max(stat.Variance(sorted, nil), leastSpread*leastSpread) * (n - 1) / (h * (h - 1)), h - 1
}

// Paired compares the logarithms of times from launches that ran side by side.
func Paired(a, b []float64) Ratio {
	differences := make([]float64, min(len(a), len(b)))
	for i := range differences {
		differences[i] = b[i] - a[i]
	}
	mean, variance, freedom := centre(differences)
	return Ratio{len(differences), mean, math.Sqrt(variance), freedom}
}

// Unpaired compares the logarithms of times from separate runs. It takes the smaller side's
// degrees of freedom, because Welch's estimate is too bold for a few launches and a small alpha.
func Unpaired(a, b []float64) Ratio {
	meanA, varianceA, freedomA := centre(a)
	meanB, varianceB, freedomB := centre(b)
	return Ratio{min(len(a), len(b)), meanB - meanA, math.Sqrt(varianceA + varianceB), min(freedomA, freedomB)}
}

// Value is the ratio itself.
func (r Ratio) Value() float64 { return math.Exp(r.log) }

// Interval bounds the ratio, and is wrong with probability alpha. One launch gives NaN.
func (r Ratio) Interval(alpha float64) (low, high float64) {
	if r.Launches < 2 {
		return math.NaN(), math.NaN()
	}
	half := critical(alpha, r.freedom) * r.stdErr
	return math.Exp(r.log - half), math.Exp(r.log + half)
}

// Needed estimates how many launches a side would show the ratio to differ from 1, or to lie within the margin of it.
// One launch shows no spread to estimate that from, and gives 0.
func (r Ratio) Needed(alpha, margin float64) int {
	if r.Launches < 2 {
		return 0
	}
	spread := r.stdErr * math.Sqrt(float64(r.Launches))
	room := max(math.Abs(r.log), math.Log1p(margin)-math.Abs(r.log))
	n := float64(r.Launches + 1)
	for critical(alpha, n-1)*spread/math.Sqrt(n) > room {
		n = math.Ceil(n * 1.1)
	}
	return int(n)
}
