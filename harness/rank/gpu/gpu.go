// Package gpu gives a rank its GPU, and finds out whether the MPI library can use that GPU's memory.
//
// It tries the library and does not ask it, because MPIX_Query_cuda_support is wrong both ways. Open MPI without CUDA
// says no even where its UCX takes the memory, and Open MPI 4 with CUDA says yes whatever the transport.
// The library of the standard ABI has no such function.
package gpu

import (
	"cmp"
	"fmt"
	"sync/atomic"

	"commbench/harness/host"
	"commbench/harness/plan"
	"commbench/kernels"
	"commbench/kernels/cuda"
	"commbench/mpibind"
	"commbench/results"
)

// A GPU is the one that holds this rank's buffers.
type GPU struct {
	device  *cuda.Device
	library library
	// step is the one under way, or nil before the first.
	step atomic.Pointer[plan.Step]
}

// Nodes lists the NUMA nodes that the GPUs are on. It is empty where there is no GPU, which Take then explains.
func Nodes() (nodes []int) {
	devices, _ := cuda.Devices()
	for _, device := range devices {
		if node := host.This.NodeOfDevice(device.BusID); node != nil {
			nodes = append(nodes, *node)
		}
	}
	return nodes
}

// Take makes the nearest GPU this thread's, and switches the library's support for it on. It comes after the rank has
// taken its seat, and before MPI starts, since libraries then choose their ports by the GPU.
func Take(loaded results.Library, localRank int) (*GPU, error) {
	devices, err := cuda.Devices()
	if err != nil {
		return nil, fmt.Errorf("--memory cuda needs a GPU, but %w", err)
	}
	var nodes []*int
	for _, device := range devices {
		nodes = append(nodes, host.This.NodeOfDevice(device.BusID))
	}
	nearest := host.This.Topology(host.Allowed()).NearestGPU(nodes, localRank)
	g := &GPU{device: devices[nearest], library: identify(loaded)}
	if err := g.use(); err != nil {
		return nil, err
	}
	return g, g.library.enableCUDA()
}

func (g *GPU) id() string { return cmp.Or(g.device.BusID, fmt.Sprint(g.device.Ordinal)) }

func (g *GPU) use() error {
	if err := g.device.Use(); err != nil {
		const remedy = "See with nvidia-smi whether it is full, or is in a mode that admits only one process"
		return fmt.Errorf("cannot use GPU %s: %w. %s", g.id(), err, remedy)
	}
	return nil
}

// Guard comes once MPI has started. From then on, if the library touches the GPU's memory as if it were the host's,
// the thread that did so stops for ever, and another calls giveUp.
func (g *GPU) Guard(giveUp func(error)) error {
	cuda.Guard(func() { giveUp(g.library.touched(g.step.Load())) })
	// A library that looks at every GPU as it starts may leave another one current.
	return g.use()
}

// Enter notes the step that the rank is in, so that a refusal can name it. A rank that has no GPU may call it too.
func (g *GPU) Enter(step *plan.Step) {
	if g != nil {
		g.step.Store(step)
	}
}

// Try refuses a library that cannot pass one small message through the GPU's memory. Every rank calls it.
func (g *GPU) Try(runner *kernels.Runner, world mpibind.Comm) error {
	accepted, err := runner.TryGPUMemory(world)
	if err != nil || accepted {
		return err
	}
	return g.library.refusal()
}

// Describe returns the GPU's facts, without its ranks.
func (g *GPU) Describe() *results.GPU {
	described := &results.GPU{ID: g.id(), Name: g.device.Name, NUMA: host.This.NodeOfDevice(g.device.BusID)}
	if free, err := cuda.FreeBytes(); err == nil {
		described.Memory = &free
	}
	return described
}
