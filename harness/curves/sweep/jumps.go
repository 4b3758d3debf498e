package sweep

import (
	"slices"
	"time"

	"commbench/harness/curves/jump"
	"commbench/harness/plan"
	"commbench/results"
)

const (
	// mostSearches bounds the gaps of one curve that are searched for a step.
	mostSearches = 5
	// slowestSearched is the longest round trip at which that is done. A protocol's handshake is lost in a longer one.
	slowestSearched = 5 * time.Millisecond
	// Each size gets about turnTime in each turn, within these bounds on its repetitions.
	turnTime, fewestTurnReps, mostTurnReps = 100 * time.Microsecond, 4, 100
	// A gap is halved after narrowingTurns, and a step is shown in confirmingTurns.
	narrowingTurns, confirmingTurns = 5, 9
)

// searchSteps looks for the steps of one ping-pong curve, which has been measured.
func searchSteps(launch *results.Launch, curve []plan.Step, do func(plan.Step) bool) bool {
	var sweep []jump.Sample
	for _, step := range curve {
		sweep = append(sweep, jump.Sample{Bytes: step.Bytes, Ns: float64(step.Expected)})
	}
	candidates := slices.DeleteFunc(jump.Candidates(sweep), func(c jump.Candidate) bool {
		return c.Below.Ns > float64(slowestSearched)
	})
	for _, candidate := range candidates[:min(len(candidates), mostSearches)] {
		for range candidate.Tries() {
			found, more := bisect(launch, curve[0], candidate.Gap, do)
			if !more {
				return false
			}
			if found {
				break
			}
		}
	}
	return true
}

// bisect narrows a gap to one byte and confirms the step there, or finds that there is none.
// more says whether the launch goes on.
func bisect(launch *results.Launch, like plan.Step, gap jump.Gap, do func(plan.Step) bool) (found, more bool) {
	alternate := func(turns int, sizes ...int64) *results.Alternation {
		reps := max(fewestTurnReps, min(mostTurnReps, int(float64(turnTime)/gap.Above.Ns)))
		step := plan.Step{
			Task:  plan.Task{Variant: like.Variant, Teams: like.Teams, Bytes: gap.Above.Bytes},
			Turns: &plan.Turns{Sizes: sizes, Count: turns, Reps: reps},
		}
		if !do(step) {
			return nil
		}
		return launch.Alternations[len(launch.Alternations)-1]
	}
	for gap.Above.Bytes-gap.Below.Bytes > 1 {
		middle := (gap.Below.Bytes + gap.Above.Bytes) / 2
		thirds := alternate(narrowingTurns, gap.Below.Bytes, middle, gap.Above.Bytes)
		if thirds == nil {
			return false, false
		}
		var promising bool
		if gap, promising = jump.Narrow(thirds); !promising {
			return false, true
		}
	}
	for range jump.Confirmations {
		sides := alternate(confirmingTurns, gap.Below.Bytes, gap.Above.Bytes)
		if sides == nil || !jump.Shows(sides) {
			return false, sides != nil
		}
	}
	return true, true
}
