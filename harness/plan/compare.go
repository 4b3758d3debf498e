package plan

import (
	"iter"
	"math/rand/v2"
	"slices"

	"commbench/harness/analysis/contrast"
	"commbench/results"
)

// Looks are the launches a side after which a comparison may stop. They are fixed beforehand, and share its error rate.
var (
	Looks            = []int{8, 20, 48}
	ApplicationLooks = []int{5, 10, 20}
)

// Compare launches every side once a round, in random order, until the run's header says that it may stop.
// Nil steps time an application.
func Compare(layout Layout, steps func(*results.Run) iter.Seq[Step], random *rand.Rand) Plan {
	return func(run *results.Run) iter.Seq[Launch] {
		return func(yield func(Launch) bool) {
			rules := *run.Header.Comparison
			for round := 1; round <= slices.Max(rules.Looks); round++ {
				for _, side := range random.Perm(len(rules.Sides)) {
					launch := Launch{Side: side, Layout: layout, Application: steps == nil}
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
