// Package rank is one rank's run: it makes first contact, then measures the steps that rank 0 is given.
package rank

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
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
	runner   kernels.Runner
	places   places
	allowed  unix.CPUSet
	cores    []int
	freeShm  *int64
	// team is kept from step to step, for as long as the teams stay the same.
	team  *team
	teams [][]int
	// lineUp counts how often the teams have changed.
	lineUp uint64
	// collected is how much had been allocated at the last garbage collection.
	collected uint64
}

// places is what every rank knows of the others.
type places struct {
	HostOf, MachineOf []int
	// Unbound says, for each host, that its ranks may all run on the same processors.
	Unbound []bool
}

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
	r := &rank{config: config, allowed: host.Allowed(), freeShm: host.FreeShm()}
	r.watchdog = watch(number, config, link, r.freeShm)
	r.cores = host.Cores(r.allowed)
	library, err := Probe(config.Library)
	if err != nil {
		return err
	}
	if r.world = mpibind.Init(); r.world.Size != config.Ranks {
		return fmt.Errorf("the launcher started %d processes, but %s sees %d: it is the wrong launcher for this library. "+
			"Use the library's own mpiexec, or name the launcher's library with --mpi", config.Ranks, library.Path, r.world.Size)
	}
	r.watchdog.renumber(r.world.Rank)
	records := r.introduce(library)
	for err == nil {
		var step *plan.Step
		if r.world.Rank == 0 {
			link.Reply(records)
			step = link.Next()
		}
		step = broadcast(r.world, step)
		if link.Began(step); step == nil {
			r.finalize(library)
			return nil
		}
		records, err = r.run(step)
		r.collectGarbage()
	}
	return err
}

// GivingUp is the last status of a rank whose Serve failed.
func GivingUp(number int, err error) wire.Status {
	return wire.Status{Rank: number, Host: host.Name(), Error: err.Error(), Damaged: errors.Is(err, ErrDamaged)}
}

// finalize ends MPI. MPICH over UCX's TCP hangs if a rank answers another's farewell before it has sent its own,
// so all ranks are first out of their last call.
func (r *rank) finalize(library results.Library) {
	if severalHosts := len(r.places.Unbound) > 1; severalHosts && strings.Contains(library.Device, "ucx") {
		r.world.Barrier()
		time.Sleep(30 * time.Millisecond)
	}
	mpibind.Finalize()
}

// collectGarbage runs the collector now and then, so that it never runs beside a timed loop.
func (r *rank) collectGarbage() {
	heap := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/live:bytes"}}
	metrics.Read(heap)
	if allocated := heap[0].Value.Uint64(); allocated-r.collected > max(4<<20, heap[1].Value.Uint64()/2) {
		runtime.GC()
		r.collected = allocated
	}
}

type introduction struct {
	Host    results.Host
	Allowed []int
	// ConnectNs is keyed by partner.
	ConnectNs map[int]int64
	Failures  []results.ContactFailure
	Addresses map[string]string
}

// introduce makes contact and tells every rank where the others are. On rank 0 it returns the Start record, or those of a failed contact.
func (r *rank) introduce(library results.Library) []results.Record {
	mine := introduction{Host: host.This.Facts(), Allowed: r.cores, Addresses: host.Addresses()}
	mine.Host.Library, mine.Host.FreeShm = library, r.freeShm
	// MPICH's ch3 devices never make that call.
	mine.Host.NoCrossMemory = !strings.HasPrefix(library.Device, "ch3") && host.ForbidsCrossMemory()
	mine.ConnectNs, mine.Failures = r.makeContact()
	all := gather(r.world, mine)
	contact := &results.Contact{Sparse: r.config.Contact.Sparse(r.world.Size)}
	addresses := make([]map[string]string, len(all))
	for rank, in := range all {
		addresses[rank] = in.Addresses
	}
	for _, in := range all {
		contact.Hosts, contact.Failures = append(contact.Hosts, in.Host.Name), append(contact.Failures, in.Failures...)
	}
	if contact.Failures != nil {
		contact.FindDuplicate(addresses, library, r.config.Contact.Partners)
		return []results.Record{{Contact: contact}, {Fault: contact.Fault()}}
	}
	start := &results.Start{ConnectUs: map[results.Locality]float64{}}
	hosts, machines, firsts := map[string]int{}, map[string]int{}, []int{}
	for rank, in := range all {
		key := in.Host.Name + " " + in.Host.Machine
		if _, known := hosts[key]; !known {
			hosts[key], firsts = len(hosts), append(firsts, rank)
			start.Hosts, r.places.Unbound = append(start.Hosts, in.Host), append(r.places.Unbound, true)
		}
		if _, known := machines[in.Host.Machine]; !known {
			machines[in.Host.Machine] = len(machines)
		}
		h := hosts[key]
		start.HostOf, r.places.MachineOf = append(start.HostOf, h), append(r.places.MachineOf, machines[in.Host.Machine])
		r.places.Unbound[h] = r.places.Unbound[h] && slices.Equal(in.Allowed, all[firsts[h]].Allowed)
	}
	for rank, in := range all {
		for partner, ns := range in.ConnectNs {
			locality := start.Locality(rank, partner)
			start.ConnectUs[locality] = max(start.ConnectUs[locality], float64(ns)/1e3)
		}
	}
	switch {
	case slices.Contains(r.places.Unbound, false):
		start.Binding = "by the launcher"
	case r.config.Bind:
		start.Binding = "a core for each measuring rank, where cores suffice"
	default:
		start.Binding = "none"
	}
	r.places.HostOf = start.HostOf
	r.places = broadcast(r.world, r.places)
	return []results.Record{{Start: start}}
}

// bind gives this rank a core of its own if its machine has one for each active rank, and otherwise frees it.
func (r *rank) bind(active []int) {
	me := r.world.Rank
	if !r.config.Bind || !r.places.Unbound[r.places.HostOf[me]] {
		return
	}
	near := slices.DeleteFunc(slices.Clone(active), func(rank int) bool { return r.places.MachineOf[rank] != r.places.MachineOf[me] })
	set := r.allowed
	if i := slices.Index(near, me); i >= 0 && len(near) <= len(r.cores) {
		set.Zero()
		set.Set(r.cores[i])
	}
	_ = unix.SchedSetaffinity(0, &set) // if it is refused, the shared core is found and reported
}
