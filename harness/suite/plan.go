// Package suite measures many kernels in as few launches as it can, and sums their curves up on one screen.
// Each form of a kernel is swept as its own command would sweep it.
package suite

import (
	"iter"
	"slices"

	"commbench/harness/plan"
	"commbench/kernels/catalog"
	"commbench/results"
)

// A Part measures one form of one kernel, in a launch that it shares with other parts.
type Part struct {
	results.Variant
	Steps func(*results.Run) iter.Seq[plan.Step]
}

func (p Part) support() catalog.Support { return catalog.Of(p.Variant).Support }

// skipped returns a part that only records why this one is not run.
func (p Part) skipped(reason string) Part {
	skip := &results.Skip{Kernel: p.Kernel, Bytes: results.EverySize, Reason: reason}
	p.Steps = func(*results.Run) iter.Seq[plan.Step] { return slices.Values([]plan.Step{{Skip: skip}}) }
	return p
}

// on returns the part for a launch. It is skipped if the library is known to get its data wrong.
func (p Part) on(start *results.Start) Part {
	for _, host := range start.Hosts {
		if defect := catalog.Of(p.Variant).KnownDefect(host.Library); defect != "" {
			return p.skipped(defect)
		}
	}
	return p
}

// bySupport divides parts into those that can share a launch. The largest group comes first.
func bySupport(parts []Part) (groups [][]Part) {
	for _, part := range parts {
		i := slices.IndexFunc(groups, func(group []Part) bool { return group[0].support() == part.support() })
		if i < 0 {
			i = len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], part)
	}
	slices.SortStableFunc(groups, func(a, b []Part) int { return len(b) - len(a) })
	return groups
}

// Routine has a launch for each group of parts that can share one. After a part has crashed, hung or
// delivered wrong data, the rest of its group go on in a new launch, and that side never runs the part again.
func Routine(parts []Part, layout plan.Layout) plan.Routine {
	r := &relauncher{groups: bySupport(parts), layout: layout, givenUp: map[formOnSide]bool{}}
	return r.cycle
}

// InOneLaunch is the routine for ranks that the user's launcher has started, which cannot be launched again.
// It measures the largest group of parts and skips the others. It also returns what the ranks must prepare.
func InOneLaunch(parts []Part) (plan.Routine, catalog.Support) {
	groups := bySupport(parts)
	all := slices.Clone(groups[0])
	for _, part := range slices.Concat(groups[1:]...) {
		all = append(all, part.skipped(needsOwnLaunch))
	}
	support := all[0].support()
	q := &queue{parts: all}
	return plan.InTurn(q.steps, plan.Launch{Support: support}), support
}

// A relauncher is the routine of a suite whose ranks commbench starts.
type relauncher struct {
	groups  [][]Part
	layout  plan.Layout
	givenUp map[formOnSide]bool
}

type formOnSide struct {
	results.Variant
	side int
}

func (r *relauncher) cycle(c plan.Cycle) bool {
	for i, group := range r.groups {
		// If only a later group cannot start, the cause is what that group asks of the library.
		if !r.measureGroup(c, group, i == 0) {
			return false
		}
	}
	return !c.Run.SkippedAll()
}

// measureGroup launches until each part has had its turn, and reports whether the run should go on.
func (r *relauncher) measureGroup(c plan.Cycle, group []Part, mustStart bool) bool {
	for left := r.wanted(c, group); len(left) > 0; left = r.wanted(c, left) {
		q := &queue{parts: left}
		if !c.Launch(plan.Launch{Layout: r.layout, Support: left[0].support(), Steps: q.steps(c.Run)}) {
			return false
		}
		launch := c.Run.Last()
		switch {
		case launch.Faults == nil:
			return true
		case slices.ContainsFunc(launch.Faults, isOfTheCluster):
			return false
		case launch.Start == nil:
			r.giveUp(c, left)
			return !mustStart
		}
		r.giveUp(c, lostTo(launch.Faults[0], left[q.current:]))
		left = left[q.current+1:]
	}
	return true
}

// isOfTheCluster reports whether a fault would end the next launch too, whatever kernel that runs.
func isOfTheCluster(fault *results.Fault) bool {
	return fault.Kind == results.FaultContact || fault.Kind == results.FaultDeadHosts
}

// lostTo returns the parts that a fault in the first of them takes with it.
// A hang costs a whole timeout, so the other forms of a kernel that has hung are not tried.
func lostTo(fault *results.Fault, parts []Part) []Part {
	if fault.Kind != results.FaultHang {
		return parts[:1]
	}
	return slices.DeleteFunc(slices.Clone(parts), func(part Part) bool { return part.Kernel != parts[0].Kernel })
}

func (r *relauncher) giveUp(c plan.Cycle, parts []Part) {
	for _, part := range parts {
		r.givenUp[formOnSide{Variant: part.Variant, side: c.Side}] = true
	}
}

// wanted returns those of some parts that the cycle is to measure.
func (r *relauncher) wanted(c plan.Cycle, parts []Part) []Part {
	return slices.DeleteFunc(slices.Clone(parts), func(part Part) bool {
		return c.Settled[part.Variant] || r.givenUp[formOnSide{Variant: part.Variant, side: c.Side}]
	})
}

// A queue takes one launch through some parts.
type queue struct {
	parts []Part
	// current is the index of the latest part that has begun.
	current int
}

// steps yields the steps of each part in turn, until the launch has a fault.
func (q *queue) steps(run *results.Run) iter.Seq[plan.Step] {
	return func(yield func(plan.Step) bool) {
		for i, part := range q.parts {
			q.current = i
			if !part.on(run.Last().Start).yieldSteps(run, yield) || run.Last().Faults != nil {
				return
			}
		}
	}
}

func (p Part) yieldSteps(run *results.Run, yield func(plan.Step) bool) bool {
	for step := range p.Steps(run) {
		if step.Skip != nil {
			step.Skip.Options = p.Options
		}
		if !yield(step) {
			return false
		}
	}
	return true
}
