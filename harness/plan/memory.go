package plan

import (
	"fmt"
	"math"
	"slices"

	"github.com/docker/go-units"

	"commbench/kernels/catalog"
	"commbench/kernels/pattern"
	"commbench/results"
)

// Budgeted returns the step, or a Skip in its place if the ranks could not run it.
// Deciding here, before any rank hears of the step, is what makes all the ranks agree.
func Budgeted(start *results.Start, step Step) Step {
	reason := whyNotRun(start, step.Tasks())
	if reason == "" {
		return step
	}
	return Step{Skip: &results.Skip{
		Kernel:  step.Kernel,
		Options: step.Options,
		Ranks:   len(step.Teams[0]),
		Bytes:   step.Bytes,
		Reason:  reason,
	}}
}

// whyNotRun returns the reason for skipping a step with these tasks, or nothing.
func whyNotRun(start *results.Start, tasks []Task) string {
	taken := memoryUse{byMachine: map[string]int64{}, byGPU: map[gpuKey]int64{}}
	for _, task := range tasks {
		kernel := catalog.Of(task.Variant)
		if reason := WhyUnsupported(start, kernel); reason != "" {
			return reason
		}
		if element := pattern.FindType(task.Type); task.Bytes%int64(element.Size) != 0 {
			return fmt.Sprintf("a %s has %d bytes", element.Name, element.Size)
		}
		largestBuffer := taken.addTask(start, task)
		if kernel.Teams == catalog.AllRanks && largestBuffer > math.MaxInt32 {
			return "a rank's buffer would pass 2 GiB, where MPI libraries overflow"
		}
	}
	return taken.whyTooMuch(start)
}

// WhyUnsupported says which function of a kernel some host's library does not have. It is empty if none is lacking.
func WhyUnsupported(start *results.Start, kernel *catalog.Kernel) string {
	for _, host := range start.Hosts {
		for _, function := range kernel.Needs {
			if slices.Contains(host.Lacks, function) {
				return "the MPI library has no " + function
			}
		}
	}
	return ""
}

// A memoryUse has the bytes that a step's buffers take. Hosts that share a machine share its memory and its GPUs.
type memoryUse struct {
	byMachine map[string]int64
	byGPU     map[gpuKey]int64
}

type gpuKey struct{ machine, id string }

// whyTooMuch names a host or a GPU that has too little memory, or nothing.
// Buffers may take half of what is available, since libraries allocate as much again inside a collective.
func (u memoryUse) whyTooMuch(start *results.Start) string {
	tooMuch := func(available int64, where string) string {
		return fmt.Sprintf("the buffers would take over half of the %s of memory available on %s",
			units.BytesSize(float64(available)), where)
	}
	for _, host := range start.Hosts {
		for _, gpu := range host.GPUs {
			if gpu.Memory != nil && u.byGPU[gpuKey{host.Machine, gpu.ID}] > *gpu.Memory/2 {
				return tooMuch(*gpu.Memory, "GPU "+gpu.ID+" of "+host.Name)
			}
		}
		if u.byMachine[host.Machine] > host.Memory/2 {
			return tooMuch(host.Memory, host.Name)
		}
	}
	return ""
}

// addRank adds one rank's buffers. Those on a GPU take as much on the host, where their data is made and checked.
func (u memoryUse) addRank(start *results.Start, rank int, bytes int64, onGPU bool) {
	host := &start.Hosts[start.HostOf[rank]]
	u.byMachine[host.Machine] += bytes
	if gpu := host.GPUOf(rank); onGPU && gpu != nil {
		u.byGPU[gpuKey{host.Machine, gpu.ID}] += bytes
	}
}

// addTask adds the bytes of a task's buffers, and returns the size of the largest buffer.
// One rank stands for all that are not the root, so that the time does not grow with the square of the ranks.
func (u memoryUse) addTask(start *results.Start, task Task) (largestBuffer int64) {
	kernel := catalog.Of(task.Variant)
	for _, team := range task.Teams {
		at := catalog.Place{Variant: task.Variant, Rank: task.Root, Ranks: len(team), Bytes: task.Bytes}
		at.Window = task.Window
		rootSend, rootReceive := kernel.Memory(at)
		at.Rank = (task.Root + len(team) - 1) % len(team)
		send, receive := kernel.Memory(at)
		largestBuffer = max(largestBuffer, rootSend, rootReceive)
		for i, rank := range team {
			bytes := send + receive
			if i == task.Root {
				bytes = rootSend + rootReceive
			}
			u.addRank(start, rank, bytes, kernel.Support.CUDA)
		}
	}
	return largestBuffer
}
