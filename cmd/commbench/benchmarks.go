package main

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"time"

	"github.com/spf13/cobra"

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
	all := []benchmark{&curves{kernel: catalog.Find(catalog.PingPong)}, &curves{kernel: catalog.Find(catalog.Bandwidth)}, &allPairs{}}
	for _, kernel := range catalog.Collectives {
		all = append(all, &curves{kernel: kernel})
	}
	return all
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
	plan.Curves
	kernel        *catalog.Kernel
	variant       results.Variant
	algorithms    []string
	perturb       int64
	bidirectional bool
}

// A comparison makes many launches, so each has fewer sizes and less time for each.
const comparedSteps, comparedBudget = "*4", 3 * time.Millisecond

func (c *curves) command(compared bool) *cobra.Command {
	k := c.kernel
	command := &cobra.Command{Use: k.Name, Short: k.Summary, Example: kernelExamples[k.Name], Args: noArguments}
	flags, sizes := command.Flags(), k.Sizes
	if c.Sizes = []int64{0}; compared {
		sizes, c.Budget, c.Compared = sizes+comparedSteps, comparedBudget, true
	}
	if k.Name != catalog.Barrier {
		flag(flags, &c.Sizes, notation.Sizes, "sizes", "list", sizes, "message sizes: a list (0,8,40K) or ranges that double (1K..4M), step (0..8K+512), multiply (1..4M*4) or have more points (1K..4M/4)")
	}
	flag(flags, &c.Reps, between[int64](1, mostReps), "reps", "n", "",
		"exactly this many timed repetitions (default: as many as fit in a few milliseconds, and at least 6)")
	bindSoak(command, &c.Soak, compared)
	switch k.Call {
	case catalog.RoundTrip:
		flag(flags, &c.perturb, between[int64](0, 1024), "perturb", "bytes", "", "also measure this many bytes below and above each size")
		flags.BoolVar(&c.variant.Cold, "cold", false, "use buffers that are out of cache")
		flags.BoolVar(&c.variant.Synchronous, "synchronous", false, "send with MPI_Ssend")
		flags.BoolVar(&c.variant.Prepost, "prepost", false, "post each receive before its message is sent")
	case catalog.Stream:
		flag(flags, &c.Window, between(1, 1<<16), "window", "n", "", "messages in flight (default 64, or as many as make 8 MiB)")
		flags.BoolVar(&c.bidirectional, "bidirectional", false, "stream both ways at once")
	default:
		c.bindCollective(command)
	}
	return command
}

func (c *curves) bindCollective(command *cobra.Command) {
	flags := command.Flags()
	if c.algorithms = []string{results.AlgorithmLibrary}; c.kernel.Name == catalog.Alltoall {
		flag(flags, &c.algorithms, listOf(oneOf(results.AlgorithmLibrary, results.AlgorithmOrdered)), "algorithm", "list", results.AlgorithmLibrary,
			"library, ordered (a congestion-free exchange), or both")
	}
	var types, ops []string
	for _, t := range catalog.Types {
		types = append(types, t.Name)
	}
	for _, op := range catalog.Ops {
		ops = append(ops, op.Name)
	}
	if c.kernel.Reduces() {
		flag(flags, &c.variant.Type, oneOf(types[1:]...), "type", "type", "float", fmt.Sprintf("the elements' type, of %v", types[1:]))
		flag(flags, &c.variant.Op, oneOf(ops...), "op", "op", "sum", fmt.Sprintf("the operation, of %v", ops))
	} else if c.kernel.Name != catalog.Barrier {
		flag(flags, &c.variant.Type, oneOf(types...), "type", "type", "", fmt.Sprintf("the elements' type, of %v (default byte)", types))
	}
	if c.kernel.Rooted() {
		flag(flags, &c.variant.Root, between(0, plan.MaxRanks-1), "root", "rank", "", "the root (default 0)")
	}
	flag(flags, &c.variant.Imbalance, atLeast(0), "imbalance", "time", "", "hold one rank back this long before each call, to tell waiting from communicating")
}

func (c *curves) prepare(placement plan.Placement, launches int) (workload, error) {
	c.Placement, c.Launches, c.variant.Kernel = placement, launches, c.kernel.Name
	if c.bidirectional {
		c.variant.Kernel = catalog.BiBandwidth
	}
	if c.Variants = []results.Variant{c.variant}; c.algorithms != nil {
		c.Variants = nil
		for _, c.variant.Algorithm = range c.algorithms {
			c.Variants = append(c.Variants, c.variant)
		}
	}
	if c.perturb > 0 {
		c.Sizes = notation.Perturb(c.Sizes, c.perturb)
	}
	layout, err := layoutOr(c.Layout(localCores()))
	if err == nil {
		err = c.Check(layout)
	}
	if err == nil && c.kernel.Name == catalog.PingPong && len(c.Hosts) > 2 {
		fmt.Fprintf(os.Stderr, "commbench: a ping-pong uses two hosts, %s and %s; 'commbench allpairs' measures them all\n", c.Hosts[0], c.Hosts[1])
	}
	return workload{kind: results.KindCurves, layout: layout, steps: c.Steps}, err
}

type allPairs struct{ plan.AllPairs }

func (a *allPairs) command(compared bool) *cobra.Command {
	command := &cobra.Command{Use: "allpairs", Short: "latency and each direction's bandwidth for every pair", Example: kernelExamples["allpairs"], Args: noArguments}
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

var kernelExamples = map[string]string{
	catalog.PingPong: `  commbench pingpong --sizes 1K..4M
  commbench pingpong --hosts node01,node02 -o gige.jsonl    # shared memory beside the network
  mpiexec -n 2 commbench pingpong --format osu`,
	catalog.Bandwidth: `  commbench bandwidth --hosts node01,node02 --bidirectional
  commbench bandwidth --hosts node01,node02 --ppn 8 --sizes 8    # the message rate of 8 pairs`,
	"allpairs": `  commbench allpairs --hosts node[01-16] --ppn 2
  commbench allpairs --hostfile hosts --partners 4 --format html >pairs.html`,
	catalog.Alltoall: `  commbench alltoall --hosts node[01-08] --sizes 32K --reps 100 --ranks 4,8
  commbench alltoall --hosts node[01-16] --ranks 8,16 --ppn 1,2 --algorithm library,ordered`,
	catalog.Reduce: `  commbench reduce --hosts node[01-08] --sizes 8 --imbalance 20ms    # waiting is not communication`,
}
