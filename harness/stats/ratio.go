package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// leastSpread is the least that launches are taken to differ by. A coarse clock can make a few agree exactly.
	leastSpread = 0.002
	// Launches have outliers, so a mean drops one value at each end for every valuesPerTrim values past the first
	// untrimmedValues. Up to ten values, it drops nothing, since so few have none to spare.
	untrimmedValues = 6
	valuesPerTrim   = 5
	// fewestLaunches is the fewest that show how launches differ.
	fewestLaunches = 2
	// searchGrowth is the step of the search for the launches that are needed. The answer is only a rough estimate.
	searchGrowth = 1.1
)

// A Ratio estimates B's time over A's from launches, on a logarithmic scale.
type Ratio struct {
	// Launches is the smaller of the sides' numbers of launches.
	Launches int

	log estimate
}

// An estimate is a figure with its uncertainty.
type estimate struct {
	mean float64
	// variance is the square of the mean's standard error.
	variance         float64
	degreesOfFreedom float64
}

// trimmedMean estimates the centre of some values, by the method of Tukey and McLaughlin.
func trimmedMean(values []float64) estimate {
	sorted := slices.Sorted(slices.Values(values))
	trimmed := max(0, len(sorted)-untrimmedValues) / valuesPerTrim
	kept := sorted[trimmed : len(sorted)-trimmed]

	// For the spread, each dropped value counts as the nearest one that was kept.
	lowest, highest := kept[0], kept[len(kept)-1]
	winsorised := make([]float64, len(sorted))
	for i, value := range sorted {
		winsorised[i] = min(max(value, lowest), highest)
	}
	spread := max(stat.Variance(winsorised, nil), leastSpread*leastSpread)

	allCount, keptCount := float64(len(sorted)), float64(len(kept))
	return estimate{
		mean:             stat.Mean(kept, nil),
		variance:         spread * (allCount - 1) / (keptCount * (keptCount - 1)),
		degreesOfFreedom: keptCount - 1,
	}
}

// Paired compares the logarithms of times from launches that ran side by side.
func Paired(a, b []float64) Ratio {
	differences := make([]float64, min(len(a), len(b)))
	for i := range differences {
		differences[i] = b[i] - a[i]
	}
	return Ratio{Launches: len(differences), log: trimmedMean(differences)}
}

// Unpaired compares the logarithms of times from separate runs. It takes the smaller side's degrees of freedom,
// because Welch's estimate gives too narrow an interval for a few launches and a small alpha.
func Unpaired(a, b []float64) Ratio {
	ofA, ofB := trimmedMean(a), trimmedMean(b)
	difference := estimate{
		mean:             ofB.mean - ofA.mean,
		variance:         ofA.variance + ofB.variance,
		degreesOfFreedom: min(ofA.degreesOfFreedom, ofB.degreesOfFreedom),
	}
	return Ratio{Launches: min(len(a), len(b)), log: difference}
}

// Value is the ratio itself.
func (r Ratio) Value() float64 { return math.Exp(r.log.mean) }

// Interval bounds the ratio, and is wrong with probability alpha. One launch gives NaN.
func (r Ratio) Interval(alpha float64) (low, high float64) {
	if r.Launches < fewestLaunches {
		return math.NaN(), math.NaN()
	}
	halfWidth := studentCritical(alpha, r.log.degreesOfFreedom) * math.Sqrt(r.log.variance)
	return math.Exp(r.log.mean - halfWidth), math.Exp(r.log.mean + halfWidth)
}

// Needed estimates how many launches a side would show the ratio to differ from 1, or to lie within the margin of it.
// One launch shows no spread to estimate that from, and gives 0.
func (r Ratio) Needed(alpha, margin float64) int {
	if r.Launches < fewestLaunches {
		return 0
	}
	spread := math.Sqrt(r.log.variance) * math.Sqrt(float64(r.Launches))
	distanceToOne := math.Abs(r.log.mean)
	distanceToMargin := math.Log1p(margin) - distanceToOne
	isTooWide := func(critical, launches float64) bool {
		return critical*spread/math.Sqrt(launches) > max(distanceToOne, distanceToMargin)
	}

	// Student's value is slow to compute, and is always above the normal one.
	normalCritical := distuv.UnitNormal.Quantile(1 - alpha/2)
	launches := float64(r.Launches + 1)
	for isTooWide(normalCritical, launches) || isTooWide(studentCritical(alpha, launches-1), launches) {
		launches = math.Ceil(launches * searchGrowth)
	}
	return int(launches)
}
