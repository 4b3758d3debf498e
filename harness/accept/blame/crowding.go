package blame

import (
	"commbench/harness/accept/survey"
	"commbench/harness/stats"
)

// The streams of one round may share cables, through static routes or through too few uplinks. That is no fault, but it
// can make most links look slow, and so hide a slow host. Edges that were then measured alone show what a link carries.

// relievedScores lists what the edges made alone that had been slow beside other pairs.
// It also counts the edges that were no quicker alone.
func relievedScores(s *survey.Survey) (relieved []float64, unchanged int) {
	for _, e := range s.Bandwidths.MeasuredAlone() {
		switch cell := s.Bandwidths.At(e); {
		case cell.Beside == 0:
		case cell.Beside < slowBandwidth*cell.Score:
			relieved = append(relieved, float64(cell.Score))
		default:
			unchanged++
		}
	}
	return relieved, unchanged
}

// uncrowdedBandwidth returns what a link carries alone if the streams of the survey shared cables, or else 0.
func uncrowdedBandwidth(s *survey.Survey) float64 {
	relieved, _ := relievedScores(s)
	if len(relieved) < crowdingControls || s.WasStarved() {
		return 0
	}
	return stats.Median(relieved)
}

// WantsCrowdingControl reports whether an ordinary edge should be measured alone, given its bandwidth and the best of
// any edge. That is so until enough edges have been quicker alone, or enough have not.
func WantsCrowdingControl(s *survey.Survey, mbPerS, bestMBPerS float64) bool {
	relieved, unchanged := relievedScores(s)
	isKnown := len(relieved) >= crowdingControls || unchanged > crowdingControls
	return mbPerS < slowBandwidth*bestMBPerS && !isKnown && !s.WasStarved()
}
