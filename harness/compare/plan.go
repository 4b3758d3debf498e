package compare

import (
	"iter"
	"math/rand/v2"
	"slices"

	"commbench/harness/compare/contrast"
	"commbench/harness/plan"
	"commbench/results"
)

// A comparison looks at its results after these numbers of rounds, and may then stop. They are fixed beforehand,
// since all the looks share one error rate. An application takes longer to run, so it gets fewer rounds.
var (
	Looks            = []int{8, 20, 48}
	ApplicationLooks = []int{5, 10, 20}
)

// Plan launches every side once a round, in random order, until a look finds the comparison decided.
// The run's header has the sides and the looks. Nil steps time an application.
func Plan(layout plan.Layout, steps func(*results.Run) iter.Seq[plan.Step], random *rand.Rand) plan.Plan {
	return func(run *results.Run) iter.Seq[plan.Launch] {
		return interleaving{layout: layout, steps: steps, random: random, run: run}.launches
	}
}

// An interleaving is the plan of one run.
type interleaving struct {
	layout plan.Layout
	steps  func(*results.Run) iter.Seq[plan.Step]
	random *rand.Rand
	run    *results.Run
}

func (in interleaving) launches(yield func(plan.Launch) bool) {
	rules := *in.run.Header.Comparison
	for round := 1; round <= slices.Max(rules.Looks); round++ {
		for _, side := range in.random.Perm(len(rules.Sides)) {
			if !yield(in.launch(side)) {
				return
			}
			if last := in.run.Last(); last.Faults != nil || last.SkippedAll() {
				return
			}
		}
		if slices.Contains(rules.Looks, round) && in.isDecided(rules) {
			return
		}
	}
}

func (in interleaving) launch(side int) plan.Launch {
	if in.steps == nil {
		return plan.Launch{Side: side, Layout: in.layout, Application: true}
	}
	return plan.Launch{Side: side, Layout: in.layout, Steps: in.steps(in.run)}
}

func (in interleaving) isDecided(rules results.Comparison) bool {
	rows := contrast.Compare(contrast.Interleaved(in.run), rules, contrast.Paired)
	return contrast.Decided(rows, rules)
}
