package mpibind

/*
#include "mpibind.h"

// Go memory is safe to pass only for the length of one C call, so each of these starts and ends its request.
static void quiet_barrier(cb_handle comm) {
  cb_handle request;
  cb_Ibarrier(comm, &request);
  cb_wait_quietly(&request);
}
static void quiet_bcast(void *data, int size, cb_handle comm) {
  cb_handle request;
  cb_Ibcast(data, size, cb_mpi.byte, 0, comm, &request);
  cb_wait_quietly(&request);
}
static void quiet_gather(void *data, int size, void *all, int *sizes, int *offsets, cb_handle comm) {
  cb_handle request;
  cb_Igatherv(data, size, cb_mpi.byte, all, sizes, offsets, cb_mpi.byte, 0, comm, &request);
  cb_wait_quietly(&request);
}
static void receive(void *data, int size, int from, int tag, cb_handle comm) {
  cb_Recv(data, size, cb_mpi.byte, from, tag, comm, CB_IGNORE);
}
static int test(void *request, int *done) { return cb_Test(request, done, CB_IGNORE); }
*/
import "C"

import (
	"slices"
	"unsafe"
)

// A Comm is a communicator. Its methods carry a run's bookkeeping and are never timed.
// Rank 0 is the root of every one. An error in MPI is fatal, unless ReturnErrors is in force.
type Comm struct {
	Handle     Handle
	Rank, Size int
}

func newComm(handle C.cb_handle) Comm {
	var rank, size C.int
	C.cb_Comm_rank(handle, &rank)
	C.cb_Comm_size(handle, &size)
	return Comm{Handle(handle), int(rank), int(size)}
}

func (c Comm) c() C.cb_handle { return C.cb_handle(c.Handle) }

// Subset makes a communicator of the given ranks, in that order. They alone call it.
func (c Comm) Subset(ranks []int) Comm {
	members := make([]C.int, len(ranks))
	for i, rank := range ranks {
		members[i] = C.int(rank)
	}
	var all, group, made handleSlot
	C.cb_Comm_group(c.c(), all.address())
	C.cb_Group_incl(all.get(), C.int(len(members)), &members[0], group.address())
	C.cb_Comm_create_group(c.c(), group.get(), 0, made.address())
	C.cb_Group_free(group.address())
	C.cb_Group_free(all.address())
	return newComm(made.get())
}

// Free releases a communicator that Subset made.
func (c Comm) Free() {
	var slot handleSlot
	slot.set(c.c())
	C.cb_Comm_free(slot.address())
}

// A handleSlot is where MPI writes a handle, which is an int or a pointer.
type handleSlot struct {
	wide   C.cb_handle
	narrow C.int
}

func (s *handleSlot) address() unsafe.Pointer {
	if C.cb_mpi.pointer_handles != 0 {
		return unsafe.Pointer(&s.wide)
	}
	return unsafe.Pointer(&s.narrow)
}

func (s *handleSlot) get() C.cb_handle  { return s.wide | C.cb_handle(uint32(s.narrow)) }
func (s *handleSlot) set(h C.cb_handle) { s.wide, s.narrow = h, C.int(h) }

// ReturnErrors makes errors on c show in Request.Test, or be fatal again.
func (c Comm) ReturnErrors(on bool) {
	handler := Constant("MPI_ERRORS_ARE_FATAL")
	if on {
		handler = Constant("MPI_ERRORS_RETURN")
	}
	C.cb_Comm_set_errhandler(c.c(), C.cb_handle(handler))
}

// Barrier returns on all ranks at nearly the same time.
func (c Comm) Barrier() { C.cb_Barrier(c.c()) }

// QuietBarrier is a barrier in which waiting ranks sleep. So are QuietBroadcast and QuietGather.
func (c Comm) QuietBarrier() { C.quiet_barrier(c.c()) }

// QuietBroadcast returns the root's data on every rank.
func (c Comm) QuietBroadcast(data []byte) []byte {
	size := C.int(len(data))
	C.quiet_bcast(unsafe.Pointer(&size), C.sizeof_int, c.c())
	if c.Rank != 0 {
		data = make([]byte, size)
	}
	C.quiet_bcast(Address(data), size, c.c())
	return data
}

// QuietGather returns every rank's data on the root. Libraries send a gatherv straight there, so it needs no link between other ranks.
func (c Comm) QuietGather(data []byte) [][]byte {
	sizes, offsets := make([]C.int, c.Size), make([]C.int, c.Size+1)
	for rank := range sizes {
		offsets[rank] = C.int(rank) * C.sizeof_int
	}
	length, widths := C.int(len(data)), slices.Repeat([]C.int{C.sizeof_int}, c.Size)
	C.quiet_gather(unsafe.Pointer(&length), C.sizeof_int, Address(sizes), &widths[0], &offsets[0], c.c())
	for rank, size := range sizes {
		offsets[rank+1] = offsets[rank] + size
	}
	all := make([]byte, offsets[c.Size]+1)
	C.quiet_gather(Address(data), C.int(len(data)), Address(all), &sizes[0], &offsets[0], c.c())
	if c.Rank != 0 {
		return nil
	}
	parts := make([][]byte, c.Size)
	for rank := range parts {
		parts[rank] = all[offsets[rank]:offsets[rank+1]]
	}
	return parts
}

// Broadcast overwrites values with the root's.
func (c Comm) Broadcast(values []int64) {
	C.cb_Bcast(Address(values), C.int(8*len(values)), C.cb_mpi.byte, 0, c.c())
}

// Max returns, on the root, the largest of the ranks' values at each index.
func (c Comm) Max(values []int64) []int64 {
	largest := make([]int64, len(values))
	C.cb_Reduce(Address(values), Address(largest), C.int(len(values)),
		C.cb_handle(Constant("MPI_INT64_T")), C.cb_handle(Constant("MPI_MAX")), 0, c.c())
	return largest
}

// Send sends values to one rank.
func (c Comm) Send(values []int64, to, tag int) {
	C.cb_Send(Address(values), C.int(8*len(values)), C.cb_mpi.byte, C.int(to), C.int(tag), c.c())
}

// Receive fills values from one rank.
func (c Comm) Receive(values []int64, from, tag int) {
	C.receive(Address(values), C.int(8*len(values)), C.int(from), C.int(tag), c.c())
}

// A Request is a transfer under way.
type Request struct {
	slot   handleSlot
	failed bool
}

// StartSend begins to send memory that came from Alloc.
func (c Comm) StartSend(memory []byte, to, tag int) *Request {
	r := &Request{}
	r.failed = C.cb_Isend(Address(memory), C.int(len(memory)), C.cb_mpi.byte, C.int(to), C.int(tag), c.c(), r.slot.address()) != 0
	return r
}

// StartReceive begins to receive into memory that came from Alloc.
func (c Comm) StartReceive(memory []byte, from, tag int) *Request {
	r := &Request{}
	r.failed = C.cb_Irecv(Address(memory), C.int(len(memory)), C.cb_mpi.byte, C.int(from), C.int(tag), c.c(), r.slot.address()) != 0
	return r
}

// Test reports whether the transfer has succeeded. One that failed never does.
func (r *Request) Test() bool {
	var done C.int
	r.failed = r.failed || C.test(r.slot.address(), &done) != 0
	return !r.failed && done != 0
}
