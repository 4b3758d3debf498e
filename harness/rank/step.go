package rank

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"commbench/harness/host"
	"commbench/harness/plan"
	"commbench/harness/stats"
	"commbench/harness/wire"
	"commbench/kernels"
	"commbench/kernels/catalog"
	"commbench/results"
)

// An outcome is one rank's share of a step's result.
type outcome struct {
	Member   results.Member
	Counters results.Counters `json:",omitempty"`
	Fault    *results.Fault   `json:",omitempty"`
	// A team's first rank has one of these, as the step asks.
	Point   *results.Point `json:",omitempty"`
	Figures *figures       `json:",omitempty"`
	Checked int64          `json:",omitempty"`
	TurnsNs [][]float64    `json:",omitempty"`
}

type figures struct {
	Samples                int32
	MinUs, MedianUs, MaxUs float32
	Stalled                results.Stalled `json:",omitzero"`
	// Shrunk is the bytes of a window that was made smaller to fit.
	Shrunk int64 `json:",omitempty"`
}

// figuresOf keeps little of a point, since a survey has one for every pair.
func figuresOf(point *results.Point) *figures {
	s := stats.Summarise(&point.Times)
	f := &figures{Samples: int32(s.Count), MinUs: float32(s.Min / 1e3), MedianUs: float32(s.Median / 1e3), MaxUs: float32(s.Max / 1e3)}
	if stalls := stats.Stalls(&point.Times, s.Median); stalls > 0 && point.Slowest != nil {
		kept := min(int(stalls), results.KeptStalls, len(point.Slowest))
		f.Stalled = results.Stalled{Count: stalls, Worst: point.Slowest[:kept]}
	}
	return f
}

func yield() { _, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0) }

// run takes this rank through a step, and returns its records on rank 0.
func (r *rank) run(step *plan.Step) ([]results.Record, error) {
	active := slices.Concat(step.Teams...)
	r.bind(active)
	if slices.Contains(active, r.world.Rank) {
		r.watchdog.enter(wire.Measuring)
	} else {
		r.watchdog.enter(wire.Idle)
	}
	r.join(step.Teams)
	var mine outcome
	var err error
	switch {
	case step.CheckEach && r.team != nil:
		err = r.checkEach(step, &mine)
	case step.CheckEach:
	case r.team == nil:
		r.world.QuietBarrier()
	case step.Turns != nil:
		r.world.QuietBarrier()
		err = r.alternate(step, &mine)
	default:
		err = r.takePart(step, active, &mine)
	}
	if err != nil {
		return nil, err
	}
	r.watchdog.enter(wire.Idle)
	// Outcomes that reached rank 0 while it is being timed would be in its figures.
	r.world.AwaitRoot()
	outcomes := gather(r.world, mine)
	if r.world.Rank != 0 {
		return nil, nil
	}
	return r.records(step, outcomes), nil
}

func (r *rank) join(teams [][]int) {
	if slices.EqualFunc(teams, r.teams, slices.Equal) {
		return
	}
	if r.team != nil && r.team.comm != r.world {
		r.team.comm.Free()
	}
	r.team, r.teams = nil, teams
	r.lineUp++
	for _, ranks := range teams {
		if !slices.Contains(ranks, r.world.Rank) {
			continue
		}
		r.team = &team{ranks: ranks, comm: r.world, number: r.lineUp*plan.MaxRanks + uint64(ranks[0])}
		if len(ranks) < r.world.Size || !slices.IsSorted(ranks) {
			r.team.comm = r.world.Subset(ranks)
		}
		for _, rank := range ranks {
			r.team.hostOf = append(r.team.hostOf, r.places.HostOf[rank])
		}
	}
}

func (r *rank) task(step *plan.Step) kernels.Task {
	task := kernels.Task{
		Variant: step.Variant, Comm: r.team.comm, Bytes: step.Bytes, Window: step.Window,
		HostOf: r.team.hostOf, Team: r.team.number,
	}
	if step.Cold {
		task.CacheBytes = host.CacheBytes()
	}
	return task
}

func (r *rank) measure(step *plan.Step) (*measurement, error) {
	bench, err := r.runner.Prepare(r.task(step))
	if err != nil {
		return nil, err
	}
	m := &measurement{team: r.team, step: step, bench: bench, between: r.collectGarbage}
	m.collective = catalog.Find(step.Kernel).Collective()
	m.run()
	return m, nil
}

func (r *rank) takePart(step *plan.Step, active []int, mine *outcome) error {
	// The buffers are made now, while no other team is being timed.
	if _, err := r.runner.Prepare(r.task(step)); err != nil {
		return err
	}
	me := r.world.Rank
	readsCounters := me == active[slices.IndexFunc(active, func(rank int) bool { return r.places.HostOf[rank] == r.places.HostOf[me] })]
	var before results.Counters
	if readsCounters {
		before = host.This.Counters()
	}
	r.world.QuietBarrier()

	began, starved := time.Now(), host.Starved()
	m, err := r.measureFitted(step, mine)
	if err != nil {
		return err
	}
	mine.Fault = cmp.Or(mine.Fault, m.fault)
	mine.Member = results.Member{
		SumNs: m.ownNs, Core: host.CurrentCore(), Starved: float32(min(1, float64(host.Starved()-starved)/float64(time.Since(began)))),
	}
	if readsCounters {
		mine.Counters = host.This.Counters().Since(before)
	}
	if step.Round && step.Purpose != results.PurposeCalibrate {
		// A survey has a step for every host, so what it keeps of each host must be nothing when all is well.
		maps.DeleteFunc(mine.Counters, func(key string, _ int64) bool { return results.CountsVolume(key) })
	}
	switch {
	case r.team.comm.Rank != 0 || m.point.Times.Count == 0:
	case step.Round:
		mine.Figures = figuresOf(&m.point)
		if m.step != step {
			mine.Figures.Shrunk = windowBytes(m.step)
		}
	default:
		mine.Point = &m.point
	}
	return nil
}
