package rank

import (
	"commbench/harness/exit"
	"commbench/harness/rank/gpu"
	"commbench/harness/rank/relay"
	"commbench/harness/rank/seating"
	"commbench/results"
)

// gpuNodes lists the NUMA nodes that have GPUs, if the launch has buffers there.
func (r *rank) gpuNodes() []int {
	if !r.config.Support.CUDA {
		return nil
	}
	return gpu.Nodes()
}

// takeGPU gives the rank its GPU, if the launch has buffers there. number is the rank that the launcher gave it.
func (r *rank) takeGPU(library results.Library, number int) (err error) {
	if !r.config.Support.CUDA {
		return nil
	}
	if local, isKnown := seating.LocalRank(); isKnown {
		number = local
	}
	r.gpu, err = gpu.Take(library, number)
	return err
}

// proveGPU ends the rank unless the library can use the GPU's memory. It then tells rank 0 which GPU the rank has.
func (r *rank) proveGPU() {
	r.runner.UseGPU(r.giveUp)
	if err := r.gpu.Guard(r.giveUp); err != nil {
		r.giveUp(err)
	}
	if err := r.gpu.Try(r.runner, r.world); err != nil {
		r.giveUp(err)
	}
	for rank, described := range relay.Gather(r.world, r.gpu.Describe()) {
		r.start.Hosts[r.start.HostOf[rank]].AddToGPU(rank, described)
	}
}

// giveUp ends the launch from any goroutine, wherever the main thread is. It does not return.
func (r *rank) giveUp(err error) {
	if r.config.Unsupervised && r.world.Rank != 0 {
		// Nobody hears this rank's reports.
		exit.Now(exit.AsUnfinished(err))
	}
	// The supervisor, or the session on rank 0, tells the user and ends this process.
	r.watchdog.link.Report(GivingUp(r.world.Rank, err))
	select {}
}
