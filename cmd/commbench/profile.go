package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"

	"github.com/spf13/cobra"

	"commbench/cmd/commbench/guide"
	"commbench/harness/conduct"
	"commbench/harness/exit"
	"commbench/harness/launch"
	"commbench/harness/output"
	"commbench/harness/profile"
	"commbench/harness/profile/usage"
	"commbench/harness/reporting"
	"commbench/mpibind/counter"
	"commbench/results"
	"commbench/results/render"
)

const (
	profileHelp = `Run an MPI application, count what each line sends, and name any rank that the others wait for.

Put the command that you usually run, with its launcher, after the --. You do not need to relink the
application, and you need neither root nor a shared file system.

The command keeps its input, its output, its signals and its exit code. The summary goes to standard
error.`

	profileExample = `  # Profile an application, and save the result with a label.
  commbench profile -o run.jsonl --label nodes=24 -- mpiexec -n 24 ./app input

  # Tell waiting from communicating, and ask whether NDR InfiniBand would help.
  commbench profile --sync --curve ndr -- srun ./app

  # Record a timeline, and write it for Perfetto.
  commbench profile --timeline -o run.jsonl -- mpiexec -n 24 ./app input
  commbench report run.jsonl --format trace >trace.json

  # Put many saved profiles in one table.
  commbench report runs/*.jsonl --format csv`
)

// profileFlags holds the flags of profile.
type profileFlags struct {
	output           output.Output
	options          reporting.Options
	sync, countsOnly bool
	timeline         bool
	// counterFolder is the value of --prepare.
	counterFolder string
}

func profileCommand() *cobra.Command {
	var p profileFlags
	command := &cobra.Command{
		Use:     "profile [flags] -- COMMAND...",
		Short:   "count what an application sends, and find the rank that the others wait for",
		Long:    profileHelp,
		Example: profileExample,
		RunE:    func(_ *cobra.Command, args []string) error { return p.run(args) },
	}
	flags := command.Flags()
	// The flags that follow the command's first word are the command's own, even without a -- before it.
	flags.SetInterspersed(false)
	addOutputFlags(command, &p.output)
	flags.BoolVar(&p.sync, "sync", false,
		"Put a barrier before each blocking collective, to tell waiting from communicating.")
	flags.BoolVar(&p.countsOnly, "counts-only", false,
		"Count the calls without timing them, which slows the application less and names no late rank.")
	guide.RefuseTogether(command, "sync", "counts-only")
	flags.BoolVar(&p.timeline, "timeline", false,
		"Also record when each rank was in which call, for the formats html and trace.")
	guide.RefuseTogether(command, "timeline", "counts-only")
	addCurveFlag(command, &p.options)
	flags.StringVar(&p.counterFolder, "prepare", "",
		"Only compile the library that counts the calls, into this `folder`. "+
			"On a host that has no compiler, put that library beside the commbench binary.")
	return command
}

func (p *profileFlags) run(application []string) error {
	if p.counterFolder != "" && len(application) == 0 {
		return buildCounter(p.counterFolder)
	}
	if err := p.check(application); err != nil {
		return err
	}
	if p.timeline && p.output.ResultPath == "" && !slices.Contains([]string{"html", "trace"}, p.output.Format.Name) {
		fmt.Fprintln(os.Stderr, "commbench: without -o the timeline is not saved, and only its longest waits are shown")
	}
	job := &profile.Job{
		Command:  application,
		Mode:     p.mode(),
		Timeline: p.timeline,
		Header:   p.output.Header(version(), results.KindProfile, application),
	}
	return conduct.Profile(job, &p.output, p.options)
}

func buildCounter(folder string) error {
	path, err := counter.Build(folder)
	if err != nil {
		return exit.AsUnfinished(err)
	}
	fmt.Println(path)
	return nil
}

func (p *profileFlags) check(application []string) error {
	if len(application) == 0 {
		return errors.New("profile needs a command, as in: " + guide.ShortProfileExample)
	}
	if launch.Placed() != nil {
		return errors.New("profile goes before the launcher, as in: " + guide.ShortProfileExample)
	}
	if _, err := exec.LookPath(application[0]); err != nil {
		return err
	}
	if p.output.Format.Name == "trace" && !p.timeline {
		return render.ErrNoTimeline
	}
	for name := range p.output.Labels {
		if slices.Contains(usage.RunColumns, name) {
			return fmt.Errorf("--label %s: a profile has a column of that name already, so choose another", name)
		}
	}
	return nil
}

func (p *profileFlags) mode() profile.Mode {
	switch {
	case p.sync:
		return profile.Synced
	case p.countsOnly:
		return profile.CountsOnly
	}
	return profile.Timed
}
