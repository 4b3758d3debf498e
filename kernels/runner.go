// Package kernels runs the catalog's kernels through the one timing loop, which
// is in C and works on C memory. Data is laid out before a batch and checked after it.
package kernels

/*
#cgo CFLAGS: -std=gnu11 -Wall -I${SRCDIR}/../mpibind
#include "loop.h"
*/
import "C"

import (
	"fmt"
	"runtime"
	"unsafe"

	"commbench/kernels/catalog"
	"commbench/mpibind"
	"commbench/results"
)

// maxBatch is the most repetitions, lead included, that one batch may have.
const maxBatch = 2048

// Progress returns a number that rises with every repetition. Any thread may call it.
func Progress() uint64 { return uint64(C.cb_progress()) }

// A Runner owns a rank's buffers, which it keeps from point to point. Its zero value is ready.
type Runner struct {
	send, receive, requests, clocks, eviction []byte
}

// A Task is one rank's part in one point.
type Task struct {
	results.Variant
	Comm   mpibind.Comm
	Bytes  int64
	Window int
	// HostOf gives the host of each rank of Comm.
	HostOf []int
	// CacheBytes is the size of the cache that cold buffers must be out of.
	CacheBytes int
	// Team tells this team's data from every other's.
	Team uint64
	// CheckEach gives every message its own buffers and pattern. Such a task is not timed.
	CheckEach bool
}

// checkedPool bounds the memory that separately checked messages take, each way, unless one needs more.
const checkedPool = 1 << 20

// A Bench is a Task that is ready to run.
type Bench struct {
	runner         *Runner
	task           Task
	batch          C.struct_cb_batch
	payload        catalog.Payload
	sends          int
	origins        []catalog.Block
	target, source []int32
	moves          []catalog.Move
	// slots is how many copies of its buffers the rank has.
	slots int
}

func grow(buffer *[]byte, size int64) error {
	if *buffer != nil && int64(len(*buffer)) >= size {
		return nil
	}
	mpibind.Free(*buffer)
	if *buffer = mpibind.Alloc(int(size)); *buffer == nil {
		return fmt.Errorf("cannot allocate %d bytes: choose smaller --sizes, or raise the memory limit (ulimit -v)", size)
	}
	clear(*buffer) // so that no page is first touched while being timed
	return nil
}

// Prepare allocates what a task needs.
func (r *Runner) Prepare(task Task) (*Bench, error) {
	kernel := catalog.Find(task.Kernel)
	at := catalog.Place{Rank: task.Comm.Rank, Ranks: task.Comm.Size, Root: task.Root}
	b := &Bench{runner: r, task: task, sends: kernel.Sends(at), origins: kernel.Receives(at)}
	b.payload = catalog.Payload{
		Team: task.Team, Ranks: at.Ranks, Type: catalog.FindType(task.Type), Op: catalog.FindOp(task.Op),
	}
	b.describe(kernel, at)
	if kernel.Collective() && b.batch.function == nil {
		return nil, fmt.Errorf("this MPI library has no %s", kernel.Function)
	}
	send, receive := kernel.Memory(task.Variant, at, task.Bytes)
	if task.CheckEach {
		send, receive = b.spreadOut(kernel, at)
	}
	needs := map[*[]byte]int64{
		&r.send: send, &r.receive: receive, &r.clocks: 2 * 8 * maxBatch,
		&r.requests: 8 * int64(3+task.Window*(len(b.target)+len(b.source))),
	}
	if b.task.Cold {
		needs[&r.eviction] = 2 * int64(task.CacheBytes)
	}
	for buffer, size := range needs {
		if err := grow(buffer, size); err != nil {
			return nil, err
		}
	}
	b.batch.send, b.batch.receive = (*C.char)(mpibind.Address(r.send)), (*C.char)(mpibind.Address(r.receive))
	b.batch.requests = mpibind.Address(r.requests)
	b.batch.entered, b.batch.left = (*C.int64_t)(mpibind.Address(r.clocks)), (*C.int64_t)(mpibind.Address(r.clocks[8*maxBatch:]))
	return b, nil
}

// spreadOut gives each message a slot of its own, and returns the bytes of the two buffers.
// Every rank must come to the same number of slots, so they are as wide as the root's, whose buffers are the largest.
func (b *Bench) spreadOut(kernel *catalog.Kernel, at catalog.Place) (send, receive int64) {
	const alignment = 64
	root := catalog.Place{Rank: at.Root, Ranks: at.Ranks, Root: at.Root}
	widest := max(kernel.Memory(results.Variant{}, root, b.task.Bytes))
	stride := (widest/alignment + 1) * alignment
	b.slots = int(max(1, checkedPool/stride))
	b.task.Cold, b.task.Window = false, min(b.task.Window, b.slots)
	b.batch.stride, b.batch.window = C.size_t(stride), C.int(b.task.Window)
	b.batch.untimed, b.batch.delay_ns = 1, 0
	send, receive = kernel.Memory(results.Variant{}, at, b.task.Bytes)
	spare := int64(b.slots-1) * stride
	return send + spare, receive + spare
}

func flag(on bool) C.int {
	if on {
		return 1
	}
	return 0
}

// describe tells the timing loop what to call.
func (b *Bench) describe(kernel *catalog.Kernel, at catalog.Place) {
	task := b.task
	var stride int64
	b.slots, stride = catalog.Slots(task.Variant, task.Bytes)
	b.batch = C.struct_cb_batch{
		call: C.enum_cb_call(kernel.Call), function: C.cb_function(mpibind.Function(kernel.Function)),
		comm: C.cb_handle(task.Comm.Handle), datatype: C.cb_handle(mpibind.Constant(b.payload.Type.Constant)),
		rank: C.int(at.Rank), root: C.int(at.Root), window: C.int(task.Window),
		count: C.int(task.Bytes / int64(b.payload.Type.Size)), bytes: C.size_t(task.Bytes), stride: C.size_t(stride),
		synchronous: flag(task.Synchronous), prepost: flag(task.Prepost),
	}
	if b.payload.Op != nil {
		b.batch.op = C.cb_handle(mpibind.Constant(b.payload.Op.Constant))
	}
	if at.Rank == (at.Root+at.Ranks-1)%at.Ranks {
		b.batch.delay_ns = C.int64_t(task.Imbalance)
	}
	if task.Algorithm == results.AlgorithmOrdered {
		b.batch.call, b.moves = C.CB_ORDERED_EXCHANGE, catalog.OrderedMoves(task.HostOf, at.Rank)
	}
	if kernel.Call == catalog.Stream {
		for _, rank := range kernel.Targets(at) {
			b.target = append(b.target, int32(rank))
		}
		for _, origin := range b.origins {
			b.source = append(b.source, int32(origin.Rank))
		}
	}
	b.batch.targets, b.batch.target = C.int(len(b.target)), (*C.int32_t)(mpibind.Address(b.target))
	b.batch.sources, b.batch.source = C.int(len(b.source)), (*C.int32_t)(mpibind.Address(b.source))
	b.batch.moves, b.batch.move = C.int(len(b.moves)), (*C.struct_cb_move)(mpibind.Address(b.moves))
}

// Capacity is the most repetitions, lead included, that one batch may have.
func (b *Bench) Capacity() int {
	if b.task.Cold || b.task.CheckEach {
		return min(b.slots/b.Messages(), maxBatch)
	}
	return maxBatch
}

// Messages is how many messages a receiver gets from each of its senders in one repetition.
func (b *Bench) Messages() int { return max(1, b.task.Window) }

// Timed reports whether this rank's clock counts. The far end of a ping-pong or a stream has no say.
func (b *Bench) Timed() bool {
	switch b.batch.call {
	case C.CB_ROUND_TRIP:
		return b.task.Comm.Rank == 0
	case C.CB_STREAM:
		return len(b.target) > 0
	}
	return true
}

// A Mismatch is wrong data in a receive buffer.
type Mismatch struct {
	// From is the sender's rank in the team, or catalog.Everyone.
	From int
	catalog.Damage
}

// Run runs lead untimed and then reps timed repetitions, and checks what they leave in the buffers.
// Each copy of the buffers gets the data of a new epoch, and epoch is advanced past them.
// It returns when this rank entered and left each timed one; the next Run overwrites those.
func (b *Bench) Run(epoch *uint64, lead, reps int) (entered, left []int64, wrong *Mismatch) {
	slots := 1
	if b.task.Cold || b.task.CheckEach {
		slots = (lead + reps) * b.Messages()
	}
	first := *epoch + 1
	*epoch += uint64(slots)
	for slot := range slots {
		b.payload.Epoch = first + uint64(slot)
		for index := range b.sends {
			b.payload.Fill(b.block(b.runner.send, slot, index), catalog.Block{Rank: b.task.Comm.Rank, Index: index})
		}
		for index := range b.origins {
			b.payload.Poison(b.block(b.runner.receive, slot, index))
		}
	}
	for line := 0; b.task.Cold && line < len(b.runner.eviction); line += 64 {
		b.runner.eviction[line]++
	}

	var pinned runtime.Pinner
	defer pinned.Unpin()
	pinned.Pin(b.batch.target)
	pinned.Pin(b.batch.source)
	pinned.Pin(b.batch.move)
	batch := b.batch
	batch.lead, batch.reps = C.int(lead), C.int(reps)
	C.cb_run(&batch)

	clocks := unsafe.Slice((*int64)(mpibind.Address(b.runner.clocks)), 2*maxBatch)
	return clocks[lead:][:reps], clocks[maxBatch+lead:][:reps], b.check(first, slots)
}

func (b *Bench) block(buffer []byte, slot, index int) []byte {
	return buffer[int64(slot)*int64(b.batch.stride)+int64(index)*b.task.Bytes:][:b.task.Bytes]
}

func (b *Bench) check(firstEpoch uint64, slots int) *Mismatch {
	for slot := range slots {
		b.payload.Epoch = firstEpoch + uint64(slot)
		for index, origin := range b.origins {
			if damage := b.payload.Check(b.block(b.runner.receive, slot, index), origin); damage != nil {
				return &Mismatch{origin.Rank, *damage}
			}
		}
	}
	return nil
}
