package compare

import (
	"iter"
	"math/rand/v2"
	"slices"

	"commbench/harness/compare/contrast"
	"commbench/harness/plan"
	"commbench/results"
)

// Looks are the launches a side after which a comparison may stop. They are fixed beforehand, and share its error rate.
var (
	Looks            = []int{8, 20, 48}
	ApplicationLooks = []int{5, 10, 20}
)

// Plan launches every side once a round, in random order, until the run's header says that it may stop.
// Nil steps time an application.
func Plan(layout plan.Layout, steps func(*results.Run) iter.Seq[plan.Step], random *rand.Rand) plan.Plan {
	return func(run *results.Run) iter.Seq[plan.Launch] {
		return func(yield func(plan.Launch) bool) {
			rules := *run.Header.Comparison
			for round := 1; round <= slices.Max(rules.Looks); round++ {
				for _, side := range random.Perm(len(rules.Sides)) {
					launch := plan.Launch{Side: side, Layout: layout, Application: steps == nil}
					if steps != nil {
						launch.Steps = steps(run)
					}
					if !yield(launch) || run.Last().Faults != nil {
						return
					}
				}
				if slices.Contains(rules.Looks, round) && contrast.Decided(contrast.Compare(contrast.Interleaved(run), rules, true), rules) {
					return
				}
			}
		}
	}
}
