package mpibind

/*
#include <stddef.h>
#include <sys/mman.h>

// Through libc, so that a library's registration cache sees the memory come and go.
// The pages are made all at once, which is several times quicker than a fault for each.
static void *map_memory(size_t size) {
  void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  return memory == MAP_FAILED ? NULL : memory;
}
*/
import "C"

import "unsafe"

// Alloc returns page-aligned C memory, or nil if there is none. MPI must be given no other kind: Go frees
// its pages without libc, so an RDMA registration cache would go on sending what they held before.
func Alloc(size int) []byte {
	memory := C.map_memory(C.size_t(max(size, 1)))
	if memory == nil {
		return nil
	}
	return unsafe.Slice((*byte)(memory), max(size, 1))[:size]
}

// Free releases what Alloc returned.
func Free(memory []byte) {
	if memory != nil {
		C.munmap(Address(memory), C.size_t(cap(memory)))
	}
}

// Address returns where a slice starts.
func Address[T any](slice []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(slice)) }

// A stage is C memory through which bookkeeping passes to and from MPI. Each use overwrites the last.
type stage struct{ memory []byte }

// The stages for a call's data, for its result, and for its list of ranks.
var outgoing, incoming, layout stage

// room returns space for n values.
func room[T any](s *stage, n int) []T {
	var value T
	size := n * int(unsafe.Sizeof(value))
	if size >= len(s.memory) {
		Free(s.memory)
		s.memory = Alloc(2*size + 1)
		if s.memory == nil {
			panic("out of memory for a rank's bookkeeping")
		}
	}
	return unsafe.Slice((*T)(Address(s.memory)), n)
}

// staged returns a copy of values in a stage.
func staged[T any](s *stage, values []T) []T {
	copied := room[T](s, len(values))
	copy(copied, values)
	return copied
}
