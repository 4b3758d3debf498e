package kernels

// #include <stdlib.h>
// #include "loop.h"
import "C"

import (
	"cmp"
	"unsafe"

	"commbench/kernels/catalog"
	"commbench/kernels/pattern"
	"commbench/mpibind"
)

// A Bench is a Task that is set up and ready to run.
type Bench struct {
	runner  *Runner
	task    Task
	layout  layout
	payload pattern.Payload
	// batch lies in C memory, as do the tables that it points to. allocations has them all.
	batch       *C.struct_cb_batch
	allocations []unsafe.Pointer
	// others has the bench of each further thread.
	others []*Bench
}

// Unsupported is the error of a task that the library or the host cannot run. Every rank of the team gets it,
// and they can all go on to other tasks. The reason is empty on a rank that has not seen it itself.
type Unsupported struct{ Reason string }

func (u Unsupported) Error() string {
	return cmp.Or(u.Reason, "another rank could not set the kernel up")
}

// Open sets a task up. Every rank of the team calls it, and later Close.
func (r *Runner) Open(task Task) (*Bench, error) {
	l := layOut(task)
	if err := r.reserve(task, l, task.kernel().Threads()); err != nil {
		return nil, err
	}
	function, err := require(task.kernel())
	if err != nil {
		return nil, err
	}
	b := r.newBench(task, l, function)
	if err := b.setUp(); err != nil {
		b.free()
		return nil, err
	}
	b.openThreads()
	return b, nil
}

func (r *Runner) newBench(task Task, l layout, function unsafe.Pointer) *Bench {
	b := &Bench{runner: r, task: task, layout: l}
	b.payload = pattern.Payload{
		Team:  task.Team,
		Ranks: task.Comm.Size,
		Type:  pattern.FindType(task.Type),
		Op:    pattern.FindOp(task.Op),
	}
	b.batch = (*C.struct_cb_batch)(b.allocate(C.sizeof_struct_cb_batch))
	b.batch.function = C.cb_function(function)
	b.describeOperations()
	b.describeForm()
	b.describeMessages()
	b.describeMemory()
	return b
}

// setUp makes what the operations need. Where that can fail, the ranks then agree on whether it has.
func (b *Bench) setUp() error {
	kernel := b.task.kernel()
	switch {
	case kernel.Threads() > 1 && !mpibind.TakesThreads():
		return Unsupported{"the MPI library does not provide MPI_THREAD_MULTIPLE"}
	case kernel.Floor == catalog.RawTCP:
		socket, err := b.task.Socket()
		if err != nil {
			return Unsupported{err.Error()}
		}
		b.batch.socket = C.int(socket)
		return nil
	case b.batch.operations.set_up == nil:
		C.cb_set_up(b.batch)
		return nil
	}
	reason := C.GoString(C.cb_set_up(b.batch))
	longestReason := b.task.Comm.Max([]int64{int64(len(reason))})
	b.task.Comm.Broadcast(longestReason)
	if longestReason[0] > 0 {
		return Unsupported{reason}
	}
	return nil
}

// Close tears the task down.
func (b *Bench) Close() {
	b.closeThreads()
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
			return nil, Unsupported{"the MPI library has no " + name}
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

func (b *Bench) describeForm() {
	kernel, batch := b.task.kernel(), b.batch
	batch.mode = uint32(kernel.Mode)
	batch.threads = C.int(kernel.Threads())
	batch.one_sided.sync = uint32(kernel.Window.Sync)
	batch.one_sided.allocated = cBool(kernel.Window.Allocated)
	batch.one_sided.both_ways = cBool(kernel.Window.BothWays)
	if kernel.Strided && b.task.Bytes > 0 {
		batch.piece_bytes = C.int(pattern.PieceBytes(b.task.Bytes))
	}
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
	batch.window = C.int(b.layout.messages())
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
	buffers := runner.buffersFor(b.task)
	batch.send = (*C.char)(buffers.send.address())
	batch.receive = (*C.char)(buffers.receive.address())
	batch.send_bytes = C.size_t(b.layout.bufferBytes(b.layout.sent))
	batch.receive_bytes = C.size_t(b.layout.bufferBytes(b.layout.received))
	batch.sent = b.describeBlocks(b.layout.sent, func(block pattern.Block) int { return block.To })
	batch.received = b.describeBlocks(b.layout.received, func(block pattern.Block) int { return block.From })
	batch.stride = C.size_t(b.layout.stride)
	batch.requests = runner.requests.address()
	batch.entered = (*C.int64_t)(runner.entered.address())
	batch.left = (*C.int64_t)(runner.left.address())
}

func (b *Bench) describeBlocks(blocks []pattern.Block, peer func(pattern.Block) int) C.struct_cb_blocks {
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
