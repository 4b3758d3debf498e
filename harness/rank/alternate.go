package rank

import (
	"slices"

	"commbench/harness/plan"
	"commbench/kernels"
)

// alternate times a ping-pong's sizes in turn. Its first turn is a warm-up.
func (r *rank) alternate(step *plan.Step, mine *outcome) error {
	turns, task := step.Turns, r.task(step)
	benches := make([]*kernels.Bench, len(turns.Sizes))
	// The sizes share their buffers, which the first time through makes large enough for them all.
	for range 2 {
		for i, bytes := range turns.Sizes {
			task.Bytes = bytes
			bench, err := r.runner.Prepare(task)
			if err != nil {
				return err
			}
			benches[i] = bench
		}
	}
	for range 1 + turns.Count {
		quartiles := make([]float64, len(benches))
		for i, bench := range benches {
			lead := min(1+turns.Reps/4, bench.Capacity()/2)
			entered, left, wrong := bench.Run(&r.team.epoch, lead, min(turns.Reps, bench.Capacity()-lead))
			if wrong != nil {
				mine.Fault = r.team.corruption(step, turns.Sizes[i], wrong)
			}
			times := make([]float64, len(entered))
			for k := range times {
				times[k] = float64(max(1, left[k]-entered[k]))
			}
			slices.Sort(times)
			quartiles[i] = times[(len(times)-1)/4]
		}
		mine.TurnsNs = append(mine.TurnsNs, quartiles)
	}
	mine.TurnsNs = slices.Delete(mine.TurnsNs, 0, 1)
	return nil
}
