package rank

import (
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
	// A team's first rank has its Point, or for a Round its Figures.
	Point   *results.Point `json:",omitempty"`
	Figures *figures       `json:",omitempty"`
}

type figures struct {
	Samples                int32
	MinUs, MedianUs, MaxUs float32
	Stalled                results.Stalled `json:",omitzero"`
}

// figuresOf keeps little of a point, since a survey has one for every pair.
func figuresOf(point *results.Point) *figures {
	const keptStalls = 4
	s := stats.Summarise(&point.Times)
	f := &figures{Samples: int32(s.Count), MinUs: float32(s.Min / 1e3), MedianUs: float32(s.Median / 1e3), MaxUs: float32(s.Max / 1e3)}
	if stalls := stats.Stalls(&point.Times, s.Median); stalls > 0 && point.Slowest != nil {
		f.Stalled = results.Stalled{Count: stalls, Worst: point.Slowest[:min(int(stalls), keptStalls, len(point.Slowest))]}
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
	if r.team == nil {
		r.world.QuietBarrier()
	} else if err := r.takePart(step, active, &mine); err != nil {
		return nil, err
	}
	r.watchdog.enter(wire.Idle)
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
	for _, ranks := range teams {
		if !slices.Contains(ranks, r.world.Rank) {
			continue
		}
		r.team = &team{ranks: ranks, comm: r.world}
		if len(ranks) < r.world.Size || !slices.IsSorted(ranks) {
			r.team.comm = r.world.Subset(ranks)
		}
		for _, rank := range ranks {
			r.team.hostOf = append(r.team.hostOf, r.places.HostOf[rank])
		}
	}
}

func (r *rank) takePart(step *plan.Step, active []int, mine *outcome) error {
	task := kernels.Task{Variant: step.Variant, Comm: r.team.comm, Bytes: step.Bytes, Window: step.Window, HostOf: r.team.hostOf}
	if step.Cold {
		task.CacheBytes = host.CacheBytes()
	}
	bench, err := r.runner.Prepare(task)
	if err != nil {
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
	m := measurement{team: r.team, step: step, bench: bench, between: r.collectGarbage, collective: catalog.Find(step.Kernel).Collective()}
	m.run()
	*mine = outcome{Fault: m.fault, Member: results.Member{
		SumNs: m.ownNs, Core: host.CurrentCore(), Starved: float32(min(1, float64(host.Starved()-starved)/float64(time.Since(began)))),
	}}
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
	default:
		mine.Point = &m.point
	}
	return nil
}

// records puts the ranks' outcomes together. A team whose data arrived wrong has a Fault and no figures.
func (r *rank) records(step *plan.Step, outcomes []outcome) (records []results.Record) {
	round := &results.Round{Kernel: step.Kernel, Purpose: step.Purpose, Bytes: step.Bytes, Window: step.Window, Ended: time.Now().UTC(), Stalled: map[int]results.Stalled{}}
	for _, team := range step.Teams {
		var traffic results.Traffic
		var fault *results.Fault
		var starved float32
		first := outcomes[team[0]]
		for i, rank := range team {
			o := outcomes[rank]
			if len(o.Counters) > 0 {
				traffic.Add(results.Traffic{Hosts: map[int]results.Counters{r.places.HostOf[rank]: o.Counters}})
			}
			if fault == nil {
				fault = o.Fault
			}
			if starved = max(starved, o.Member.Starved); first.Point != nil {
				o.Member.LastIn = first.Point.Members[i].LastIn
				first.Point.Members[i] = o.Member
			}
		}
		switch f := first.Figures; {
		case fault != nil:
			records = append(records, results.Record{Fault: fault})
		case step.Round:
			if f.Stalled.Count > 0 {
				round.Stalled[len(round.Src)] = f.Stalled
			}
			round.Src, round.Dst = append(round.Src, int32(team[0])), append(round.Dst, int32(team[len(team)/2]))
			round.Samples, round.Starved = append(round.Samples, f.Samples), append(round.Starved, starved)
			round.MinUs, round.MedianUs, round.MaxUs = append(round.MinUs, f.MinUs), append(round.MedianUs, f.MedianUs), append(round.MaxUs, f.MaxUs)
			round.Streams = append(round.Streams, int32(len(team)/2))
			round.Add(traffic)
		default:
			first.Point.Traffic = traffic
			records = append(records, results.Record{Point: first.Point})
		}
	}
	if round.Src != nil {
		if slices.Max(round.Streams) == 1 {
			round.Streams = nil
		}
		records = append(records, results.Record{Round: round})
	}
	return records
}
