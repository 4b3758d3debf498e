package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"commbench/cmd/commbench/guide"
	"commbench/harness/conduct"
	"commbench/harness/notation"
	"commbench/harness/tune"
	"commbench/harness/tune/race"
	"commbench/mpibind/locate"
	"commbench/results"
)

const (
	tuneHelp = `Find the settings with which your MPI library is fastest, and write them for your job script.

Tune asks the library which algorithms it has for each collective that you name, and races them by mean
time, stalls included. Name pingpong to tune the eager limit. Fresh launches then confirm the winners,
and the default stays wherever nothing is shown to beat it. It knows Open MPI, MPICH and Intel MPI.

With --profile, it tunes the collectives and sizes that an application spends its time in.
Give the application after --, and the settings are confirmed on it too.`

	tuneExample = `  # Tune two collectives, and run a program with the settings.
  commbench tune alltoall allreduce --hosts node[01-08] --settings tuned
  . tuned/env.sh && mpiexec -n 8 ./app

  # Tune for one application, and time it with the settings and without.
  commbench tune --profile run.jsonl --hosts node[01-08] --settings tuned -- ./app input`
)

type tuneFlags struct {
	measurement conduct.Measurement
	tuning      conduct.Tuning
	launches    int
}

func tuneCommand() *cobra.Command {
	t := &tuneFlags{}
	m := &t.measurement
	command := &cobra.Command{
		Use:                   "tune {KERNEL... | --profile FILE} [--settings FOLDER] [flags] [-- PROGRAM...]",
		Short:                 "find the library's fastest settings, and write them for a job script",
		Long:                  tuneHelp,
		Example:               tuneExample,
		Args:                  cobra.ArbitraryArgs,
		ValidArgs:             tune.KernelNames(),
		DisableFlagsInUseLine: true,
	}
	flags := command.Flags()
	flags.StringVar(&t.tuning.Folder, "settings", "",
		"Write env.sh and the library's rules into this `folder`, which all the hosts must share.")
	flags.StringVar(&t.tuning.ProfilePath, "profile", "",
		"Tune what the application of this saved `profile` spends its time in.")
	addFlag(command, &t.tuning.Sizes, notation.Sizes, flag{
		name: "sizes", placeholder: "list",
		help: "Tune these sizes, such as 8,32K or 4K..1M. For alltoall, gather and the like, a size is that of " +
			"one rank's block. The default is " + tune.UsualSizes + ".",
	})
	flags.BoolVar(&t.tuning.Commutative, "commutative", false,
		"Also try Open MPI's algorithms that are right only if every reduction commutes, as the built-in ones do.")
	addRankFlags(command, &m.Site)
	addSiteFlags(command, &m.Site)
	addFlag(command, &t.launches, between(2, mostLaunches), flag{
		name: "launches", placeholder: "n",
		help: "Confirm the winners in this many launches a side. More can show a smaller gain. The default is 4 or 8.",
	})
	addFlag(command, &m.TimeLimit, atLeast(time.Second), flag{
		name: "time-limit", placeholder: "time", help: "Give up after this time, and write no settings.",
	})
	addOutputFlags(command, &m.Output)
	guide.RefuseTogether(command, "profile", "sizes")
	command.RunE = func(_ *cobra.Command, args []string) error {
		if dash := command.ArgsLenAtDash(); dash >= 0 {
			args, t.tuning.Application = args[:dash], args[dash:]
		}
		if flags.Changed("timeout") {
			m.ApplicationLimit = m.Site.Timeout
		}
		return t.run(args)
	}
	return command
}

func (t *tuneFlags) run(names []string) error {
	m := &t.measurement
	if application := t.tuning.Application; application != nil && len(application) == 0 {
		return errors.New("give the application after the --, as in: commbench tune --profile run.jsonl -- ./app")
	} else if application != nil && locate.IsLauncher(application[0]) {
		return fmt.Errorf("tune starts the application with the library's own launcher, so leave %s out. "+
			"Give -n and --hosts before the --", application[0])
	}
	var err error
	t.tuning.Kernels, err = tune.Kernels(kernelWords(names))
	if err != nil {
		return cmp.Or(misplacedFile(names), err)
	}
	if (t.tuning.Kernels == nil) == (t.tuning.ProfilePath == "") {
		return errors.New("name the collectives to tune, as in 'commbench tune alltoall', or else give --profile")
	}
	t.tuning.Looks = race.Looks
	if t.launches > 0 {
		t.tuning.Looks = []int{t.launches}
	}
	m.Header = m.Output.Header(version(), results.KindTune, t.tuning.Application)
	return m.Tune(t.tuning)
}

// misplacedFile says where a file belongs that was given in place of a kernel. It is nil if there is none.
func misplacedFile(names []string) error {
	for _, name := range names {
		if info, err := os.Stat(name); err == nil && !info.IsDir() && strings.ContainsAny(name, "./") {
			return fmt.Errorf("%s is a file, and no kernel. A saved profile goes after --profile, and a program "+
				"after --, as in: commbench tune --profile run.jsonl -- ./app", name)
		}
	}
	return nil
}
