package rank

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"commbench/harness/host"
	"commbench/harness/plan"
	"commbench/harness/wire"
	"commbench/kernels"
	"commbench/kernels/catalog"
	"commbench/results"
)

// run takes this rank through a step, and returns the step's records on rank 0.
func (r *rank) run(step *plan.Step) ([]results.Record, error) {
	teams := step.AllTeams()
	r.bind(slices.Concat(teams...))
	if teamOf(r.world.Rank, teams) != nil {
		r.watchdog.enter(wire.Measuring)
	} else {
		r.watchdog.enter(wire.Idle)
	}
	r.join(teams)
	if r.isPassive(step) {
		// Its partner's watchdog sees every repetition, and finds a real hang.
		r.watchdog.enter(wire.Idle)
	}

	var mine outcome
	if err := r.takePart(step, &mine); err != nil {
		return nil, err
	}
	r.watchdog.enter(wire.Idle)
	// Outcomes that reached rank 0 while it is being timed would be in its figures.
	r.world.AwaitRoot()
	outcomes := gather(r.world, mine)
	if r.world.Rank != 0 {
		return nil, nil
	}
	return stepRecords(step, outcomes, r.places.HostOf), nil
}

// isPassive reports whether this rank is the target of a one-sided task.
func (r *rank) isPassive(step *plan.Step) bool {
	for _, task := range step.Tasks() {
		if teamOf(r.world.Rank, task.Teams) != nil {
			at := catalog.Place{Variant: task.Variant, Rank: r.team.comm.Rank, Ranks: r.team.comm.Size}
			return catalog.Find(task.Kernel).IsPassive(at)
		}
	}
	return false
}

// takePart does whatever the step asks of this rank.
func (r *rank) takePart(step *plan.Step, mine *outcome) (err error) {
	for _, task := range step.Background {
		if teamOf(r.world.Rank, task.Teams) != nil {
			return r.runInBackground(step, task, mine)
		}
	}
	switch {
	case r.team == nil:
		r.startTogether(step)
	case step.CheckEach:
		err = r.checkEach(step, mine)
	case step.Turns != nil:
		err = r.alternate(step, mine)
	default:
		err = r.measureWithCounters(step, mine)
	}
	if err == nil && step.Background != nil {
		r.watchdog.enter(wire.Idle)
		// The background tasks watch this barrier. Its few empty messages may reach a rank that is still being timed,
		// but they are nothing beside the background's own traffic.
		r.world.QuietBarrier()
	}
	return err
}

// startTogether makes the teams of a timed step start at the same time. Every rank of the launch calls it.
func (r *rank) startTogether(step *plan.Step) {
	if !step.CheckEach {
		r.world.QuietBarrier()
	}
}

// kernelTask returns this rank's part in a task of its team.
func (r *rank) kernelTask(task plan.Task) kernels.Task {
	mine := kernels.Task{
		Variant: task.Variant,
		Comm:    r.team.comm,
		Bytes:   task.Bytes,
		Window:  task.Window,
		HostOf:  r.team.hostOf,
		Team:    r.team.number,
	}
	if task.Cold {
		mine.CacheBytes = host.CacheBytes()
	}
	return mine
}

// readsCounters reports whether this rank is the first that a step's task has on its host.
func (r *rank) readsCounters(step *plan.Step) bool {
	measuring := slices.Concat(step.Teams...)
	myHost := r.places.HostOf[r.world.Rank]
	first := slices.IndexFunc(measuring, func(rank int) bool { return r.places.HostOf[rank] == myHost })
	return measuring[first] == r.world.Rank
}

// measureWithCounters times the step's task, and notes what the host's counters and scheduler showed meanwhile.
func (r *rank) measureWithCounters(step *plan.Step, mine *outcome) error {
	// The buffers are made now, while no other team is being timed.
	if err := r.runner.Reserve(r.kernelTask(step.Task)); err != nil {
		return err
	}
	readsCounters := r.readsCounters(step)
	var countersBefore results.Counters
	if readsCounters {
		countersBefore = host.This.Counters()
	}
	r.startTogether(step)

	began := time.Now()
	starvedBefore := host.Starved()
	m, err := r.measureFitted(step, mine)
	if err != nil {
		return err
	}
	starved := float64(host.Starved()-starvedBefore) / float64(time.Since(began))
	mine.Fault = cmp.Or(mine.Fault, m.fault)
	mine.Member = results.Member{SumNs: m.ownNs, Core: host.CurrentCore(), Starved: float32(min(1, starved))}
	if readsCounters {
		mine.Counters = host.This.Counters().Since(countersBefore)
	}
	if step.Round && step.Purpose != results.PurposeCalibrate {
		// A survey has a step for every host, so what it keeps of each host must be nothing when all is well.
		maps.DeleteFunc(mine.Counters, func(key string, _ int64) bool { return results.CountsVolume(key) })
	}

	if !r.team.isFirst() || m.taken() == 0 {
		return nil
	}
	if !step.Round {
		mine.Point = &m.point
		return nil
	}
	mine.Figures = figuresOf(&m.point)
	if m.step != step {
		mine.Figures.Shrunk = windowBytes(m.step)
	}
	return nil
}
