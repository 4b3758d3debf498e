package main

import (
	"github.com/spf13/cobra"

	"commbench/cmd/commbench/guide"
	"commbench/harness/allpairs"
	"commbench/harness/conduct"
	"commbench/harness/notation"
	"commbench/harness/plan"
	"commbench/harness/workload"
)

// mostPairReps keeps the count of a pair's samples within 32 bits.
const mostPairReps int64 = 1 << 30

const (
	allPairsHelp = `Measure the latency of every pair of hosts, and the bandwidth in each direction.

With more than one rank on a host, the pairs of ranks within that host are measured too.
Pairs that share no host are measured at the same time, unless you give --serial.
To have the hosts judged as good or bad, use 'commbench accept'.`

	allPairsExample = `  # Measure 16 hosts, with two ranks on each.
  commbench allpairs --hosts node[01-16] --ppn 2

  # Give each host only four partners, and save the report as a web page.
  commbench allpairs --hostfile hosts --partners 4 --format html >pairs.html`
)

// allPairsFlags is the benchmark of every pair.
type allPairsFlags struct{ plan allpairs.Plan }

func (a *allPairsFlags) command(compared bool) *cobra.Command {
	command := &cobra.Command{
		Use:     "allpairs",
		Short:   "measure latency and bandwidth for every pair of hosts",
		Long:    allPairsHelp,
		Example: allPairsExample,
		Args:    guide.NoArguments,
	}
	addFlag(command, &a.plan.Sizes, notation.Sizes, flag{
		name: "sizes", placeholder: "list", byDefault: "8,1M",
		help: "Measure these message sizes. Sizes up to 1K run as a ping-pong, and larger ones are streamed each way.",
	})
	addFlag(command, &a.plan.Reps, between(1, mostPairReps), flag{
		name: "reps", placeholder: "n",
		help: "Time exactly this many repetitions for each pair.",
	})
	addFlag(command, &a.plan.Partners, between(1, plan.MaxRanks), flag{
		name: "partners", placeholder: "n",
		help: "Pair each host with only this many others. This is much quicker on a large cluster.",
	})
	if !compared {
		addDurationFlag(command, &a.plan.Soak)
	}
	command.Flags().BoolVar(&a.plan.Serial, "serial", false, "Measure one pair at a time.")
	command.Flags().BoolVar(&a.plan.EveryRank, "every-rank", false,
		"Measure all pairs of ranks between two hosts, and not only a sample of them.")
	return command
}

func (a *allPairsFlags) workload(placement plan.Placement, launches int) (workload.Workload, error) {
	a.plan.Launches = launches
	a.plan.Elapsed = conduct.Elapsed
	return workload.AllPairs(a.plan, placement)
}
