package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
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
	// workload returns what is measured. It is told how many times that will be done at least.
	workload(placement plan.Placement, launches int) (workload.Workload, error)
}

// The titles under which the help lists the benchmarks, in its order.
const (
	wholeGroup    = "Benchmarks of the whole:"
	pairGroup     = "Point-to-point benchmarks:"
	oneSidedGroup = "One-sided benchmarks:"
	teamGroup     = "Benchmarks in which all ranks take part:"
)

// addBenchmarks gives a parent a command for the suite, for all pairs, and for each kernel that is not hidden.
func addBenchmarks(parent *cobra.Command, commandOf func(benchmark) *cobra.Command) {
	groups := map[string][]*cobra.Command{wholeGroup: {commandOf(&suiteFlags{}), commandOf(&allPairsFlags{})}}
	for _, kernel := range catalog.All {
		if !kernel.Hidden {
			groups[groupOf(kernel)] = append(groups[groupOf(kernel)], commandOf(benchmarkOf(kernel)))
		}
	}
	for _, title := range []string{wholeGroup, pairGroup, oneSidedGroup, teamGroup} {
		addGroup(parent, title, groups[title]...)
	}
}

func groupOf(kernel *catalog.Kernel) string {
	switch {
	case kernel.TimesLaunch():
		return wholeGroup
	case kernel.Repetition.OneSided:
		return oneSidedGroup
	case kernel.Teams == catalog.AllRanks:
		return teamGroup
	}
	return pairGroup
}

func benchmarkOf(kernel *catalog.Kernel) benchmark {
	if kernel.TimesLaunch() {
		return &startupFlags{kernel: kernel}
	}
	return newKernelFlags(kernel)
}

// usualLaunches is the default of --launches. One launch gives only one sample of a launch's own time.
func usualLaunches(b benchmark) int {
	if _, timesLaunch := b.(*startupFlags); timesLaunch && launch.Placed() == nil {
		return startupLaunches
	}
	return 1
}

func benchmarkCommand(b benchmark) *cobra.Command {
	var m conduct.Measurement
	var launches int
	command := b.command(false)
	addRankFlags(command, &m.Site)
	addSiteFlags(command, &m.Site)
	addCountersFlag(command, &m)
	addFlag(command, &launches, between(1, mostLaunches), flag{
		name: "launches", placeholder: "n", byDefault: strconv.Itoa(usualLaunches(b)),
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
	m.Header.Suite = work.Suite
	m.Contact = work.Contact
	m.Support = work.Support
	m.Plan = work.Routine.Times(launches)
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
