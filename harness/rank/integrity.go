package rank

import (
	"fmt"
	"time"

	"commbench/harness/plan"
	"commbench/harness/rank/relay"
	"commbench/harness/runinfo"
	"commbench/kernels"
	"commbench/kernels/pattern"
	"commbench/results"
)

// checkEach sends messages that each have their own pattern, and checks every one. It stops at the first wrong one.
func (r *rank) checkEach(step *plan.Step, mine *outcome) error {
	task := r.kernelTask(step.Task)
	task.CheckEach = true
	bench, err := r.runner.Open(task)
	if err != nil {
		return err
	}
	defer bench.Close()
	perRepetition := int64(bench.Messages())
	began := time.Now()
	reps := int64(1) // whose time sizes the next batch
	for {
		reps = relay.Announce(r.team.comm, reps)[0]
		if reps == 0 {
			return nil
		}
		batch := bench.Run(&r.team.epoch, 0, int(reps))
		mine.Checked += reps * perRepetition
		if batch.Wrong != nil {
			mine.Fault = r.team.corruption(step.Task, batch.Wrong)
			mine.Fault.Checked = mine.Checked
		}
		damaged := r.team.maxOnFirst(boolWord(batch.Wrong != nil)) != 0
		r.collectGarbage()

		messages := step.Sampling.Next(plan.Progress{Taken: mine.Checked, Made: mine.Checked, Spent: time.Since(began)})
		reps = min((messages+perRepetition-1)/perRepetition, int64(bench.Capacity()))
		if damaged {
			reps = 0
		}
	}
}

// corruption describes wrong data that this rank received.
func (t *team) corruption(task plan.Task, wrong *kernels.Mismatch) *results.Fault {
	fault := &results.Fault{
		Kind:    results.FaultCorruption,
		Ranks:   t.ranks,
		Variant: task.Variant,
		Team:    t.ranks,
		Bytes:   task.Bytes,
	}
	receiver := t.ranks[t.comm.Rank]
	origin := "the reduction"
	if wrong.From != pattern.Everyone {
		sender := t.ranks[wrong.From]
		fault.Ranks = []int{sender, receiver}
		origin = fmt.Sprintf("rank %d", sender)
	}
	fault.Message = fmt.Sprintf("%s of %d bytes delivered wrong data from %s to rank %d: at offset %d it is %s",
		runinfo.NameForm(task.Variant), task.Bytes, origin, receiver, wrong.Offset, wrong.What)
	return fault
}
