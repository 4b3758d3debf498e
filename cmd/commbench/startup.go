package main

import (
	"github.com/spf13/cobra"

	"commbench/cmd/commbench/guide"
	"commbench/harness/plan"
	"commbench/harness/workload"
	"commbench/kernels/catalog"
)

// startupLaunches give the median an interval that leaves out the slowest launch, which is often the first.
const startupLaunches = 10

// startupFlags is the benchmark of a kernel that times its launch. It has no flags of its own.
type startupFlags struct{ kernel *catalog.Kernel }

func (s *startupFlags) command(bool) *cobra.Command {
	return &cobra.Command{
		Use:     s.kernel.Name,
		Short:   s.kernel.Summary,
		Long:    kernelHelp(s.kernel),
		Example: s.kernel.Example,
		Args:    guide.NoArguments,
	}
}

func (s *startupFlags) workload(placement plan.Placement, _ int) (workload.Workload, error) {
	return workload.Startup(s.kernel, placement)
}
