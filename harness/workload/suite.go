package workload

import (
	"iter"
	"slices"

	"commbench/harness/curves/sweep"
	"commbench/harness/launch"
	"commbench/harness/plan"
	"commbench/harness/suite"
	"commbench/kernels/catalog"
	"commbench/results"
)

// The forms of a suite share the messages that are checked one by one, as launches do. Those look for rare damage
// on a path, and all the forms use the same paths. Each form still gets one part in mostSharingChecks of them.
const mostSharingChecks = 8

// Suite takes some sweeps, each of one form, through as few launches as it can.
// The launches have the ranks that a collective would, and a kernel for a pair takes two of them.
func Suite(sweeps []sweep.Plan, placement plan.Placement) (Workload, error) {
	layout, err := unlessPlaced(sweep.LayoutOfAll(placement, localCores()))
	if err != nil {
		return Workload{}, err
	}
	work := Workload{Kind: results.KindCurves}
	var parts []suite.Part
	for _, p := range sweeps {
		p.Placement = placement
		p.Launches *= min(len(sweeps), mostSharingChecks)
		parts = append(parts, partOf(p))
		work.Suite = append(work.Suite, p.Variants[0])
	}
	if launch.Placed() != nil {
		work.Routine, work.Support = suite.InOneLaunch(parts)
	} else {
		work.Routine = suite.Routine(parts, layout)
	}
	return work, nil
}

func partOf(p sweep.Plan) suite.Part {
	form := p.Variants[0]
	kernel := catalog.Of(form)
	if kernel.TimesLaunch() {
		return suite.Part{Variant: form, Steps: startupSteps(form)}
	}
	p.Sizes = kernel.OwnSizes(p.Sizes)
	p.InSuite = true
	if kernel.Teams == catalog.Pairs && p.LeavesOneHostOpen() && launch.Placed() == nil {
		// Its own command would start one pair.
		p.Ranks = []int{2}
	}
	return suite.Part{Variant: form, Steps: p.Steps}
}

// Startup launches each of the placement's numbers of ranks in turn, for a kernel that times its launch.
func Startup(kernel *catalog.Kernel, placement plan.Placement) (Workload, error) {
	steps := startupSteps(kernel.Variant())
	if launch.Placed() != nil {
		return Workload{Kind: results.KindCurves, Routine: plan.InTurn(steps, plan.Launch{})}, nil
	}
	layouts, err := sweep.EachLayout(placement, localCores())
	var launches []plan.Launch
	for _, layout := range layouts {
		launches = append(launches, plan.Launch{Layout: layout})
	}
	return Workload{Kind: results.KindCurves, Routine: plan.InTurn(steps, launches...)}, err
}

// startupSteps has one step, in which all the ranks tell how long they took to start.
func startupSteps(form results.Variant) func(*results.Run) iter.Seq[plan.Step] {
	return func(run *results.Run) iter.Seq[plan.Step] {
		return func(yield func(plan.Step) bool) {
			ranks := slices.Concat(run.Last().Start.RanksByHost()...)
			slices.Sort(ranks)
			yield(plan.Step{Task: plan.Task{Variant: form, Teams: [][]int{ranks}}})
		}
	}
}
