package plan

import (
	"math/bits"
	"slices"
	"time"

	"commbench/harness/stats"
	"commbench/kernels/catalog"
	"commbench/results"
)

// PowerOfTwo returns the power of two nearest to n, within bounds.
func PowerOfTwo(n, least, most int64) int64 {
	return max(least, min(most, 1<<bits.Len64(uint64(n*7/10))))
}

func PingPongRound(teams [][]int, purpose results.Purpose, sampling Sampling) Step {
	return Step{
		Task:     Task{Variant: catalog.PingPong.Variant(), Bytes: 8, Teams: teams},
		Purpose:  purpose,
		Round:    true,
		Sampling: sampling,
	}
}

func StreamRound(teams [][]int, purpose results.Purpose, bytes int64, window int, sampling Sampling) Step {
	return Step{
		Task:     Task{Variant: catalog.Bandwidth.Variant(), Bytes: bytes, Window: window, Teams: teams},
		Purpose:  purpose,
		Round:    true,
		Sampling: sampling,
	}
}

// Calibration is a short stream that shows roughly how fast the links are, and which ports carry the bytes.
func Calibration(teams [][]int) Step {
	return StreamRound(teams, results.PurposeCalibrate, 64<<10, 2, Sampling{Floor: 1, Budget: 5 * time.Millisecond})
}

func MedianRate(round *results.Measurement) float64 {
	rates := make([]float64, len(round.Src))
	for i := range rates {
		rates[i] = round.MBPerS(i, round.MinUs[i])
	}
	return stats.Upper(rates, 0.5)
}

// Reversed swaps the halves of each team.
func Reversed(teams [][]int) (swapped [][]int) {
	for _, team := range teams {
		swapped = append(swapped, slices.Concat(team[len(team)/2:], team[:len(team)/2]))
	}
	return swapped
}

// LossTrips round trips find a loss of 0.1% all but once in 20,000 times.
const LossTrips = 10000
