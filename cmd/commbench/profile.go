package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"

	"github.com/spf13/cobra"

	"commbench/harness/launch"
	"commbench/harness/profile"
	"commbench/harness/profile/usage"
	"commbench/harness/reporting"
	"commbench/mpibind/counter"
	"commbench/results"
)

func profileCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "profile [flags] -- COMMAND...", Short: "count what an application sends, and say what would make it faster",
		Long: `Profile runs a command and counts what its MPI ranks send. It needs no relinking, no root and no shared file system.
The command's input, output, signals and exit code pass through; the summary goes to standard error.`,
		Example: `  commbench profile -o run.jsonl --label nodes=24 -- mpiexec -n 24 ./app input
  commbench profile --sync --curve 2us,10GB/s -- srun ./app
  commbench report runs/*.jsonl --format csv`,
	}
	var o output
	var options reporting.Options
	var sync, countsOnly bool
	var prepare string
	flags := command.Flags()
	flags.SortFlags = false
	flags.SetInterspersed(false)
	o.bind(command)
	flags.BoolVar(&sync, "sync", false, "put a barrier before blocking collectives, to tell waiting from communicating")
	flags.BoolVar(&countsOnly, "counts-only", false, "do not time the calls, which makes counting cheaper still")
	command.MarkFlagsMutuallyExclusive("sync", "counts-only")
	bindCurves(command, &options)
	flags.StringVar(&prepare, "prepare", "", "only compile the counter into this `folder`; put it beside the binary where there is no compiler")
	command.RunE = func(_ *cobra.Command, args []string) error {
		if prepare != "" && len(args) == 0 {
			path, err := counter.Build(prepare)
			if err == nil {
				fmt.Println(path)
			}
			return unfinished(err)
		}
		job := &profile.Job{Command: args, Mode: profile.Timed, Header: o.newHeader(results.KindProfile, args...)}
		if sync {
			job.Mode = profile.Synced
		} else if countsOnly {
			job.Mode = profile.CountsOnly
		}
		return runProfile(job, &o, options)
	}
	return command
}

func runProfile(job *profile.Job, o *output, options reporting.Options) (err error) {
	if len(job.Command) == 0 {
		return errors.New("profile needs a command, as in: commbench profile -- mpiexec -n 4 ./app")
	} else if launch.Placed() != nil {
		return errors.New("profile goes before the launcher, as in: commbench profile -- mpiexec -n 4 ./app")
	} else if _, err := exec.LookPath(job.Command[0]); err != nil {
		return err
	}
	for name := range o.labels {
		if slices.Contains(usage.ProfileColumns, name) {
			return fmt.Errorf("--label %s: a profile has a column of that name already, so choose another", name)
		}
	}
	if job.File, err = o.open(results.KindProfile); err != nil {
		return err
	}
	outliveReaders()
	run, code, err := job.Run()
	if job.File != nil {
		err = errors.Join(err, job.File.Close())
	}
	if o.to = os.Stderr; run != nil {
		report, _ := reporting.Report(options, run) // one profile is always reportable
		if shown, _ := errors.AsType[exit](o.show(report)); shown.error != nil {
			err = errors.Join(err, shown)
		}
	}
	if err != nil {
		code = cmp.Or(code, exitUnfinished)
	}
	return exit{code, err}
}
