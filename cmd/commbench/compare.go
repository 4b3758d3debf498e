package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"commbench/cmd/commbench/guide"
	"commbench/harness/accept"
	"commbench/harness/compare"
	"commbench/harness/conduct"
	"commbench/harness/notation"
	"commbench/harness/site"
	"commbench/harness/workload"
	"commbench/mpibind/locate"
	"commbench/results"
	"commbench/results/report"
)

// narrowestMargin is the least --margin. Launches differ too much for two sides to be shown any closer.
const narrowestMargin = 0.001

const (
	compareHelp = `Find out whether one MPI build or setting is faster than another, and by how much.

Each --mpi is one side of the comparison. Compare launches the sides in turn, in random order, and
divides each later side's time by the first side's. Every ratio has a confidence interval and a
verdict: faster, slower, same or inconclusive. The chance that the whole comparison shows any false
difference is 2%.

With 'suite' or a list of kernels, one table names the winner of each kernel and range of sizes.

Compare also takes saved results, and the output of OSU, IMB, NetPIPE, nccl-tests and perftest.
Of two acceptances, it gives the change of each host and link, and names those that have degraded.
Of two profiles, it gives the change in calls, bytes and time at each site.`

	compareExample = `  # Compare two builds of a library.
  commbench compare pingpong --mpi sock=/opt/sock --mpi nemesis=/opt/nemesis --sizes 8,40K,200K

  # Compare three builds on every kernel, and two on a list of kernels.
  commbench compare suite --mpi mpich --mpi openmpi --mpi intel
  commbench compare pingpong,allreduce --mpi mpich --mpi openmpi

  # Compare two settings of one build.
  commbench compare allreduce --mpi a=openmpi --mpi b=openmpi --env b:OMPI_MCA_coll=^tuned

  # Time your own application on two libraries.
  commbench compare --mpi mpich --mpi intel -n 8 -- ./app input

  # Compare two saved results, and fail if the second is more than 5% slower.
  commbench compare before.jsonl after.jsonl --fail-if-slower 5%`
)

// compareFlags holds the flags that all forms of compare share.
type compareFlags struct {
	measurement conduct.Measurement
	rules       results.Comparison
	// launches is 0 unless the user has fixed their number.
	launches int
}

func compareCommand() *cobra.Command {
	command := &cobra.Command{
		Use:                   "compare {BENCHMARK... --mpi A --mpi B | FILE FILE... | --mpi A --mpi B -- PROGRAM...}",
		Short:                 "find out whether one MPI build is faster than another, and by how much",
		Long:                  compareHelp,
		Example:               compareExample,
		Args:                  cobra.ArbitraryArgs,
		DisableFlagsInUseLine: true,
	}
	c := newCompareFlags(command, compare.Looks)
	command.Flags().Lookup("timeout").Usage += " If you give this flag, it also limits each run of an application."
	builds := command.Flags().StringArray("program", nil,
		"Give one side its own build of the application, written as `LABEL=PATH`. "+
			"This is needed where the libraries have different ABIs.")
	var locality results.Locality
	addFlag(command, &locality, oneOf(results.IntraNode, results.InterNode), flag{
		name: "locality", placeholder: "which",
		help: "Compare only the intra-node or only the inter-node curves of saved results.",
	})
	command.RunE = func(_ *cobra.Command, args []string) error {
		m := &c.measurement
		isApplication := command.ArgsLenAtDash() == 0 && m.Site.MPI != nil
		if !isApplication {
			return c.compareFiles(args, locality)
		}
		if command.Flags().Changed("timeout") {
			m.ApplicationLimit = m.Site.Timeout
		}
		return c.compareApplication(args, *builds)
	}

	addBenchmarks(command, compareBenchmarkCommand)
	command.AddCommand(compareBenchmarkCommand(&kernelListFlags{}))
	return command
}

// routeKernelList sends the arguments of "compare KERNEL KERNEL..." to the command that takes a list of kernels.
// Cobra would choose the first kernel's own command, which has other flags.
func routeKernelList(args []string) []string {
	if len(args) == 0 || args[0] != "compare" {
		return args
	}
	flags := compareBenchmarkCommand(&kernelListFlags{}).Flags()
	// No value is read, and the chosen command reports any error.
	_ = flags.ParseAll(args[1:], func(*pflag.Flag, string) error { return nil })
	names := kernelWords(flags.Args())
	if len(names) < 2 || flags.ArgsLenAtDash() >= 0 || !namesAKernel(flags.Arg(0)) {
		return args
	}
	return slices.Concat([]string{"compare", kernelListName}, args[1:])
}

func namesAKernel(list string) bool {
	return slices.ContainsFunc(kernelWords([]string{list}), func(word string) bool {
		_, err := parseKernelName(word)
		return err == nil
	})
}

func compareBenchmarkCommand(b benchmark) *cobra.Command {
	command := b.command(true)
	command.Long = fmt.Sprintf("Compare MPI builds or settings with the benchmark %s.\n\n%s\n"+
		"To learn how the sides are compared, run 'commbench compare --help'.",
		command.Name(), guide.Sentence(command.Short))
	command.Example = fmt.Sprintf("  commbench compare %s --mpi old=/opt/old --mpi new=/opt/new", command.Name())
	c := newCompareFlags(command, looksOf(b))
	command.RunE = func(*cobra.Command, []string) error { return c.compareBenchmark(b) }
	return command
}

func looksOf(b benchmark) []int {
	if _, isSuite := b.(*suiteFlags); isSuite {
		return compare.SuiteLooks
	}
	return compare.Looks
}

func newCompareFlags(command *cobra.Command, looks []int) *compareFlags {
	c := &compareFlags{}
	addSidesFlags(command, &c.measurement.Site)
	addRankFlags(command, &c.measurement.Site)
	mostByDefault := slices.Max(looks)
	addFlag(command, &c.launches, between(1, mostLaunches), flag{
		name: "launches", placeholder: "n",
		help: "Launch each side exactly this many times. " +
			fmt.Sprintf("The default is to go on until every verdict is clear, for up to %d launches.", mostByDefault),
	})
	addFlag(command, &c.rules.Margin, parseMargin, flag{
		name: "margin", placeholder: "percent", byDefault: "5%",
		help: "Call two sides the same if they are shown to differ by less than this.",
	})
	addFlag(command, &c.rules.FailIfSlower, parseGate, flag{
		name: "fail-if-slower", placeholder: "percent",
		help: "Exit with 1 if a later side is slower by more than this, and with 3 if that cannot be decided.",
	})
	addFlag(command, &c.measurement.TimeLimit, atLeast(time.Second), flag{
		name: "time-limit", placeholder: "time",
		help: "Stop after this time, and report the rounds of launches that have ended.",
	})
	addOutputFlags(command, &c.measurement.Output)
	return c
}

func parseMargin(text string) (float64, error) {
	margin, err := notation.Percent(text)
	if err == nil && margin < narrowestMargin {
		return 0, fmt.Errorf("give at least %g%%", 100*narrowestMargin)
	}
	return margin, err
}

func parseGate(text string) (*float64, error) {
	limit, err := notation.Percent(text)
	return &limit, err
}

func (c *compareFlags) compareBenchmark(b benchmark) error {
	m := &c.measurement
	work, err := prepare(b, m, cmp.Or(c.launches, looksOf(b)[0]))
	if err != nil {
		return err
	}
	m.Sides, err = m.Site.Sides()
	if err != nil {
		return err
	}
	m.Header = m.Output.Header(version(), results.KindCompare, nil)
	return m.Compare(work, c.rulesWith(looksOf(b)))
}

// compareApplication times a program on each side. Each of builds is a value of --program.
func (c *compareFlags) compareApplication(application, builds []string) error {
	m := &c.measurement
	if len(application) == 0 {
		return errors.New("give the application after the --, as in: commbench compare --mpi A --mpi B -n 8 -- ./app")
	}
	if locate.IsLauncher(application[0]) {
		return fmt.Errorf("compare starts each side with its own launcher, so leave %s out. "+
			"Give -n and --hosts before the --", application[0])
	}
	work, err := workload.Application(m.Site.Placement())
	if err != nil {
		return err
	}
	m.Sides, err = m.Site.Sides()
	if err != nil {
		return err
	}
	if err := site.SetApplication(m.Sides, application, builds); err != nil {
		return err
	}
	if err := m.CheckApplication(); err != nil {
		return err
	}
	m.Header = m.Output.Header(version(), results.KindCompare, application)
	return m.Compare(work, c.rulesWith(compare.ApplicationLooks))
}

// rulesWith returns the rules with those looks, or with a single look if --launches is given.
func (c *compareFlags) rulesWith(looks []int) results.Comparison {
	rules := c.rules
	rules.Looks = looks
	if c.launches > 0 {
		rules.Looks = []int{c.launches}
	}
	return rules
}

func (c *compareFlags) compareFiles(paths []string, locality results.Locality) error {
	m := &c.measurement
	if len(paths) < 2 || m.Site.MPI != nil || m.Output.ResultPath != "" {
		return errors.New("compare takes a benchmark with two --mpi, or two --mpi with -- PROGRAM, " +
			"or two saved files without --mpi and -o. See 'commbench compare --help'")
	}
	runs, err := openAll(paths)
	if err != nil {
		return err
	}
	if err := m.Output.Check(results.KindCompare); err != nil {
		return err
	}
	r, err := c.compareRuns(runs, locality)
	if err != nil {
		return err
	}
	// The comparison is complete even if a saved run was not. A gate has already allowed for what the run lacks.
	r.Complete = true
	return m.Output.Show(r)
}

func (c *compareFlags) compareRuns(runs []*results.Run, locality results.Locality) (*report.Report, error) {
	isAcceptance := func(run *results.Run) bool { return run.Header.Kind == results.KindAccept }
	switch {
	case slices.ContainsFunc(runs, isProfile):
		return c.compareProfiles(runs, locality)
	case !slices.ContainsFunc(runs, isAcceptance):
		return compare.Files(runs, c.rules, locality)
	case len(runs) != 2 || !isAcceptance(runs[0]) || !isAcceptance(runs[1]):
		return nil, errors.New("an acceptance is compared with one other acceptance: give the earlier, then the later")
	}
	return accept.Compare(runs[0], runs[1], c.rules.FailIfSlower)
}
