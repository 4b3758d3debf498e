package kernels

/*
#include "loop.h"

// The first rank receives before it sends. Libraries copy a small message that arrives, so one that cannot reach the
// memory faults here, whatever its transport would have made of the address.
static int bounce(cb_handle comm, int is_first, int other, void *memory, int bytes) {
  int failure = 0;
  if (is_first) failure = cb_Recv(memory, bytes, cb_mpi.byte, other, CB_TAG_DATA, comm, CB_IGNORE);
  if (!failure) failure = cb_Send(memory, bytes, cb_mpi.byte, other, CB_TAG_DATA, comm);
  if (!failure && !is_first) failure = cb_Recv(memory, bytes, cb_mpi.byte, other, CB_TAG_DATA, comm, CB_IGNORE);
  return failure;
}
*/
import "C"

import (
	"cmp"
	"fmt"
	"unsafe"

	"commbench/kernels/cuda"
	"commbench/mpibind"
)

// trialBytes is small enough for every library to send eagerly.
const trialBytes = 8

// UseGPU gives the runner buffers on this thread's GPU. If the driver cannot copy their content, they call giveUp,
// which must not return.
func (r *Runner) UseGPU(giveUp func(error)) {
	r.onGPU = messageBuffers{send: &gpuMemory{giveUp: giveUp}, receive: &gpuMemory{giveUp: giveUp}}
}

// TryGPUMemory passes a message from the last rank's host memory to the first rank's GPU, and back. Every rank calls
// it. It reports whether the library took the message without an error, and leaves the data to the kernels' checks.
func (r *Runner) TryGPUMemory(world mpibind.Comm) (accepted bool, err error) {
	memory, other := r.onGPU.receive, world.Size-1
	switch world.Rank {
	case 0:
	case other:
		memory, other = r.onHost.receive, 0
	default:
		return true, nil
	}
	if err := memory.reserve(trialBytes); err != nil {
		return false, err
	}
	world.ReturnErrors(true)
	defer world.ReturnErrors(false)
	failure := C.bounce(C.cb_handle(world.Handle), cBool(world.Rank == 0), C.int(other), memory.address(), trialBytes)
	return failure == 0, nil
}

// gpuMemory is a buffer in the memory of this thread's GPU.
type gpuMemory struct {
	start cuda.Address
	size  int64
	// stage is where the processor makes and checks the content.
	stage  hostMemory
	giveUp func(error)
}

func (m *gpuMemory) reserve(size int64) error {
	size = max(size, 1) // the driver has no empty blocks
	if m.size >= size {
		return nil
	}
	if err := cmp.Or(m.release(), m.stage.reserve(size)); err != nil {
		return err
	}
	start, err := cuda.Alloc(size)
	if err != nil {
		const remedy = "Choose smaller --sizes, or see with nvidia-smi what else uses it"
		return fmt.Errorf("cannot allocate %d bytes on the GPU: %w. %s", size, err, remedy)
	}
	m.start, m.size = start, size
	return nil
}

func (m *gpuMemory) release() error {
	if m.size == 0 {
		return nil
	}
	m.size = 0
	return cuda.Free(m.start)
}

func (m *gpuMemory) address() unsafe.Pointer { return m.start.Pointer() }

func (m *gpuMemory) write(offset, size int64, fill func([]byte)) {
	data := m.stage.read(0, size)
	fill(data)
	m.mustCopy(cuda.Write(m.start+cuda.Address(offset), data))
}

func (m *gpuMemory) read(offset, size int64) []byte {
	data := m.stage.read(0, size)
	m.mustCopy(cuda.Read(data, m.start+cuda.Address(offset)))
	return data
}

func (m *gpuMemory) mustCopy(err error) {
	if err != nil {
		const remedy = "See nvidia-smi, and look for Xid errors in that host's kernel log"
		m.giveUp(fmt.Errorf("the GPU failed: %w. %s", err, remedy))
	}
}
