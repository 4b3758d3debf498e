package sweep

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"commbench/harness/curves/jump"
	"commbench/harness/plan"
	"commbench/harness/stats"
	"commbench/results"
)

// stepsFound searches a made-up library on a machine whose speed jumps about from one moment to the next.
func stepsFound(random *rand.Rand, ns func(bytes int64) float64) []jump.Gap {
	level := 1.0
	measure := func(bytes int64) float64 {
		if random.IntN(12) == 0 {
			level = 1 + random.Float64()
		}
		return level * ns(bytes) * math.Exp(0.03*random.NormFloat64())
	}
	var curve []plan.Step
	for bytes := int64(1); bytes <= 1<<22; bytes *= 2 {
		var passes []float64
		for range plan.Floor {
			passes = append(passes, measure(bytes))
			level = 1 + 0.2*random.Float64()
		}
		curve = append(curve, plan.Step{
			Task:     plan.Task{Bytes: bytes},
			Expected: time.Duration(stats.Median(passes)),
		})
	}
	launch := &results.Launch{}
	searchSteps(launch, curve, func(step plan.Step) bool {
		a := &results.Alternation{Sizes: step.Turns.Sizes}
		for range step.Turns.Count {
			var turn []float64
			for _, bytes := range a.Sizes {
				turn = append(turn, measure(bytes))
			}
			a.TurnsNs = append(a.TurnsNs, turn)
		}
		launch.Alternations = append(launch.Alternations, a)
		return true
	})
	return jump.Confirmed(launch.Alternations)
}

func TestStepsAreFoundToTheByteAndNeverInvented(t *testing.T) {
	const trials = 300
	random, found := rand.New(rand.NewPCG(1, 1)), 0
	smooth := func(bytes int64) float64 { return 2000 + float64(bytes)/25 }
	for range trials {
		if steps := stepsFound(random, smooth); steps != nil {
			t.Fatal(steps)
		}
		limit := 16 + random.Int64N(20000)
		steps := stepsFound(random, func(bytes int64) float64 {
			if bytes > limit {
				return smooth(bytes) + 3000
			}
			return smooth(bytes)
		})
		if len(steps) > 1 || len(steps) == 1 && steps[0].Below.Bytes != limit {
			t.Fatal(limit, steps)
		}
		found += len(steps)
	}
	if found < trials*19/20 {
		t.Errorf("%d of %d steps were found", found, trials)
	}
}
