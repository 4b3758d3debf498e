package kernels

// #include "loop.h"
import "C"

import "unsafe"

// openThreads gives each further thread a bench, with a communicator and buffers of its own.
func (b *Bench) openThreads() {
	threads := b.task.kernel().Threads()
	if threads == 1 {
		return
	}
	everyRank := make([]int, b.task.Comm.Size)
	for rank := range everyRank {
		everyRank[rank] = rank
	}
	var cpus []int32
	for _, cpu := range b.task.CPUs {
		cpus = append(cpus, int32(cpu))
	}

	previous := b
	for thread := 1; thread < threads; thread++ {
		task := b.task
		task.Comm = b.task.Comm.Subset(everyRank)
		other := previous.runner.nextThread.newBench(task, b.layout, unsafe.Pointer(b.batch.function))
		other.batch.thread = C.int(thread)
		other.batch.cpus = other.table(cpus)
		other.batch.cpu_count = C.int(len(cpus))
		C.cb_set_up(other.batch) // no kernel with threads has a set-up that can fail
		previous.batch.next_thread = other.batch
		b.others = append(b.others, other)
		previous = other
	}
}

func (b *Bench) closeThreads() {
	for _, other := range b.others {
		other.Close()
		other.task.Comm.Free()
	}
}

// mergeTimes puts a further thread's times into the rank's. Threads that start each repetition together take from
// the first one's start to the last one's end. Those that run on by themselves give a sample each, in turn.
func (b *Bench) mergeTimes(own, ofRank Batch) {
	runsOn := b.batch.operations.repeat_chained != nil
	for i := range own.Entered {
		switch {
		case !runsOn:
			ofRank.Entered[i] = min(ofRank.Entered[i], own.Entered[i])
			ofRank.Left[i] = max(ofRank.Left[i], own.Left[i])
		case i%int(b.batch.threads) == int(b.batch.thread):
			ofRank.Entered[i] = own.Entered[i]
			ofRank.Left[i] = own.Left[i]
		}
	}
}
