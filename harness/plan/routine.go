package plan

import (
	"iter"

	"commbench/results"
)

// A Routine makes the launches that measure a workload once, and reports whether the run should go on.
// A benchmark's command repeats its routine, and a comparison takes each side through it in every round.
type Routine func(Cycle) (goOn bool)

// A Cycle is one time through a routine.
type Cycle struct {
	Run *results.Run
	// Side is the index of the build or setting that is launched.
	Side int
	// Settled has the forms that a comparison needs no more launches of. A routine may leave them out.
	Settled map[results.Variant]bool
	// Yield hands a launch to the session, as in a Plan.
	Yield func(Launch) bool
}

// Launch has a launch made on the cycle's side. It returns false if the session has stopped.
func (c Cycle) Launch(launch Launch) bool {
	launch.Side = c.Side
	return c.Yield(launch)
}

// InTurn is the routine that makes some launches one after another, until one goes wrong or can measure nothing.
// Each gets the same steps, which are nil for an application.
func InTurn(steps func(*results.Run) iter.Seq[Step], launches ...Launch) Routine {
	return func(c Cycle) bool {
		for _, launch := range launches {
			if steps != nil {
				launch.Steps = steps(c.Run)
			}
			if !c.Launch(launch) {
				return false
			}
			if last := c.Run.Last(); last.Faults != nil || last.SkippedAll() {
				return false
			}
		}
		return true
	}
}

// Times returns the plan that goes through the routine that many times.
func (r Routine) Times(times int) Plan {
	return func(run *results.Run) iter.Seq[Launch] {
		return func(yield func(Launch) bool) {
			for range times {
				if !r(Cycle{Run: run, Yield: yield}) {
					return
				}
			}
		}
	}
}
