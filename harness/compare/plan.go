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
// since all the looks share one error rate. An application or a whole suite takes longer, so it gets fewer rounds.
var (
	Looks            = []int{8, 20, 48}
	ApplicationLooks = []int{5, 10, 20}
	SuiteLooks       = []int{8, 20}
)

// Plan takes every side through the routine once a round, in random order, until a look finds the comparison decided.
// The run's header has the sides and the looks.
func Plan(routine plan.Routine, random *rand.Rand) plan.Plan {
	return func(run *results.Run) iter.Seq[plan.Launch] {
		in := &interleaving{routine: routine, random: random, run: run}
		return in.launches
	}
}

// An interleaving is the plan of one run.
type interleaving struct {
	routine plan.Routine
	random  *rand.Rand
	run     *results.Run
	// settled has the forms of a suite that an earlier look has decided. They get no more launches,
	// so every verdict is still that of one of the looks.
	settled map[results.Variant]bool
}

func (in *interleaving) launches(yield func(plan.Launch) bool) {
	rules := *in.run.Header.Comparison
	for round := 1; round <= slices.Max(rules.Looks); round++ {
		for _, side := range in.random.Perm(len(rules.Sides)) {
			if !in.routine(plan.Cycle{Run: in.run, Side: side, Settled: in.settled, Yield: yield}) {
				return
			}
		}
		if slices.Contains(rules.Looks, round) && in.look(rules) {
			return
		}
	}
}

// look judges the rounds so far, and reports whether the comparison is decided.
func (in *interleaving) look(rules results.Comparison) bool {
	sides := contrast.Interleaved(in.run)
	forms := in.run.Header.Suite
	if forms == nil {
		return contrast.Decided(contrast.Compare(sides, rules, contrast.Paired), rules)
	}
	rows := contrast.CompareAll(sides, rules, contrast.Paired)
	in.settled = contrast.Settled(rows, rules, forms)
	gateIsDecided := rules.FailIfSlower != nil && contrast.Decided(contrast.Against(rules.Sides[0], rows), rules)
	return gateIsDecided || len(in.settled) == len(forms)
}
