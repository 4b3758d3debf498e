package survey

import (
	"math"

	"commbench/harness/stats"
	"commbench/results"
)

// addControls takes in a round of the healthy streams that the trials for mild faults are compared with.
// Each is compared with the one before, so that a lasting change of the whole fabric does not count as scatter.
func (s *Survey) addControls(round *results.Measurement) {
	for team, medianUs := range round.MedianUs {
		mbPerS := round.MBPerS(team, medianUs)
		if s.latestControl > 0 {
			s.controlSteps = append(s.controlSteps, math.Abs(math.Log(mbPerS/s.latestControl)))
		}
		s.latestControl = mbPerS
	}
	if scatter := scatterOf(s.controlSteps); scatter != s.Scatter {
		s.Scatter = scatter
		s.Revision++
	}
}

func scatterOf(steps []float64) float64 {
	if len(steps) < fewestControlSteps {
		return 0
	}
	scatter := stats.Median(steps) / medianStep
	if scatter < leastScatter {
		return 0
	}
	return scatter
}
