package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// MinForInterval is the fewest samples whose order statistics give a 95% interval for the median.
	MinForInterval = 6
	// intervalAlpha is the chance that an interval misses the true median, and normalCritical is the value that
	// a normal distribution exceeds, either way, with that chance.
	intervalAlpha  = 0.05
	normalCritical = 1.96

	// blocks is how many consecutive parts a series is cut into, to see its drift.
	// More parts would be so short that neighbouring ones are alike.
	blocks = 10
	// fewestForBlocks gives each block three samples, so that its median ignores one outlier.
	fewestForBlocks = 3 * blocks
	// fewestStretches is the fewest that can differ from each other.
	fewestStretches = 2
)

// intervalRanks returns which of n sorted samples bound their median, counting from 1.
// The number of samples below the median is binomial. This is the normal approximation to that, rounded outwards.
func intervalRanks(n float64) (low, high float64) {
	middle := (n + 1) / 2
	deviation := math.Sqrt(n) / 2
	low = max(1, math.Floor(middle-normalCritical*deviation))
	return low, n + 1 - low
}

// widenForDrift makes the interval at least as wide as Student's interval over the medians of a series' blocks.
// Neighbouring samples are alike, but the medians of passes, or of long parts of a run, are nearly independent.
func (s *Summary) widenForDrift(series []float64) {
	medians := Parts(series, blocks, Median)
	n := float64(len(medians))
	standardError := stat.StdErr(stat.StdDev(medians, nil), n)
	halfWidth := studentCritical(intervalAlpha, n-1) * standardError
	s.Low = max(s.Min, min(s.Low, s.Median-halfWidth))
	s.High = min(s.Max, max(s.High, s.Median+halfWidth))
}

// studentCritical is the value that Student's t exceeds, either way, with probability alpha.
func studentCritical(alpha, degreesOfFreedom float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: degreesOfFreedom}.Quantile(1 - alpha/2)
}
