package kernels

// #include "loop.h"
import "C"

import (
	"cmp"
	"unsafe"

	"commbench/kernels/catalog"
	"commbench/kernels/pattern"
)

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
	data := b.prepare(epoch, lead, reps)
	dataOfOthers := make([][]pattern.Data, len(b.others))
	for i, other := range b.others {
		dataOfOthers[i] = other.prepare(epoch, lead, reps)
	}

	C.cb_run_threads(b.batch)

	batch := b.collect(data)
	for i, other := range b.others {
		theirs := other.collect(dataOfOthers[i])
		other.mergeTimes(theirs, batch)
		batch.Wrong = cmp.Or(batch.Wrong, theirs.Wrong)
	}
	return batch
}

// RunBesideWork is Run for a nonblocking or persistent form. Each repetition starts its requests, computes for
// that long, and waits for them. The times leave the computation out, and every rank's count.
func (b *Bench) RunBesideWork(epoch *uint64, lead, reps int, workNs int64) Batch {
	data := b.prepare(epoch, lead, reps)
	C.cb_run_beside_work(b.batch, C.int64_t(workNs))
	return b.collect(data)
}

// prepare lays the data of a batch out, and returns that of each slot.
func (b *Bench) prepare(epoch *uint64, lead, reps int) []pattern.Data {
	buffers, ownData := b.runner.buffersFor(b.task), b.task.kernel().Data
	slots, calls := b.layout.usage(lead + reps)
	data := make([]pattern.Data, slots)
	for slot := range data {
		*epoch++
		payload := b.payload
		payload.Epoch = *epoch
		data[slot] = payload
		if ownData != nil {
			data[slot] = ownData(payload, b.task.place(), calls)
		}
		b.layout.fill(buffers.send, buffers.receive, slot, data[slot])
	}
	if b.task.Cold && !b.task.CheckEach {
		b.runner.evictCache()
	}
	b.batch.lead = C.int(lead)
	b.batch.reps = C.int(reps)
	return data
}

// collect returns the times of the batch that has run, and checks its data.
func (b *Bench) collect(data []pattern.Data) Batch {
	lead, reps := b.batch.lead, b.batch.reps
	batch := Batch{
		Entered: clockReadings(&b.runner.entered)[lead:][:reps],
		Left:    clockReadings(&b.runner.left)[lead:][:reps],
	}
	receive := b.runner.buffersFor(b.task).receive
	for slot := 0; slot < len(data) && batch.Wrong == nil; slot++ {
		batch.Wrong = b.layout.check(receive, slot, data[slot])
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
