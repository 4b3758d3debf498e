package launch

import (
	"slices"

	"commbench/harness/diagnosis"
	"commbench/results"
)

// gpuAdvice follows a crash or a hang. A transport that hands a GPU's address to the kernel or to an adapter fails in
// its own way, and not by the fault that a rank can recognise.
const gpuAdvice = "The buffers were in GPU memory, which a library may take for some calls or transports and not " +
	"for others. If the same command works with --memory host, that is the cause: try another transport or build"

// addGPUAdvice adds to the fault of a job that died or hung, if its ranks had started with GPU buffers.
func (j *job) addGPUAdvice(fault *results.Fault) {
	hasStarted := func(rank diagnosis.Rank) bool { return rank.Status.Host != "" }
	if j.launch.Support.CUDA && slices.ContainsFunc(j.heard.Ranks, hasStarted) {
		fault.Message += ". " + gpuAdvice
	}
}
