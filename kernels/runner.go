// Package kernels runs the catalog's kernels through the one timing loop, which is in C and works on C memory.
// Data is laid out before a batch, and checked after it.
package kernels

/*
#cgo CFLAGS: -std=gnu11 -Wall -I${SRCDIR}/../mpibind
#include <stdlib.h>
#include "loop.h"
*/
import "C"

import (
	"cmp"
	"fmt"
	"unsafe"

	"commbench/kernels/catalog"
	"commbench/mpibind"
)

const (
	// spareRequests is room for the requests of operations that have no window.
	spareRequests = 3
	// evictionFactor times the cache's size is written to, to push cold buffers out of it.
	evictionFactor = 2
)

// Progress returns a number that rises with every repetition. Any thread may call it.
func Progress() uint64 { return uint64(C.cb_progress()) }

// Lacking lists the functions that some kernel needs, and that the loaded library does not have.
func Lacking() (names []string) {
	for _, name := range catalog.Functions() {
		if !mpibind.Has(name) {
			names = append(names, name)
		}
	}
	return names
}

// A Runner owns a rank's buffers, which it keeps from task to task.
type Runner struct {
	send, receive                     buffer
	requests, entered, left, eviction hostMemory
}

// NewRunner returns a runner whose messages lie in the processor's own memory.
func NewRunner() *Runner { return &Runner{send: &hostMemory{}, receive: &hostMemory{}} }

// Reserve makes the buffers large enough for a task. It must not make them grow while a Bench is open.
func (r *Runner) Reserve(task Task) error { return r.reserve(task, layOut(task)) }

func (r *Runner) reserve(task Task, l layout) error {
	requests := spareRequests + l.window*(len(l.sent)+len(l.received))
	return cmp.Or(
		r.send.reserve(l.bufferBytes(l.sent)),
		r.receive.reserve(l.bufferBytes(l.received)),
		r.requests.reserve(C.sizeof_cb_handle*int64(requests)),
		r.entered.reserve(C.sizeof_int64_t*maxBatch),
		r.left.reserve(C.sizeof_int64_t*maxBatch),
		r.eviction.reserve(evictionFactor*int64(task.CacheBytes)),
	)
}

// A Bench is a Task that is set up and ready to run.
type Bench struct {
	runner  *Runner
	task    Task
	layout  layout
	payload catalog.Payload
	// batch lies in C memory, as do the tables that it points to. allocations has them all.
	batch       *C.struct_cb_batch
	allocations []unsafe.Pointer
}

// Open sets a task up. Every rank of the team calls it, and later Close.
func (r *Runner) Open(task Task) (*Bench, error) {
	b := &Bench{runner: r, task: task, layout: layOut(task)}
	if err := r.reserve(task, b.layout); err != nil {
		return nil, err
	}
	function, err := require(task.kernel())
	if err != nil {
		return nil, err
	}
	b.payload = catalog.Payload{
		Team:  task.Team,
		Ranks: task.Comm.Size,
		Type:  catalog.FindType(task.Type),
		Op:    catalog.FindOp(task.Op),
	}
	b.batch = (*C.struct_cb_batch)(b.allocate(C.sizeof_struct_cb_batch))
	b.batch.function = C.cb_function(function)
	b.describeOperations()
	b.describeMessages()
	b.describeMemory()
	if problem := C.cb_set_up(b.batch); problem != nil {
		b.free()
		return nil, fmt.Errorf("%s cannot run: %s", task.Kernel, C.GoString(problem))
	}
	return b, nil
}

// Close tears the task down.
func (b *Bench) Close() {
	C.cb_tear_down(b.batch)
	b.free()
}

func (b *Bench) free() {
	for _, memory := range b.allocations {
		C.free(memory)
	}
}

// require looks up the functions that a kernel needs, and returns the first.
func require(kernel *catalog.Kernel) (first unsafe.Pointer, err error) {
	for _, name := range kernel.Needs {
		function := mpibind.Require(name)
		if function == nil {
			return nil, fmt.Errorf("this MPI library has no %s, which %s needs", name, kernel.Name)
		}
		first = cmp.Or(first, function)
	}
	return first, nil
}

// findOperations returns the C operations of that name, or nil.
func findOperations(name string) *C.struct_cb_operations {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	return C.cb_find_operations(text)
}

// allocate returns zeroed C memory that lasts until Close.
func (b *Bench) allocate(size int) unsafe.Pointer {
	memory := C.malloc(C.size_t(size))
	clear(unsafe.Slice((*byte)(memory), size))
	b.allocations = append(b.allocations, memory)
	return memory
}

// table returns a copy of numbers in C memory.
func (b *Bench) table(numbers []int32) *C.int {
	memory := b.allocate(C.sizeof_int * len(numbers))
	copy(unsafe.Slice((*int32)(memory), len(numbers)), numbers)
	return (*C.int)(memory)
}

func (b *Bench) describeOperations() {
	kernel := b.task.kernel()
	algorithm, isOwn := kernel.Algorithms[b.task.Algorithm]
	if !isOwn {
		b.batch.operations = findOperations(kernel.Operations)
		return
	}
	schedule := algorithm.Schedule(b.task.place())
	b.batch.operations = findOperations(algorithm.Operations)
	b.batch.schedule = b.table(schedule)
	b.batch.schedule_length = C.int(len(schedule))
}

func (b *Bench) describeMessages() {
	task, batch := b.task, b.batch
	batch.comm = C.cb_handle(task.Comm.Handle)
	batch.rank = C.int(task.Comm.Rank)
	batch.root = C.int(task.Root)
	batch.datatype = C.cb_handle(mpibind.Constant(b.payload.Type.Constant))
	if b.payload.Op != nil {
		batch.op = C.cb_handle(mpibind.Constant(b.payload.Op.Constant))
	}
	batch.count = C.int(task.Bytes / int64(b.payload.Type.Size))
	batch.bytes = C.size_t(task.Bytes)
	batch.window = C.int(b.layout.window)
	batch.synchronous = cBool(task.Synchronous)
	batch.prepost = cBool(task.Prepost)
	batch.untimed = cBool(task.CheckEach)

	// The rank that an imbalance holds back is the one before the root.
	lateRank := (task.Root + task.Comm.Size - 1) % task.Comm.Size
	if task.Comm.Rank == lateRank && !task.CheckEach {
		batch.delay_ns = C.int64_t(task.Imbalance)
	}
}

func (b *Bench) describeMemory() {
	runner, batch := b.runner, b.batch
	batch.send = (*C.char)(runner.send.address())
	batch.receive = (*C.char)(runner.receive.address())
	batch.sent = b.describeBlocks(b.layout.sent, func(block catalog.Block) int { return block.To })
	batch.received = b.describeBlocks(b.layout.received, func(block catalog.Block) int { return block.From })
	batch.slots = C.int(b.layout.slots)
	batch.stride = C.size_t(b.layout.stride)
	batch.requests = runner.requests.address()
	batch.entered = (*C.int64_t)(runner.entered.address())
	batch.left = (*C.int64_t)(runner.left.address())
}

func (b *Bench) describeBlocks(blocks []catalog.Block, peer func(catalog.Block) int) C.struct_cb_blocks {
	var peers, counts, offsets []int32
	var offset int32
	for _, block := range blocks {
		count := int32(block.Bytes / int64(b.payload.Type.Size))
		peers = append(peers, int32(peer(block)))
		counts = append(counts, count)
		offsets = append(offsets, offset)
		offset += count
	}
	return C.struct_cb_blocks{
		blocks:  C.int(len(blocks)),
		peers:   b.table(peers),
		counts:  b.table(counts),
		offsets: b.table(offsets),
	}
}

func cBool(on bool) C.int {
	if on {
		return 1
	}
	return 0
}

// Capacity is the most repetitions, lead included, that one batch may have.
func (b *Bench) Capacity() int { return b.layout.capacity() }

// Messages is how many messages a receiver gets from each of its senders in one repetition.
func (b *Bench) Messages() int { return b.layout.messages() }

// Timed reports whether this rank's clock counts. That of the far end of a ping-pong or a stream does not.
func (b *Bench) Timed() bool {
	timed := b.task.kernel().Timed
	return timed == nil || timed(b.task.place())
}

// A Batch is what one Run gave. The next Run overwrites it.
type Batch struct {
	// Entered and Left are when this rank entered and left each timed repetition.
	Entered, Left []int64
	// Wrong is nil if all the data arrived as it was sent.
	Wrong *Mismatch
}

// Ns is the time that this rank took for repetition i. It is at least 1, even on a coarse clock.
func (b Batch) Ns(i int) int64 { return max(1, b.Left[i]-b.Entered[i]) }

// Run runs lead untimed and then reps timed repetitions, and checks what they leave in the buffers.
// Each slot gets the data of a new epoch, and epoch is advanced past them.
func (b *Bench) Run(epoch *uint64, lead, reps int) Batch {
	payloads := make([]catalog.Payload, b.layout.usedSlots(lead+reps))
	for slot := range payloads {
		*epoch++
		payloads[slot] = b.payload
		payloads[slot].Epoch = *epoch
		b.layout.fill(b.runner.send, b.runner.receive, slot, payloads[slot])
	}
	if b.task.Cold && !b.task.CheckEach {
		b.runner.evictCache()
	}

	b.batch.lead = C.int(lead)
	b.batch.reps = C.int(reps)
	C.cb_run(b.batch)

	batch := Batch{
		Entered: clockReadings(&b.runner.entered)[lead:][:reps],
		Left:    clockReadings(&b.runner.left)[lead:][:reps],
	}
	for slot := 0; slot < len(payloads) && batch.Wrong == nil; slot++ {
		batch.Wrong = b.layout.check(b.runner.receive, slot, payloads[slot])
	}
	return batch
}

func clockReadings(memory *hostMemory) []int64 {
	return unsafe.Slice((*int64)(memory.address()), maxBatch)
}

func (r *Runner) evictCache() {
	for line := 0; line < len(r.eviction.bytes); line += catalog.CacheLineBytes {
		r.eviction.bytes[line]++
	}
}
