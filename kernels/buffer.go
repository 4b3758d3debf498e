package kernels

import (
	"fmt"
	"unsafe"

	"commbench/mpibind"
)

// A buffer is memory that MPI sends from or receives into. Go reaches its content only through write and read,
// so it need not be memory that the processor can touch.
type buffer interface {
	// reserve makes it at least that large. Its content and its address may change.
	reserve(size int64) error
	address() unsafe.Pointer
	// write has fill produce that many bytes, and puts them at the offset.
	write(offset, size int64, fill func([]byte))
	// read returns bytes that are valid until the buffer is next used.
	read(offset, size int64) []byte
}

// hostMemory is a buffer in the processor's own memory. Its zero value is empty.
type hostMemory struct{ bytes []byte }

func (m *hostMemory) reserve(size int64) error {
	if m.bytes != nil && int64(len(m.bytes)) >= size {
		return nil
	}
	mpibind.Free(m.bytes)
	m.bytes = mpibind.Alloc(int(size))
	if m.bytes == nil {
		const remedy = "choose smaller --sizes, or raise the memory limit (ulimit -v)"
		return fmt.Errorf("cannot allocate %d bytes: %s", size, remedy)
	}
	clear(m.bytes) // so that no page is first touched while it is being timed
	return nil
}

func (m *hostMemory) address() unsafe.Pointer { return mpibind.Address(m.bytes) }

func (m *hostMemory) write(offset, size int64, fill func([]byte)) { fill(m.read(offset, size)) }

func (m *hostMemory) read(offset, size int64) []byte { return m.bytes[offset:][:size] }
