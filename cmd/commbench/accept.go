package main

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"commbench/cmd/commbench/guide"
	"commbench/harness/accept/acceptplan"
	"commbench/harness/accept/blame"
	"commbench/harness/accept/onehost"
	"commbench/harness/accept/stages"
	"commbench/harness/conduct"
	"commbench/harness/fabric"
	"commbench/harness/launch"
	"commbench/harness/notation"
	"commbench/results"
)

const (
	// The pairs grow with the square of the hosts, so a cluster of more than mostHostsWithoutLimit gets a time limit.
	mostHostsWithoutLimit = 64
	defaultTimeLimit      = 10 * time.Minute
)

const (
	acceptHelp = `Test a cluster's network, and name the hosts and links that are bad.

Accept first checks that the hosts are set up alike, and that every pair can connect. It then
measures latency, bandwidth, packet loss and behaviour under load, and checks that data arrives
intact. A suspect host or link is measured again before it is named. If a host is dead or a link is
cut, accept starts again without it.

On a single host, accept checks what one host can show: its ports, their PCIe links and error
counters, and its shared memory.

The exit code is 0 if the cluster passes, 1 if it fails, and 3 if too little could be tested to say.`

	acceptExample = `  # Test 64 hosts, and save the result.
  commbench accept --hosts node[01-64] -o accept.jsonl

  # Check the hosts of a Slurm job quickly, at the start of its batch script.
  commbench accept --quick

  # Watch the cluster overnight for faults that come and go.
  commbench accept --hosts node[01-64] --duration 12h -o burn-in.jsonl

  # Test a repaired host against a few of the others, and against its own earlier figures.
  commbench accept --hosts node[01-64] --focus node05 --baseline accept.jsonl

  # Judge the saved result again, with a limit of your own.
  commbench report accept.jsonl --min-bandwidth 11GB/s`
)

// acceptFlags holds the flags of accept.
type acceptFlags struct {
	measurement conduct.Measurement
	planner     acceptplan.Planner
	criteria    criteria
	// routesFile is read only once the topology is known.
	routesFile string
	focus      []notation.Host
}

func acceptCommand() *cobra.Command {
	var a acceptFlags
	command := &cobra.Command{
		Use:     "accept",
		Short:   "test a cluster's network, and name the bad hosts and links",
		Long:    acceptHelp,
		Example: acceptExample,
		Args:    guide.NoArguments,
		RunE:    func(*cobra.Command, []string) error { return a.run() },
	}
	addSiteFlags(command, &a.measurement.Site)
	command.Flags().BoolVar(&a.planner.Quick, "quick", false, "Test each host with only a few partners.")
	limitByDefault := fmt.Sprintf("With more than %d hosts, the default is %.0f minutes.",
		mostHostsWithoutLimit, defaultTimeLimit.Minutes())
	addFlag(command, &a.planner.Limit, atLeast(time.Second), flag{
		name: "time-limit", placeholder: "time",
		help: "Finish within this time. Every host is tested first, and then as many pairs as fit. " + limitByDefault,
	})
	addFlag(command, &a.planner.Duration, atLeast(time.Second), flag{
		name: "duration", placeholder: "time",
		help: "Burn in: go on measuring every host for this long, such as 12h, and say when a fault came and went.",
	})
	guide.RefuseTogether(command, "duration", "time-limit")
	addFlag(command, &a.focus, notation.Hosts, flag{
		name: "focus", placeholder: "list",
		help: "Judge only these of the hosts, by testing them against a few of the others.",
	})
	addFlag(command, &a.planner.PPN, between(1, stages.MostStreams), flag{
		name: "ppn", placeholder: "n",
		help: "Send this many streams from each host. The default is enough to fill the host's link.",
	})
	a.criteria.addFlags(command)
	addFlag(command, &a.routesFile, anyPath, flag{
		name: "routes", placeholder: "file",
		help: "Test each cable between switches, by these static routes. Give the output of dump_fts, " +
			"together with that of ibnetdiscover as the topology, or give a plain list of cables and routes.",
	})
	addCountersFlag(command, &a.measurement)
	addOutputFlags(command, &a.measurement.Output)
	return command
}

func (a *acceptFlags) run() error {
	m := &a.measurement
	acceptance := &results.Acceptance{Hosts: m.Site.Placement().Hosts, DurationS: a.planner.Duration.Seconds()}
	a.criteria.applyTo(acceptance)
	if err := a.addRoutes(acceptance); err != nil {
		return err
	}
	m.Header = m.Output.Header(version(), results.KindAccept, nil)
	m.Header.Acceptance = acceptance
	prepare := a.prepareCluster
	if len(acceptance.Hosts) < 2 && launch.Placed() == nil {
		prepare = a.prepareOneHost
	}
	if err := prepare(acceptance); err != nil {
		return err
	}
	return m.Run()
}

func (a *acceptFlags) prepareOneHost(acceptance *results.Acceptance) error {
	if a.focus != nil || a.planner.Duration > 0 || acceptance.Switches != nil {
		return errors.New("--focus, --duration, --topology and --routes are for the network between hosts. " +
			"Name at least two with --hosts or --hostfile, or run in an allocation of Slurm, PBS or LSF")
	}
	a.measurement.Plan = onehost.Plan(acceptance.Hosts)
	a.measurement.TimeLimit = a.planner.Limit
	acceptance.OneHost = true
	// The host may know itself by another name than the user's.
	acceptance.Hosts = nil
	return nil
}

func (a *acceptFlags) prepareCluster(acceptance *results.Acceptance) error {
	if a.focus != nil {
		if launch.Placed() != nil {
			return errors.New("--focus chooses the hosts itself, so run commbench without a launcher")
		}
		if err := acceptplan.Focus(acceptance, notation.Names(a.focus)); err != nil {
			return err
		}
	}
	size, err := clusterSize(acceptance.Hosts)
	if err != nil {
		return err
	}
	a.planner.Hosts = acceptance.Hosts
	a.planner.Elapsed = conduct.Elapsed
	a.planner.Began = time.Now().Add(-conduct.Elapsed())
	mayBeLarge := size == 0 || size > mostHostsWithoutLimit
	if a.planner.Limit == 0 && mayBeLarge {
		a.planner.Limit = min(defaultTimeLimit, cmp.Or(a.planner.Duration, defaultTimeLimit))
	}
	m := &a.measurement
	m.Plan = a.planner.Plan
	m.Contact = a.planner.Contact(size)
	if a.planner.Duration == 0 {
		m.TimeLimit = a.planner.Limit
	}
	return nil
}

func anyPath(path string) (string, error) {
	if path == "" {
		return "", errors.New("give the name of a file")
	}
	return path, nil
}

// addRoutes lets a plain list stand for the topology too, if none was given.
func (a *acceptFlags) addRoutes(acceptance *results.Acceptance) error {
	if a.routesFile == "" {
		return nil
	}
	wiring, err := fabric.ReadRoutesFile(a.routesFile, a.criteria.topology)
	if err != nil {
		return fmt.Errorf("--routes: %w", err)
	}
	acceptance.Wiring = wiring
	if a.criteria.topology == nil {
		acceptance.Switches = fabric.Leaves(wiring)
	}
	return nil
}

// clusterSize counts the hosts. Under a launcher they are not known yet, so it counts the ranks.
// It returns 0 under a launcher that does not tell their number.
func clusterSize(hosts []string) (int, error) {
	if placed := launch.Placed(); placed != nil {
		return placed.Ranks, nil
	}
	if len(hosts) > blame.MaxHosts {
		return 0, fmt.Errorf("accept takes up to %d hosts at a time. Test the cluster in parts", blame.MaxHosts)
	}
	return len(hosts), nil
}
