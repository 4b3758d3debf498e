package mpibind

/*
#include <stdlib.h>
#include <string.h>
#include "mpibind.h"

static void quiet_barrier(cb_handle comm) {
  cb_handle request;
  cb_Ibarrier(comm, &request);
  cb_wait_quietly(&request);
}

static void receive(void *data, int size, int from, int tag, cb_handle comm) {
  cb_Recv(data, size, cb_mpi.byte, from, tag, comm, CB_IGNORE);
}

// Returns 1 if the request is done, 0 if it is not, and -1 if it failed.
static int test(void *request) {
  int done = 0;
  if (cb_Test(request, &done, CB_IGNORE) != 0) return -1;
  return done != 0;
}

// Sets the state of each request that has ended, as test returns it. packed has room for all their handles.
static void test_all(int count, const uintptr_t *requests, void *packed, int *states) {
  const size_t size = (char *)cb_request(packed, 1) - (char *)packed;
  for (int i = 0; i < count; i++) memcpy(cb_request(packed, i), (void *)requests[i], size);
  for (;;) {
    int index = -1, done = 0;
    const int error = cb_Testany(count, packed, &index, &done, CB_IGNORE);
    if (index < 0 || index >= count || (!done && !error)) return;
    states[index] = error ? -1 : 1;
    if (error) return;
  }
}

static cb_handle subset(cb_handle comm, int size, const int *ranks) {
  cb_handle_slot all, group, made;
  cb_Comm_group(comm, &all);
  cb_Group_incl(cb_handle_in(all), size, ranks, &group);
  cb_Comm_create_group(comm, cb_handle_in(group), 0, &made);
  cb_Group_free(&group);
  cb_Group_free(&all);
  return cb_handle_in(made);
}

static void free_comm(cb_handle comm) {
  cb_handle_slot slot = {.as_pointer = comm};
  if (!cb_mpi.pointer_handles) slot.as_int = (unsigned)comm;
  cb_Comm_free(&slot);
}
*/
import "C"

import (
	"slices"
	"time"
	"unsafe"
)

// A Comm is a communicator. Its methods carry a run's bookkeeping and are never timed.
// Rank 0 is the root of every one. An error in MPI is fatal, unless ReturnErrors is in force.
type Comm struct {
	Handle     Handle
	Rank, Size int
}

func newComm(handle C.cb_handle) Comm {
	answers := room[C.int](&incoming, 2)
	C.cb_Comm_rank(handle, &answers[0])
	C.cb_Comm_size(handle, &answers[1])
	return Comm{Handle(handle), int(answers[0]), int(answers[1])}
}

func (c Comm) handle() C.cb_handle { return C.cb_handle(c.Handle) }

// Subset makes a communicator of the given ranks, in that order. They alone call it.
func (c Comm) Subset(ranks []int) Comm {
	members := room[C.int](&layout, len(ranks))
	for i, rank := range ranks {
		members[i] = C.int(rank)
	}
	return newComm(C.subset(c.handle(), C.int(len(members)), &members[0]))
}

// Free releases a communicator that Subset made.
func (c Comm) Free() { C.free_comm(c.handle()) }

// ReturnErrors makes errors on c show in Request.Test, or be fatal again.
func (c Comm) ReturnErrors(on bool) {
	handler := Constant("MPI_ERRORS_ARE_FATAL")
	if on {
		handler = Constant("MPI_ERRORS_RETURN")
	}
	C.cb_Comm_set_errhandler(c.handle(), C.cb_handle(handler))
}

// Barrier returns on all ranks at nearly the same time.
func (c Comm) Barrier() { C.cb_Barrier(c.handle()) }

// QuietBarrier is a barrier in which waiting ranks sleep.
func (c Comm) QuietBarrier() { C.quiet_barrier(c.handle()) }

// QuietSend sends each message to its rank, all at once, and sleeps until they have gone.
func (c Comm) QuietSend(messages [][]byte, to []int, tag int) {
	rest := staged(&outgoing, slices.Concat(messages...))
	requests := make([]*Request, len(messages))
	for i, message := range messages {
		requests[i] = c.StartSend(rest[:len(message)], to[i], tag)
		rest = rest[len(message):]
	}
	for _, request := range requests {
		request.WaitQuietly()
	}
}

// QuietReceive sleeps until a message of each size has come from its rank, and returns them.
func (c Comm) QuietReceive(sizes, from []int, tag int) [][]byte {
	total := 0
	for _, size := range sizes {
		total += size
	}
	rest := room[byte](&incoming, total)
	messages := make([][]byte, len(sizes))
	requests := make([]*Request, len(sizes))
	for i, size := range sizes {
		messages[i], rest = rest[:size], rest[size:]
		requests[i] = c.StartReceive(messages[i], from[i], tag)
	}
	for i, request := range requests {
		request.WaitQuietly()
		messages[i] = slices.Clone(messages[i])
	}
	return messages
}

// Broadcast overwrites values with the root's.
func (c Comm) Broadcast(values []int64) {
	message := staged(&outgoing, values)
	C.cb_Bcast(Address(message), C.int(C.sizeof_int64_t*len(values)), C.cb_mpi.byte, 0, c.handle())
	copy(values, message)
}

// Max returns, on the root, the largest of the ranks' values at each index.
func (c Comm) Max(values []int64) []int64 {
	largest := room[int64](&incoming, len(values))
	C.cb_Reduce(Address(staged(&outgoing, values)), Address(largest), C.int(len(values)),
		C.cb_handle(Constant("MPI_INT64_T")), C.cb_handle(Constant("MPI_MAX")), 0, c.handle())
	return slices.Clone(largest)
}

// Send sends values to one rank.
func (c Comm) Send(values []int64, to, tag int) {
	message := staged(&outgoing, values)
	C.cb_Send(Address(message), C.int(C.sizeof_int64_t*len(values)), C.cb_mpi.byte, C.int(to), C.int(tag), c.handle())
}

// Receive fills values from one rank.
func (c Comm) Receive(values []int64, from, tag int) {
	message := room[int64](&incoming, len(values))
	C.receive(Address(message), C.int(C.sizeof_int64_t*len(values)), C.int(from), C.int(tag), c.handle())
	copy(values, message)
}

// A Request is a transfer under way.
type Request struct {
	handle unsafe.Pointer
	failed bool
	// succeeded is set by TestAll.
	succeeded bool
}

// StartSend begins to send memory that came from Alloc.
func (c Comm) StartSend(memory []byte, to, tag int) *Request {
	handle := C.malloc(C.sizeof_cb_handle)
	size := C.int(len(memory))
	failure := C.cb_Isend(Address(memory), size, C.cb_mpi.byte, C.int(to), C.int(tag), c.handle(), handle)
	return &Request{handle: handle, failed: failure != 0}
}

// StartReceive begins to receive into memory that came from Alloc.
func (c Comm) StartReceive(memory []byte, from, tag int) *Request {
	handle := C.malloc(C.sizeof_cb_handle)
	size := C.int(len(memory))
	failure := C.cb_Irecv(Address(memory), size, C.cb_mpi.byte, C.int(from), C.int(tag), c.handle(), handle)
	return &Request{handle: handle, failed: failure != 0}
}

// StartBarrier enters a barrier without waiting. The request succeeds once every rank has entered it.
func (c Comm) StartBarrier() *Request {
	handle := C.malloc(C.sizeof_cb_handle)
	failure := C.cb_Ibarrier(c.handle(), handle)
	return &Request{handle: handle, failed: failure != 0}
}

// WaitQuietly sleeps until the request is done, after which it is gone.
func (r *Request) WaitQuietly() {
	C.cb_wait_quietly(r.handle)
	C.free(r.handle)
}

// Test reports whether the transfer has succeeded, after which the request is gone. One that failed never does.
func (r *Request) Test() bool {
	if r.failed {
		return false
	}
	state := C.test(r.handle)
	r.failed = state < 0
	if state > 0 {
		C.free(r.handle)
	}
	return state > 0
}

// TestAll lets the library make progress, and notes which of the requests have ended. A nil one is left out.
// A library may give up the processor in each call that finds nothing done, so this makes only one such call.
func TestAll(requests []*Request) {
	hasEnded := func(r *Request) bool { return r == nil || r.failed || r.succeeded }
	open := slices.DeleteFunc(slices.Clone(requests), hasEnded)
	if len(open) == 0 {
		return
	}
	handles := room[C.uintptr_t](&layout, len(open))
	for i, request := range open {
		handles[i] = C.uintptr_t(uintptr(request.handle))
	}
	packed := room[C.cb_handle](&outgoing, len(open))
	states := room[C.int](&incoming, len(open))
	clear(states)
	C.test_all(C.int(len(open)), &handles[0], Address(packed), &states[0])
	for i, request := range open {
		request.failed = states[i] < 0
		request.succeeded = states[i] > 0
		if request.succeeded {
			C.free(request.handle)
		}
	}
}

// Succeeded reports whether TestAll has found the transfer done.
func (r *Request) Succeeded() bool { return r.succeeded }

const (
	// A waiting rank sleeps for up to sleepPerRank for each rank of the launch, within these bounds. Hundreds of ranks
	// that share a few cores would otherwise take them all just to look whether their wait is over.
	sleepPerRank       = 250 * time.Microsecond
	longestSleepOfFew  = 10 * time.Millisecond
	longestSleepOfMany = 50 * time.Millisecond
)

// LongestSleep is how long a rank of a launch of this size sleeps at most, between two looks at what it waits for.
func (c Comm) LongestSleep() time.Duration {
	return min(max(longestSleepOfFew, time.Duration(c.Size)*sleepPerRank), longestSleepOfMany)
}
