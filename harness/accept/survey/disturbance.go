package survey

import (
	"commbench/harness/stats"
	"commbench/results"
)

// IsDisturbed reports whether a team's stream says more about its processors than about the network.
func IsDisturbed(round *results.Measurement, team int) bool {
	return isStarved(round, team) && jitterOf(round, team) > steadyJitter
}

func isStarved(round *results.Measurement, team int) bool { return round.Starved[team] > starvedShare }

// jitterOf says how far apart a team's repetitions were, as a share of their median.
func jitterOf(round *results.Measurement, team int) float64 {
	return float64((round.MaxUs[team] - round.MinUs[team]) / round.MedianUs[team])
}

// stalledBeyond reports whether a team's longest round trip was a stall, given the time of a usual one.
func stalledBeyond(round *results.Measurement, team int, usualUs float32) bool {
	worstNs := 1e3 * float64(round.MaxUs[team])
	return worstNs > stats.StallThreshold(1e3*float64(usualUs))
}
