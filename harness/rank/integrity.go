package rank

import (
	"fmt"
	"time"

	"commbench/harness/plan"
	"commbench/kernels"
	"commbench/kernels/catalog"
	"commbench/results"
)

// checkEach sends messages that each have their own pattern, and checks every one. It stops at the first that is wrong.
func (r *rank) checkEach(step *plan.Step, mine *outcome) error {
	task := r.task(step)
	task.CheckEach = true
	bench, err := r.runner.Prepare(task)
	if err != nil {
		return err
	}
	perRepetition, began := int64(bench.Messages()), time.Now()
	for damaged := false; ; r.collectGarbage() {
		var reps int64
		if r.team.comm.Rank == 0 && !damaged {
			messages := int64(1) // whose time sizes the next batch
			if mine.Checked > 0 {
				messages = step.Sampling.Next(plan.Progress{Taken: mine.Checked, Made: mine.Checked, Spent: time.Since(began)})
			}
			reps = min((messages+perRepetition-1)/perRepetition, int64(bench.Capacity()))
		}
		reps = announce(r.team.comm, reps)[0]
		if reps == 0 {
			return nil
		}
		var found int64
		mine.Checked += reps * perRepetition
		if _, _, wrong := bench.Run(&r.team.epoch, 0, int(reps)); wrong != nil {
			mine.Fault, found = r.team.corruption(step, step.Bytes, wrong), 1
			mine.Fault.Checked = mine.Checked
		}
		damaged = r.team.comm.Max([]int64{found})[0] != 0
	}
}

// corruption describes wrong data that this rank received.
func (t *team) corruption(step *plan.Step, bytes int64, wrong *kernels.Mismatch) *results.Fault {
	fault := &results.Fault{
		Kind: results.FaultCorruption, Ranks: t.ranks, Variant: step.Variant, Team: t.ranks, Bytes: bytes,
	}
	receiver, from := t.ranks[t.comm.Rank], "the reduction"
	if wrong.From != catalog.Everyone {
		sender := t.ranks[wrong.From]
		fault.Ranks, from = []int{sender, receiver}, fmt.Sprintf("rank %d", sender)
	}
	fault.Message = fmt.Sprintf("%s of %d bytes delivered wrong data from %s to rank %d: at offset %d it is %s",
		step.Kernel, bytes, from, receiver, wrong.Offset, wrong.What)
	return fault
}
