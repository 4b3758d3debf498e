package main

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"commbench/harness/accept"
	"commbench/harness/accept/acceptplan"
	"commbench/harness/accept/blame"
	"commbench/harness/fabric"
	"commbench/harness/launch"
	"commbench/harness/notation"
	"commbench/results"
	"commbench/results/importer"
)

// criteria are the flags that an acceptance is judged by, live or later.
type criteria struct {
	flags, spec, baseline results.Limits
	switches              []results.Group
}

func (c *criteria) bind(command *cobra.Command) {
	flags := command.Flags()
	flag(flags, &c.flags.MinMBPerS, notation.Rate, "min-bandwidth", "rate", "", "fail links slower than this, as 100MB/s or 10Gbit/s")
	flag(flags, &c.flags.MaxLatencyUs, notation.Latency, "max-latency", "time", "", "fail links with a higher latency than this, as 50us")
	flag(flags, &c.spec, func(path string) (results.Limits, error) { return notation.ReadFile(path, notation.Spec) },
		"spec", "file", "", "YAML limits: min_bandwidth, max_latency, min_uplink_bandwidth, max_load_stalls, mtu")
	flag(flags, &c.baseline, func(path string) (results.Limits, error) {
		run, err := importer.Open(path)
		if err != nil {
			return results.Limits{}, err
		}
		return accept.Baseline(run)
	}, "baseline", "file", "", "an earlier acceptance: fail if the typical link has under 0.9 of its bandwidth, or over 1.5 times its latency")
	flag(flags, &c.switches, func(path string) ([]results.Group, error) { return notation.ReadFile(path, fabric.Topology) },
		"topology", "file", "", "Slurm's topology.conf, which says what hosts share an uplink")
}

// apply replaces an acceptance's limits, if any were given. A flag wins over the spec.
func (c *criteria) apply(acceptance *results.Acceptance) {
	limits := c.spec
	limits.MinMBPerS = cmp.Or(c.flags.MinMBPerS, c.spec.MinMBPerS)
	limits.MaxLatencyUs = cmp.Or(c.flags.MaxLatencyUs, c.spec.MaxLatencyUs)
	limits.TypicalMBPerS, limits.TypicalLatencyUs = c.baseline.TypicalMBPerS, c.baseline.TypicalLatencyUs
	if acceptance.Limits = cmp.Or(limits, acceptance.Limits); c.switches != nil {
		acceptance.Switches = c.switches
	}
}

func (c *criteria) given() bool {
	return cmp.Or(c.flags, c.spec, c.baseline) != results.Limits{} || c.switches != nil
}

const limitedAbove, defaultLimit = 64, 10 * time.Minute

func acceptCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "accept", Short: "judge a cluster: which host or link is bad, and are packets dropped?", Args: noArguments,
		Long: `Accept checks that the hosts agree, makes first contact between all pairs, and measures latency, bandwidth, loss,
load and data integrity. It retests suspects, names the smallest cause, and starts again around a dead host or a cut link.

It exits 0 on a pass, 1 on a failure, and 3 if it could not test enough to say.`,
		Example: `  commbench accept --hosts node[01-64] -o accept.jsonl
  commbench accept --quick                                  # at the start of a batch script
  commbench report accept.jsonl --min-bandwidth 11GB/s      # judge it again`,
	}
	m, c, accept := &measurement{site: &site{}, output: &output{}}, &criteria{}, acceptplan.Planner{Elapsed: elapsed}
	m.site.bind(command, false)
	flags := command.Flags()
	flags.BoolVar(&accept.Quick, "quick", false, "screen with a few partners for each host")
	flag(flags, &accept.Limit, atLeast(time.Second), "time-limit", "time", "",
		fmt.Sprintf("finish within this: every host first, then as many pairs as fit (default %s above %d hosts)", defaultLimit, limitedAbove))
	flag(flags, &accept.PPN, between(1, 8), "ppn", "n", "", "streams for each host (default: enough to fill its link)")
	c.bind(command)
	m.bindCounters(command)
	m.output.bind(command)
	command.RunE = func(*cobra.Command, []string) error {
		accept.Hosts = m.placement().Hosts
		size := len(accept.Hosts)
		switch placed := launch.Placed(); {
		case placed != nil:
			size = placed.Ranks
		case size < 2:
			return errors.New("accept judges the network between hosts: name at least two with --hosts or --hostfile, or run it in a Slurm allocation")
		case size > blame.MaxHosts:
			return fmt.Errorf("accept takes up to %d hosts at a time", blame.MaxHosts)
		}
		if size > limitedAbove {
			accept.Limit = cmp.Or(accept.Limit, defaultLimit)
		}
		m.header, m.plan, m.contact, m.deadline = m.newHeader(results.KindAccept), accept.Plan, accept.Contact(size), accept.Limit
		m.header.Acceptance = &results.Acceptance{Hosts: accept.Hosts}
		c.apply(m.header.Acceptance)
		return m.run()
	}
	return command
}
