package compare

import (
	"math/rand/v2"
	"slices"
	"testing"

	"commbench/harness/plan"
	"commbench/results"
)

// followPlan compares two sides of an application, and returns the side of each launch.
// outcome says how each launch ends, given its side and how many came before it.
func followPlan(outcome func(side, before int) *results.Launch) []int {
	rules := &results.Comparison{Sides: []string{"a", "b"}, Margin: 0.05, Looks: ApplicationLooks}
	run := &results.Run{Header: results.Header{Comparison: rules}}
	var sides []int
	routine := plan.InTurn(nil, plan.Launch{Application: true})
	for launch := range Plan(routine, rand.New(rand.NewPCG(1, 1)))(run) {
		ended := outcome(launch.Side, len(sides))
		ended.Timing.Side = rules.Sides[launch.Side]
		run.Launches = append(run.Launches, ended)
		sides = append(sides, launch.Side)
	}
	return sides
}

func took(seconds float64) *results.Launch {
	return &results.Launch{Timing: &results.Timing{Seconds: seconds}}
}

func TestAClearComparisonStopsAtTheFirstLook(t *testing.T) {
	sides := followPlan(func(_, _ int) *results.Launch { return took(1) })
	if len(sides) != 2*ApplicationLooks[0] {
		t.Error(sides)
	}
}

func TestANoisyComparisonRunsEveryRoundInRandomOrder(t *testing.T) {
	sides := followPlan(func(side, before int) *results.Launch {
		// The sides take turns at being the slower one.
		round := before / 2
		return took(float64(1 + (round+side)%2))
	})
	if len(sides) != 2*slices.Max(ApplicationLooks) {
		t.Fatal(sides)
	}
	wentFirst := map[int]bool{}
	for round := range slices.Chunk(sides, 2) {
		wentFirst[round[0]] = true
		if round[0] == round[1] {
			t.Errorf("a round launched side %d twice", round[0])
		}
	}
	if len(wentFirst) != 2 {
		t.Error("one side always went first")
	}
}

func TestAFaultEndsAComparison(t *testing.T) {
	sides := followPlan(func(_, before int) *results.Launch {
		launch := took(1)
		if before == 2 {
			launch.Faults = []*results.Fault{{}}
		}
		return launch
	})
	if len(sides) != 3 {
		t.Error(sides)
	}
}
