package main

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"time"

	"github.com/spf13/cobra"

	"commbench/harness/allpairs"
	"commbench/harness/curves/sweep"
	"commbench/harness/host"
	"commbench/harness/launch"
	"commbench/harness/notation"
	"commbench/harness/plan"
	"commbench/kernels/catalog"
	"commbench/results"
)

// A benchmark is a kernel's own flags, and what it makes of them. It is a command by itself, and another under compare.
type benchmark interface {
	// command returns a command with the kernel's name, help and flags. compared asks for the defaults of a comparison.
	command(compared bool) *cobra.Command
	// prepare is told how many launches there will be at least.
	prepare(placement plan.Placement, launches int) (workload, error)
}

// A workload is what one launch of a benchmark does.
type workload struct {
	kind    results.Kind
	layout  plan.Layout
	contact plan.Contact
	steps   func(*results.Run) iter.Seq[plan.Step]
}

func benchmarks() []benchmark {
	var all []benchmark
	for _, kernel := range catalog.All {
		if !kernel.Hidden {
			all = append(all, &curves{kernel: kernel, settings: kernel.Defaults()})
		}
	}
	return append(all, &allPairs{})
}

const mostReps, mostLaunches = 1 << 40, 10000

func kernelCommand(b benchmark) *cobra.Command {
	command, m, launches := b.command(false), &measurement{site: &site{}, output: &output{}}, 1
	m.bindRanks(command)
	m.site.bind(command, false)
	m.bindCounters(command)
	flag(command.Flags(), &launches, between(1, mostLaunches), "launches", "n", "1", "launch this many times, so that 'commbench compare' can judge the saved result")
	m.output.bind(command)
	command.RunE = func(*cobra.Command, []string) error {
		if launches > 1 && launch.Placed() != nil {
			return errors.New("--launches needs commbench to start the ranks: run it by itself, not under a launcher")
		}
		w, err := b.prepare(m.placement(), launches)
		if err != nil {
			return err
		}
		m.header, m.contact = m.newHeader(w.kind), w.contact
		m.plan = plan.Repeat(plan.Launch{Layout: w.layout, Contact: w.contact}, w.steps, launches)
		return m.run()
	}
	return command
}

func noArguments(command *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("%s takes flags alone, and not %q. A list has commas and no spaces, as in --hosts a,b", command.Name(), args[0])
	}
	return nil
}

func localCores() int { return len(host.Cores(host.Allowed())) }

// layoutOr returns no layout under a launcher, which has made its own.
func layoutOr(layout plan.Layout, err error) (plan.Layout, error) {
	if launch.Placed() != nil {
		return plan.Layout{}, nil
	}
	return layout, err
}

func bindSoak(command *cobra.Command, soak *plan.Soak, compared bool) {
	if soak.Elapsed = elapsed; !compared {
		flag(command.Flags(), &soak.Duration, atLeast(time.Millisecond), "duration", "time", "", "soak: repeat the sweep for this long, in bounded memory")
	}
}

// curves are the kernels that sweep sizes.
type curves struct {
	sweep.Plan
	kernel   *catalog.Kernel
	settings catalog.Settings
}

// A comparison makes many launches, so each has fewer sizes and less time for each.
const comparedSteps, comparedBudget = "*4", 3 * time.Millisecond

func (c *curves) command(compared bool) *cobra.Command {
	k := c.kernel
	command := &cobra.Command{Use: k.Name, Short: k.Summary, Example: k.Example, Args: noArguments}
	flags, sizes := command.Flags(), k.Sizes
	if c.Sizes = []int64{0}; compared {
		sizes, c.Budget, c.Compared = sizes+comparedSteps, comparedBudget, true
	}
	if k.MovesData() {
		flag(flags, &c.Sizes, notation.Sizes, "sizes", "list", sizes, "message sizes: a list (0,8,40K) or ranges that double (1K..4M), step (0..8K+512), multiply (1..4M*4) or have more points (1K..4M/4)")
	}
	flag(flags, &c.Reps, between[int64](1, mostReps), "reps", "n", "",
		"exactly this many timed repetitions (default: as many as fit in a few milliseconds, and at least 6)")
	bindSoak(command, &c.Soak, compared)
	for _, option := range k.Options {
		bindOption(flags, option, &c.settings)
	}
	return command
}

func (c *curves) prepare(placement plan.Placement, launches int) (workload, error) {
	c.Placement = placement
	c.Launches = launches
	c.Variants = c.settings.Variants()
	c.Window = c.settings.Window
	if c.settings.Perturb > 0 {
		c.Sizes = notation.Perturb(c.Sizes, c.settings.Perturb)
	}
	layout, err := layoutOr(c.Layout(localCores()))
	if err == nil {
		err = c.Check(layout)
	}
	if err == nil && c.kernel.Teams == catalog.OnePair && len(c.Hosts) > 2 {
		fmt.Fprintf(os.Stderr, "commbench: a ping-pong uses two hosts, %s and %s; 'commbench allpairs' measures them all\n", c.Hosts[0], c.Hosts[1])
	}
	return workload{kind: results.KindCurves, layout: layout, steps: c.Steps}, err
}

type allPairs struct{ allpairs.Plan }

func (a *allPairs) command(compared bool) *cobra.Command {
	command := &cobra.Command{Use: "allpairs", Short: "latency and each direction's bandwidth for every pair", Example: allPairsExample, Args: noArguments}
	flags := command.Flags()
	flag(flags, &a.Sizes, notation.Sizes, "sizes", "list", "8,1M", "message sizes: up to 1K as a ping-pong, and larger ones streamed each way")
	flag(flags, &a.Reps, between[int64](1, 1<<30), "reps", "n", "", "exactly this many timed repetitions for each pair")
	flag(flags, &a.Partners, between(1, plan.MaxRanks), "partners", "k", "", "screen: give each host this many partners, in about as many rounds")
	bindSoak(command, &a.Soak, compared)
	flags.BoolVar(&a.Serial, "serial", false, "run one pair at a time")
	flags.BoolVar(&a.EveryRank, "every-rank", false, "measure all pairs of ranks between two hosts, in place of a sample")
	return command
}

func (a *allPairs) prepare(placement plan.Placement, launches int) (workload, error) {
	a.Launches = launches
	if len(placement.Ranks) > 1 || len(placement.PPN) > 1 {
		return workload{}, errors.New("allpairs takes one value for --ranks and for --ppn")
	}
	layout, err := layoutOr(placement.Layout(min(max(2, localCores()), 16)))
	return workload{results.KindAllPairs, layout, a.Contact(layout), a.Steps}, err
}

const allPairsExample = `  commbench allpairs --hosts node[01-16] --ppn 2
  commbench allpairs --hostfile hosts --partners 4 --format html >pairs.html`
