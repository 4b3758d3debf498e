package main

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"commbench/harness/compare"
	"commbench/harness/launch"
	"commbench/harness/notation"
	"commbench/mpibind/locate"
	"commbench/results"
)

// A comparison holds the flags that all forms of compare share.
type comparison struct {
	measurement
	rules    results.Comparison
	launches int
}

func newComparison(command *cobra.Command) *comparison {
	c := &comparison{measurement: measurement{site: &site{}, output: &output{}}}
	flags := command.Flags()
	c.site.bind(command, true)
	c.bindRanks(command)
	flag(flags, &c.launches, between(1, mostLaunches), "launches", "n", "", fmt.Sprintf("launches of each side (default: until decided, looking after %v)", compare.Looks))
	flag(flags, &c.rules.Margin, func(text string) (float64, error) {
		margin, err := notation.Percent(text)
		if err == nil && margin < 0.001 {
			err = errors.New("give at least 0.1%")
		}
		return margin, err
	}, "margin", "percent", "5%", "how close two sides must be shown to be, to count as the same")
	flag(flags, &c.rules.FailIfSlower, func(text string) (*float64, error) {
		limit, err := notation.Percent(text)
		return &limit, err
	}, "fail-if-slower", "percent", "", "a gate: exit 1 if a later side is slower by more than this, and 3 if that is undecided")
	flag(flags, &c.deadline, atLeast(time.Second), "time-limit", "time", "",
		"stop then, and report the rounds that have ended")
	c.output.bind(command)
	return c
}

var labelled = regexp.MustCompile(`^([\w.+-]+)=(.*)$`)

// chooseSides labels the sides and finds their libraries.
func (c *comparison) chooseSides() error {
	switch {
	case launch.Placed() != nil:
		return errors.New("compare starts the ranks itself, many times: run it by itself, not under a launcher")
	case len(c.mpi) < 2:
		return errors.New("compare needs two sides: give --mpi twice, as in --mpi old=PREFIX --mpi new=PREFIX. For two settings of one build, name it twice and add --env LABEL:NAME=VALUE")
	}
	libraries := slices.Clone(c.mpi)
	for i, text := range c.mpi {
		label := filepath.Base(strings.TrimPrefix(text, "module:"))
		match := labelled.FindStringSubmatch(text)
		if match != nil {
			label, libraries[i] = match[1], cmp.Or(match[2], os.Getenv("COMMBENCH_MPI"))
		}
		if taken := slices.Contains(c.rules.Sides, label); taken && match != nil {
			return fmt.Errorf("two sides are labelled %s", label)
		} else if taken {
			label += fmt.Sprintf("-%d", i+1)
		}
		c.rules.Sides = append(c.rules.Sides, label)
	}
	for i, label := range c.rules.Sides {
		side, err := c.side(libraries[i], label, c.rules.Sides)
		if err != nil {
			return err
		}
		c.sides = append(c.sides, side)
	}
	return nil
}

func (c *comparison) interleave(w workload, looks []int, application ...string) error {
	if c.rules.Looks = looks; c.launches > 0 {
		c.rules.Looks = []int{c.launches}
	}
	c.header = c.newHeader(results.KindCompare, application...)
	c.header.Comparison = &c.rules
	c.plan = compare.Plan(w.layout, w.steps, rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64())))
	return c.run()
}

func (c *comparison) applications(program, programs []string) error {
	layout, err := c.placement().Layout(max(2, localCores()))
	if len(program) == 0 || len(c.ranks) > 1 || len(c.ppn) > 1 {
		err = errors.New("an application goes after --, with one value for -n and for --ppn")
	} else if locate.IsLauncher(program[0]) {
		err = fmt.Errorf("compare starts each side with its own launcher: leave %s out, and give -n and --hosts before the --", program[0])
	}
	if err = cmp.Or(err, c.chooseSides()); err != nil {
		return err
	}
	for _, side := range c.sides {
		side.Program = slices.Clone(program)
	}
	for _, text := range programs {
		label, path, _ := strings.Cut(text, "=")
		i := slices.Index(c.rules.Sides, label)
		if i < 0 {
			return fmt.Errorf("--program %s: write it as LABEL=PATH, with one of the labels %v", text, c.rules.Sides)
		}
		c.sides[i].Program[0] = path
	}
	ctx, stop := interruptible()
	defer stop()
	for _, side := range c.sides {
		if err := side.CheckProgram(ctx); err != nil {
			return err
		}
	}
	return c.interleave(workload{layout: layout}, compare.ApplicationLooks, program...)
}

func (c *comparison) files(paths []string, locality results.Locality) error {
	if len(paths) < 2 || c.mpi != nil || c.file != "" {
		return errors.New("compare takes a kernel and two --mpi, or two saved files, or two --mpi and -- PROGRAM: see 'commbench compare --help'")
	}
	runs, err := openAll(paths)
	if err = cmp.Or(err, c.check(results.KindCompare)); err != nil {
		return err
	}
	report, err := compare.Files(runs, c.rules, locality)
	if err != nil {
		return err
	}
	report.Complete = true // the files are what they are; a gate has already taken that into account
	return c.show(report)
}

func compareCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "compare {KERNEL --mpi A --mpi B | FILE FILE... | --mpi A --mpi B -- PROGRAM...}", Short: "is one MPI build faster than another, and by how much?",
		Long: `Compare launches the sides in turn, in random order, and gives each later side's time over the first's with an interval
and a verdict: faster, slower, same or inconclusive. The chance of any false difference in the whole comparison is 2%.
It also compares saved results, and the output of OSU, IMB and NetPIPE.`,
		Example: `  commbench compare pingpong --mpi sock=/opt/sock --mpi nemesis=/opt/nemesis --sizes 8,40K,200K
  commbench compare allreduce --mpi a=openmpi --mpi b=openmpi --env b:OMPI_MCA_coll=^tuned
  commbench compare --mpi mpich --mpi intel -n 8 -- ./app input
  commbench compare before.jsonl after.jsonl --fail-if-slower 5%`,
		Args: cobra.ArbitraryArgs, DisableFlagsInUseLine: true,
	}
	c := newComparison(command)
	command.Flags().Lookup("timeout").Usage += "; if given, also how long one run of an application may take"
	var programs []string
	var locality results.Locality
	command.Flags().StringArrayVar(&programs, "program", nil, "a side's own build of the application, as `LABEL=PATH`, where the ABIs differ")
	flag(command.Flags(), &locality, oneOf(results.IntraNode, results.InterNode), "locality", "which", "", "of saved results, compare only intra-node or inter-node curves")
	command.RunE = func(_ *cobra.Command, args []string) error {
		if command.ArgsLenAtDash() == 0 && c.mpi != nil {
			if command.Flags().Changed("timeout") {
				c.applicationLimit = c.timeout
			}
			return c.applications(args, programs)
		}
		return c.files(args, locality)
	}
	for _, b := range benchmarks() {
		kernel := b.command(true)
		c := newComparison(kernel)
		kernel.Example = ""
		kernel.RunE = func(*cobra.Command, []string) error {
			w, err := b.prepare(c.placement(), cmp.Or(c.launches, compare.Looks[0]))
			if err = cmp.Or(err, c.chooseSides()); err != nil {
				return err
			}
			return c.interleave(w, compare.Looks)
		}
		command.AddCommand(kernel)
	}
	return command
}
