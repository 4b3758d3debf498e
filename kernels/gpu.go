package kernels

import (
	"errors"

	"commbench/results"
)

// PrepareGPU is called on every rank of a launch whose buffers lie in a GPU's memory.
// It comes after the rank has taken its core and loaded the MPI library, and before MPI starts.
func PrepareGPU(results.Library) error { return errors.New("this build has no GPU buffers") }

// newGPUBuffer returns an empty buffer in the memory of the rank's GPU.
func newGPUBuffer() buffer { return &hostMemory{} }
