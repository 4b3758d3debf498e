package rank

import (
	"slices"

	"commbench/harness/plan"
	"commbench/kernels"
)

// timedPerLeadInTurn is how many timed repetitions a turn has for each untimed one before them.
// There are more of those than usual, since the size has just changed.
const timedPerLeadInTurn = 4

// alternate times a task at each of a few sizes in turn.
func (r *rank) alternate(step *plan.Step, mine *outcome) error {
	r.startTogether(step)
	tasks := make([]plan.Task, len(step.Turns.Sizes))
	// The sizes share their buffers, which must be large enough for them all before any is set up.
	for i, bytes := range step.Turns.Sizes {
		tasks[i] = step.Task
		tasks[i].Bytes = bytes
		if err := r.runner.Reserve(r.kernelTask(tasks[i])); err != nil {
			return err
		}
	}
	benches := make([]*kernels.Bench, len(tasks))
	for i, task := range tasks {
		bench, err := r.runner.Open(r.kernelTask(task))
		if err != nil {
			return err
		}
		defer bench.Close()
		benches[i] = bench
	}

	takeTurn := func() (quartiles []float64) {
		for i, bench := range benches {
			lead := min(1+step.Turns.Reps/timedPerLeadInTurn, bench.Capacity()/2)
			reps := min(step.Turns.Reps, bench.Capacity()-lead)
			batch := bench.Run(&r.team.epoch, lead, reps)
			if batch.Wrong != nil {
				mine.Fault = r.team.corruption(tasks[i], batch.Wrong)
			}
			quartiles = append(quartiles, lowerQuartileNs(batch))
		}
		return quartiles
	}
	takeTurn() // to warm up
	for range step.Turns.Count {
		mine.TurnsNs = append(mine.TurnsNs, takeTurn())
	}
	return nil
}

func lowerQuartileNs(batch kernels.Batch) float64 {
	times := make([]int64, len(batch.Entered))
	for i := range times {
		times[i] = batch.Ns(i)
	}
	slices.Sort(times)
	return float64(times[(len(times)-1)/4])
}
