package plan

import (
	"math/bits"
	"slices"
	"time"

	"commbench/harness/stats"
	"commbench/kernels/catalog"
	"commbench/results"
)

const (
	// LossTrips round trips find a loss of 0.1% all but once in 20,000 times.
	LossTrips = 10000
	// latencyBytes is the size of a ping-pong that measures latency alone.
	latencyBytes = 8
	// A calibration is short even on a slow link, and long enough to show a fast one's rate roughly.
	// It also outlasts the 10 ms or so for which the kernel keeps a reading of an RDMA port's counters.
	calibrationBytes  = 64 << 10
	calibrationWindow = 2
	calibrationBudget = 30 * time.Millisecond
)

// PingPongRound measures the latency of many pairs at once.
func PingPongRound(teams [][]int, purpose results.Purpose, sampling Sampling) Step {
	task := Task{Variant: catalog.PingPong.Variant(), Bytes: latencyBytes, Teams: teams}
	return Step{Task: task, Purpose: purpose, Round: true, Sampling: sampling}
}

// StreamRound measures the bandwidth of many teams at once, from each one's first half to its second.
func StreamRound(teams [][]int, purpose results.Purpose, bytes int64, window int, sampling Sampling) Step {
	task := Task{Variant: catalog.Bandwidth.Variant(), Bytes: bytes, Window: window, Teams: teams}
	return Step{Task: task, Purpose: purpose, Round: true, Sampling: sampling}
}

// Calibration is a short stream that shows roughly how fast the links are, and which ports carry the bytes.
func Calibration(teams [][]int) Step {
	sampling := Sampling{Floor: 1, Budget: calibrationBudget}
	return StreamRound(teams, results.PurposeCalibrate, calibrationBytes, calibrationWindow, sampling)
}

// MedianRate is the median over a round's teams of each one's best rate, in MB/s.
func MedianRate(round *results.Measurement) float64 {
	rates := make([]float64, len(round.Src))
	for i := range rates {
		rates[i] = round.MBPerS(i, round.MinUs[i])
	}
	return stats.UpperQuantile(rates, 0.5)
}

// Reversed swaps the halves of each team.
func Reversed(teams [][]int) (swapped [][]int) {
	for _, team := range teams {
		half := len(team) / 2
		swapped = append(swapped, slices.Concat(team[half:], team[:half]))
	}
	return swapped
}

// PowerOfTwo returns the power of two that is nearest to n by ratio, within bounds.
func PowerOfTwo(n, least, most int64) int64 {
	// The next power above n divided by the root of two is the nearest to n.
	overRootOfTwo := n * 7 / 10
	nearest := int64(1) << bits.Len64(uint64(overRootOfTwo))
	return max(least, min(most, nearest))
}
