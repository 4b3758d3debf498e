package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"commbench/cmd/commbench/guide"
	"commbench/harness/conduct"
	"commbench/harness/notation"
	"commbench/harness/plan"
	"commbench/harness/site"
)

// shortestTimeout is the least --timeout. A healthy rank on a busy host may stand still for nearly that long.
const shortestTimeout = 100 * time.Millisecond

const libraryChoices = "Give mpich, openmpi, intel, mvapich, cray, an install prefix, a library file or module:NAME."

// addSiteFlags adds the flags that say where and how ranks start, for a command that uses one library.
func addSiteFlags(command *cobra.Command, where *site.Site) {
	addHostFlags(command, where)
	command.Flags().StringArrayVar(&where.MPI, "mpi", nil,
		"Use this `MPI` library. "+libraryChoices+" The default is $COMMBENCH_MPI, or else the library on PATH.")
	addLaunchFlags(command, where, "")
}

// addSidesFlags adds the same flags for a comparison, where each side has a library and settings of its own.
func addSidesFlags(command *cobra.Command, where *site.Site) {
	addHostFlags(command, where)
	command.Flags().StringArrayVar(&where.MPI, "mpi", nil,
		"Add a side, written as `[LABEL=]MPI`. "+libraryChoices+" Every later side is compared with the first.")
	addLaunchFlags(command, where, " For one side alone, put LABEL: before the value.")
}

func addHostFlags(command *cobra.Command, where *site.Site) {
	oneList := func(text string) ([]notation.Host, error) {
		hosts, err := notation.Hosts(text)
		if err == nil && where.Hosts != nil {
			return nil, errors.New("--hosts is given twice. Give all the hosts in one list")
		}
		return hosts, err
	}
	addFlag(command, &where.Hosts, oneList, flag{
		name: "hosts", placeholder: "list",
		help: "Run on these hosts, such as a,b or node[01-08]. " +
			"The default is the allocation of Slurm, PBS or LSF, or else this host.",
	})
	addFlag(command, &where.HostFile, fileOf(notation.HostFile), flag{
		name: "hostfile", placeholder: "file",
		help: "Read the hosts from a host file of Hydra, Open MPI or PBS, or from a plain list.",
	})
	guide.RefuseTogether(command, "hosts", "hostfile")
	command.PersistentPreRunE = func(*cobra.Command, []string) error { return where.CheckAllocation() }
}

// addLaunchFlags adds the flags that shape a launch. The note ends the help of those that can be given for one side.
func addLaunchFlags(command *cobra.Command, where *site.Site, note string) {
	flags := command.Flags()
	flags.StringArrayVar(&where.Env, "env", nil,
		"Set a variable in the ranks, written as `NAME=VALUE`. You can repeat this flag."+note)
	flags.StringArrayVar(&where.Launcher, "launcher", nil,
		"Start the ranks with this `command`. The default is the library's own mpiexec."+note)
	flags.StringArrayVar(&where.LauncherArgs, "launcher-args", nil,
		"Pass these `arguments` to the launcher. You can repeat this flag."+note)
	addFlag(command, &where.Timeout, atLeast(shortestTimeout), flag{
		name: "timeout", placeholder: "time", byDefault: "20s",
		help: "Give up on a rank that makes no progress for this long.",
	})
}

// addRankFlags adds the flags that say how many ranks start.
func addRankFlags(command *cobra.Command, where *site.Site) {
	addFlag(command, &where.Ranks, listOf(between(2, plan.MaxRanks)), flag{
		name: "ranks", shorthand: "n", placeholder: "list",
		help: "Start this many ranks, at least 2. A collective is measured with each number of a list such as 4,8,16.",
	})
	addFlag(command, &where.PPN, listOf(between(1, notation.MaxSlots)), flag{
		name: "ppn", placeholder: "list",
		help: "Put this many ranks on each host. The default is 1. " +
			"A collective is measured with each number of a list.",
	})
	command.PreRunE = func(*cobra.Command, []string) error {
		if where.HasSlots() && (where.Ranks != nil || where.PPN != nil) {
			return errors.New("--hosts with :N says how many ranks each host gets, and so do -n and --ppn. " +
				"Give one or the other")
		}
		return nil
	}
}

func addCountersFlag(command *cobra.Command, m *conduct.Measurement) {
	command.Flags().StringVar(&m.CountersCommand, "counters-cmd", "",
		"Read a switch's drop counters with this shell `command`, which must print lines of NAME NUMBER.")
}
