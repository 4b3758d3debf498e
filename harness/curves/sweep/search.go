package sweep

import (
	"slices"

	"commbench/harness/curves/jump"
	"commbench/harness/plan"
	"commbench/results"
)

// A stepSearch looks for the steps of one curve, which has been measured.
type stepSearch struct {
	launch *results.Launch
	// curve has the curve's points in rising order of size, with their times as Expected.
	curve []plan.Step
	do    func(plan.Step) bool
}

// An outcome is how the search of one gap ended.
type outcome int

const (
	// undecided says that the readings disagreed, so that another search may still find a step.
	undecided outcome = iota
	// onlySlope says that the rise is spread over the gap, as where messages outgrow a cache.
	onlySlope
	stepFound
	launchEnded
)

// run searches the most likely gaps, and reports whether the launch goes on.
func (s stepSearch) run() bool {
	for _, candidate := range s.candidates() {
		result := undecided
		for try := 0; try < candidate.Tries() && result == undecided; try++ {
			result = s.bisect(candidate.Gap)
		}
		if result == launchEnded {
			return false
		}
	}
	return true
}

func (s stepSearch) candidates() []jump.Candidate {
	var samples []jump.Sample
	for _, point := range s.curve {
		samples = append(samples, jump.Sample{Bytes: point.Bytes, Ns: float64(point.Expected)})
	}
	isTooSlow := func(c jump.Candidate) bool { return hidesHandshake(c.Gap, samples[0].Ns) }
	candidates := slices.DeleteFunc(jump.Candidates(samples), isTooSlow)
	return candidates[:min(len(candidates), mostSearches)]
}

// hidesHandshake reports whether a gap's messages take too long for a change of protocol to make a step in it.
func hidesHandshake(gap jump.Gap, quickestNs float64) bool {
	if gap.Below.Ns > float64(slowestSearched) {
		return true
	}
	bandwidth := func(s jump.Sample) float64 { return float64(s.Bytes) / s.Ns }
	collapses := bandwidth(gap.Above) < bandwidth(gap.Below)/collapseDivisor
	return gap.Below.Ns > handshakeHidden*quickestNs && !collapses
}

// bisect narrows a gap to one byte and confirms the step there, or finds that there is none.
func (s stepSearch) bisect(gap jump.Gap) outcome {
	for gap.Width() > 1 {
		middle := gap.Below.Bytes + gap.Width()/2
		timed := s.alternate(gap, narrowingTurns, gap.Below.Bytes, middle, gap.Above.Bytes)
		if timed == nil {
			return launchEnded
		}
		half, promising := jump.Narrow(timed)
		if !promising && jump.KeptItsRise(gap, timed) {
			return onlySlope
		}
		if !promising {
			return undecided
		}
		gap = half
	}
	for range jump.Confirmations {
		timed := s.alternate(gap, confirmingTurns, gap.Below.Bytes, gap.Above.Bytes)
		if timed == nil {
			return launchEnded
		}
		if !jump.Shows(timed) {
			return undecided
		}
	}
	return stepFound
}

// alternate times some sizes of a gap in turn. It returns nil if the launch has ended.
func (s stepSearch) alternate(gap jump.Gap, turns int, sizes ...int64) *results.Alternation {
	fitting := int(float64(turnTime) / gap.Above.Ns)
	step := plan.Step{
		Task:  plan.Task{Variant: s.curve[0].Variant, Teams: s.curve[0].Teams, Bytes: gap.Above.Bytes},
		Turns: &plan.Turns{Sizes: sizes, Count: turns, Reps: max(fewestTurnReps, min(mostTurnReps, fitting))},
	}
	if !s.do(step) {
		return nil
	}
	return s.launch.Alternations[len(s.launch.Alternations)-1]
}
