package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"commbench/harness/accept"
	"commbench/harness/fabric"
	"commbench/harness/notation"
	"commbench/results"
	"commbench/results/importer"
)

// criteria are the flags by which an acceptance is judged, either as it runs or later from its file.
type criteria struct {
	// Limits come from flags of their own, from --spec and from --baseline.
	direct, spec results.Limits
	baseline     baseline
	topology     *fabric.Topology
}

// A baseline is an earlier run's figures, and the limits that they set.
type baseline struct {
	figures *results.Baseline
	limits  results.Limits
}

func (c *criteria) addFlags(command *cobra.Command) {
	addFlag(command, &c.direct.MinMBPerS, notation.Rate, flag{
		name: "min-bandwidth", placeholder: "rate",
		help: "Fail the links that are slower than this, such as 100MB/s or 10Gbit/s.",
	})
	addFlag(command, &c.direct.MaxLatencyUs, notation.Latency, flag{
		name: "max-latency", placeholder: "time",
		help: "Fail the links whose latency is higher than this, such as 50us.",
	})
	addFlag(command, &c.spec, fileOf(notation.Spec), flag{
		name: "spec", placeholder: "file",
		help: "Read limits from this YAML file. " +
			"Its keys are min_bandwidth, max_latency, min_uplink_bandwidth, max_load_stalls, mtu, " +
			"min_bisection_bandwidth, min_message_rate, max_allreduce_latency and max_congested_latency.",
	})
	addFlag(command, &c.baseline, readBaseline, flag{
		name: "baseline", placeholder: "file",
		help: "Compare each host and link with an earlier acceptance. Name those that have lost 5% of their " +
			"bandwidth, and fail those that have lost 10%. Fail too if the cluster has over 1.5 times its latency.",
	})
	addFlag(command, &c.topology, fabric.ReadTopology, flag{
		name: "topology", placeholder: "file",
		help: "Learn which hosts share an uplink, from the output of ibnetdiscover or of 'scontrol show topology', " +
			"or from Slurm's topology.conf or topology.yaml. With ibnetdiscover, a degraded cable fails the run.",
	})
}

func readBaseline(path string) (read baseline, err error) {
	run, err := importer.Open(path)
	if err != nil {
		return read, err
	}
	read.figures, read.limits, err = accept.Baseline(run)
	return read, err
}

func (c *criteria) areGiven() bool { return *c != criteria{} }

// applyTo replaces what was given, and keeps the rest of what a saved acceptance was held to.
// A spec replaces the whole of an earlier one, and a limit's own flag wins over both.
func (c *criteria) applyTo(acceptance *results.Acceptance) {
	saved := acceptance.Limits
	limits := cmp.Or(c.spec, saved)
	limits.MinMBPerS = cmp.Or(c.direct.MinMBPerS, limits.MinMBPerS)
	limits.MaxLatencyUs = cmp.Or(c.direct.MaxLatencyUs, limits.MaxLatencyUs)
	typical := cmp.Or(c.baseline.limits, saved)
	limits.TypicalMBPerS = typical.TypicalMBPerS
	limits.TypicalLatencyUs = typical.TypicalLatencyUs
	acceptance.Limits = limits
	acceptance.Baseline = cmp.Or(c.baseline.figures, acceptance.Baseline)
	if c.topology != nil {
		acceptance.Switches = c.topology.Leaves
		acceptance.Wiring = fabric.Rewire(acceptance.Wiring, c.topology.Wiring)
	}
}
