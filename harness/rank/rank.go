// Package rank is one rank's run: it makes first contact, then measures the steps that rank 0 is given.
package rank

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"golang.org/x/sys/unix"

	"commbench/harness/host"
	"commbench/harness/plan"
	"commbench/harness/wire"
	"commbench/kernels"
	"commbench/mpibind"
	"commbench/results"
)

// A Link joins a rank to whoever plans the run.
type Link interface {
	// Next returns the next step, or nil at the end. Only rank 0 calls it, and Reply.
	Next() *plan.Step
	Reply([]results.Record)
	// Began is called on every rank as it enters a step, and with nil as it ends.
	Began(*plan.Step)
	// Report may be called on any rank, from any goroutine.
	Report(wire.Status)
}

type rank struct {
	config   wire.Config
	world    mpibind.Comm
	watchdog *watchdog
	runner   *kernels.Runner
	places   places
	// allowed is the processors that the rank was started on, and cores has one of them for each physical core.
	allowed unix.CPUSet
	cores   []int
	freeShm *int64
	// team is this rank's among teams, or nil. teamChanges counts how often the teams have changed.
	team        *team
	teams       [][]int
	teamChanges uint64
	// collected is how much had been allocated at the last garbage collection.
	collected uint64
}

const (
	// finalizeDelay lets every rank get out of its last call before any enters MPI_Finalize.
	finalizeDelay = 30 * time.Millisecond
	// leastGarbage is how much is allocated between two garbage collections, at least.
	leastGarbage = 2 << 20
)

// Probe loads a library and describes it.
func Probe(path string) (results.Library, error) {
	info, err := mpibind.Load(path)
	return results.Library{Path: info.Path, ABI: string(info.ABI), Version: info.Version, Device: info.Device}, err
}

// Serve runs the rank to its end. It must be called on the main thread, locked.
func Serve(config wire.Config, number int, link Link) (err error) {
	defer func() {
		switch problem := recover(); problem {
		case nil:
		case any(ErrDamaged):
			err = ErrDamaged
		default:
			panic(problem)
		}
	}()
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(-1)
	r := &rank{config: config, runner: kernels.NewRunner(), allowed: host.Allowed(), freeShm: host.FreeShm()}
	r.watchdog = watch(number, config, link, r.freeShm)
	r.cores = host.Cores(r.allowed)
	library, err := Probe(config.Library)
	if err != nil {
		return err
	}
	r.world = mpibind.Init()
	if r.world.Size != config.Ranks {
		return fmt.Errorf("the launcher started %d processes, but %s sees %d: it is the wrong launcher for this "+
			"library. Use the library's own mpiexec, or name the launcher's library with --mpi",
			config.Ranks, library.Path, r.world.Size)
	}
	r.watchdog.renumber(r.world.Rank)
	if err := r.runSteps(link, r.introduce(library)); err != nil {
		return err
	}
	r.finalize(library)
	return nil
}

// runSteps passes on the records of the launch's start, and then runs steps until there are no more.
func (r *rank) runSteps(link Link, records []results.Record) (err error) {
	for {
		var step *plan.Step
		if r.world.Rank == 0 {
			link.Reply(records)
			step = link.Next()
		}
		step = broadcast(r.world, step)
		link.Began(step)
		if step == nil {
			return nil
		}
		records, err = r.run(step)
		if err != nil {
			return err
		}
		r.collectGarbage()
	}
}

// GivingUp is the last status of a rank whose Serve failed.
func GivingUp(number int, err error) wire.Status {
	return wire.Status{Rank: number, Host: host.Name(), Error: err.Error(), Damaged: errors.Is(err, ErrDamaged)}
}

// finalize ends MPI. MPICH over UCX's TCP hangs if a rank answers another's farewell before it has sent its own,
// so all the ranks first get out of their last call.
func (r *rank) finalize(library results.Library) {
	severalHosts := len(r.places.Unbound) > 1
	if severalHosts && library.UsesUCX() {
		r.world.Barrier()
		sleep(finalizeDelay)
	}
	mpibind.Finalize()
}

// collectGarbage runs the collector now and then, so that it never runs beside a timed loop.
func (r *rank) collectGarbage() {
	heap := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/live:bytes"}}
	metrics.Read(heap)
	allocated, live := heap[0].Value.Uint64(), heap[1].Value.Uint64()
	if allocated-r.collected > max(leastGarbage, live/2) {
		runtime.GC()
		r.collected = allocated
	}
}
