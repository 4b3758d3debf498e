package rank

import (
	"time"

	"commbench/harness/plan"
	"commbench/harness/rank/relay"
)

// backgroundBatch is about how long a background task runs before it looks whether the step has ended.
const backgroundBatch = 10 * time.Millisecond

// runInBackground repeats a task until all the ranks that are not in the background have ended the step.
func (r *rank) runInBackground(step *plan.Step, task plan.Task, mine *outcome) error {
	bench, err := r.runner.Open(r.kernelTask(task))
	if err != nil {
		return err
	}
	defer bench.Close()
	// run returns how many repetitions would have taken backgroundBatch.
	run := func(reps int64) int64 {
		began := time.Now()
		batch := bench.Run(&r.team.epoch, 0, int(reps))
		if batch.Wrong != nil && mine.Fault == nil {
			mine.Fault = r.team.corruption(task, batch.Wrong)
		}
		fitting := reps * int64(backgroundBatch) / int64(max(1, time.Since(began)))
		return max(1, min(fitting, int64(bench.Capacity())))
	}
	reps := run(1) // which connects the ranks, before anything is timed
	r.startTogether(step)

	stepEnded := r.world.StartBarrier()
	for {
		reps = relay.Announce(r.team.comm, reps)[0]
		if reps == 0 {
			break
		}
		reps = run(reps)
		r.collectGarbage()
		if r.team.isFirst() && stepEnded.Test() {
			reps = 0
		}
	}
	if !r.team.isFirst() {
		stepEnded.WaitQuietly()
	}
	return nil
}
