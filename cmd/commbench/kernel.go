package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"commbench/cmd/commbench/guide"
	"commbench/harness/conduct"
	"commbench/harness/curves/sweep"
	"commbench/harness/notation"
	"commbench/harness/plan"
	"commbench/harness/workload"
	"commbench/kernels/catalog"
)

const (
	// mostReps is more than anyone can wait for: it takes days even at the lowest latency.
	mostReps int64 = 1 << 40
	// A comparison makes many launches, so each launch takes every second size, and spends less time on each size.
	comparedSizeFactor = "*4"
	comparedBudget     = 3 * time.Millisecond
)

// kernelFlags is the benchmark of one kernel. Its whole command follows from the kernel's declaration.
type kernelFlags struct {
	kernel   *catalog.Kernel
	settings catalog.Settings
	sweep    sweep.Plan
}

func newKernelFlags(kernel *catalog.Kernel) *kernelFlags {
	k := &kernelFlags{kernel: kernel, settings: kernel.Defaults()}
	k.sweep.Elapsed = conduct.Elapsed
	return k
}

func (k *kernelFlags) command(compared bool) *cobra.Command {
	command := &cobra.Command{
		Use:     k.kernel.Name,
		Short:   k.kernel.Summary,
		Long:    kernelHelp(k.kernel),
		Example: cmp.Or(k.kernel.Example, fmt.Sprintf("  commbench %s --hosts node01,node02", k.kernel.Name)),
		Args:    guide.NoArguments,
	}
	asInOSU := "osu_" + strings.ReplaceAll(k.kernel.Name, "-", "_")
	command.SuggestFor = append([]string{asInOSU, asInOSU + "_latency"}, k.kernel.Synonyms...)
	sizes := k.kernel.Sizes
	if compared {
		sizes += comparedSizeFactor
		k.sweep.Budget = comparedBudget
		k.sweep.Compared = true
	}
	if k.kernel.TakesSizes() {
		addFlag(command, &k.sweep.Sizes, notation.Sizes, flag{
			name: "sizes", placeholder: "list", byDefault: sizes,
			help: "Measure these message sizes, such as 0,8,40K. " +
				"The range 1K..4M doubles the size, 0..8K+512 adds 512, and 1..4M*4 multiplies by 4. " +
				"The range 1K..4M/4 has four sizes for each doubling.",
		})
	}
	addFlag(command, &k.sweep.Reps, between(1, mostReps), flag{
		name: "reps", placeholder: "n",
		help: "Time exactly this many repetitions. " +
			"The default is as many as fit in a few milliseconds, and at least 6.",
	})
	if !compared {
		addDurationFlag(command, &k.sweep.Soak)
	}
	for _, option := range k.kernel.Options {
		addOptionFlag(command, option, &k.settings)
	}
	return command
}

// kernelHelp says what the kernel does, and then what its times are, with one sentence on each line.
func kernelHelp(kernel *catalog.Kernel) string {
	explanation := strings.ReplaceAll(kernel.Repetition.Explanation, ". ", ".\n")
	return guide.Sentence(kernel.Summary) + "\n\n" + explanation
}

func (k *kernelFlags) workload(placement plan.Placement, launches int) (workload.Workload, error) {
	k.sweep.Placement = placement
	k.sweep.Launches = launches
	return workload.Sweep(k.kernel, k.settings, k.sweep)
}
