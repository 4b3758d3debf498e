package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"commbench/harness/conduct"
	"commbench/harness/launch"
	"commbench/harness/plan"
	"commbench/harness/workload"
	"commbench/kernels/catalog"
)

// mostLaunches is far more than any comparison needs. It only catches a slip of the keyboard.
const mostLaunches = 10000

// A benchmark holds the flags that say what is measured. It is a command by itself, and another under compare.
type benchmark interface {
	// command returns a command with the benchmark's name, help and flags.
	// compared asks for the flags and defaults of a comparison.
	command(compared bool) *cobra.Command
	// workload returns what one launch does. It is told how many launches there will be at least.
	workload(placement plan.Placement, launches int) (workload.Workload, error)
}

// benchmarks has one for each kernel that is not hidden.
// All-pairs comes after the kernels that measure pairs, and before the first one that takes all ranks.
func benchmarks() []benchmark {
	var all []benchmark
	allPairsAt := -1
	for _, kernel := range catalog.All {
		if kernel.Hidden || kernel.TimesLaunch() {
			continue
		}
		if allPairsAt < 0 && kernel.Teams == catalog.AllRanks {
			allPairsAt = len(all)
		}
		all = append(all, newKernelFlags(kernel))
	}
	return slices.Insert(all, max(0, allPairsAt), benchmark(&allPairsFlags{}))
}

func benchmarkCommands() []*cobra.Command {
	var commands []*cobra.Command
	for _, b := range benchmarks() {
		commands = append(commands, benchmarkCommand(b))
	}
	return commands
}

func benchmarkCommand(b benchmark) *cobra.Command {
	var m conduct.Measurement
	var launches int
	command := b.command(false)
	addRankFlags(command, &m.Site)
	addSiteFlags(command, &m.Site)
	addCountersFlag(command, &m)
	addFlag(command, &launches, between(1, mostLaunches), flag{
		name: "launches", placeholder: "n", byDefault: "1",
		help: "Launch the ranks this many times. 'commbench compare' needs several launches to judge a saved result.",
	})
	addOutputFlags(command, &m.Output)
	command.RunE = func(*cobra.Command, []string) error { return runBenchmark(b, &m, launches) }
	return command
}

func runBenchmark(b benchmark, m *conduct.Measurement, launches int) error {
	if launches > 1 && launch.Placed() != nil {
		return errors.New("--launches needs commbench to start the ranks. Run it by itself, not under a launcher")
	}
	work, err := prepare(b, m, launches)
	if err != nil {
		return err
	}
	m.Header = m.Output.Header(version(), work.Kind, nil)
	m.Contact = work.Contact
	m.Support = work.Support
	m.Plan = work.Repeat(launches)
	return m.Run()
}

// prepare returns the benchmark's workload on the measurement's hosts, and prints its notice if it has one.
func prepare(b benchmark, m *conduct.Measurement, launches int) (workload.Workload, error) {
	work, err := b.workload(m.Site.Placement(), launches)
	if work.Notice != "" {
		fmt.Fprintln(os.Stderr, "commbench:", work.Notice)
	}
	return work, err
}

func addDurationFlag(command *cobra.Command, soak *plan.Soak) {
	addFlag(command, &soak.Duration, atLeast(time.Millisecond), flag{
		name: "duration", placeholder: "time",
		help: "Repeat the measurements for this long, such as 12h, to find rare faults. Memory use stays bounded.",
	})
}
