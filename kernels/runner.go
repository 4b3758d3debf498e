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
	onHost, onGPU                     messageBuffers
	requests, entered, left, eviction hostMemory
	// nextThread has the buffers of the next thread, once a task has needed them.
	nextThread *Runner
}

type messageBuffers struct{ send, receive buffer }

// NewRunner returns a runner whose buffers are empty.
func NewRunner() *Runner {
	return &Runner{onHost: messageBuffers{send: &hostMemory{}, receive: &hostMemory{}}}
}

func (r *Runner) buffersFor(task Task) messageBuffers {
	if task.kernel().Support.CUDA {
		return r.onGPU
	}
	return r.onHost
}

// Reserve makes the buffers large enough for a task. It must not make them grow while a Bench is open.
func (r *Runner) Reserve(task Task) error {
	return r.reserve(task, layOut(task), task.kernel().Threads())
}

func (r *Runner) reserve(task Task, l layout, threads int) error {
	requests := spareRequests + (l.messages()+1)*(len(l.sent)+len(l.received))
	buffers := r.buffersFor(task)
	err := cmp.Or(
		buffers.send.reserve(l.bufferBytes(l.sent)),
		buffers.receive.reserve(l.bufferBytes(l.received)),
		r.requests.reserve(C.sizeof_cb_handle*int64(requests)),
		r.entered.reserve(C.sizeof_int64_t*maxBatch),
		r.left.reserve(C.sizeof_int64_t*maxBatch),
		r.eviction.reserve(evictionFactor*int64(task.CacheBytes)),
	)
	if err != nil || threads == 1 {
		return err
	}
	if r.nextThread == nil {
		r.nextThread = NewRunner()
	}
	return r.nextThread.reserve(task, l, threads-1)
}
