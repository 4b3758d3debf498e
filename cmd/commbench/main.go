// Command commbench measures MPI communication and says what the numbers mean.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"commbench/harness/launch"
)

// MPI is called from the main thread alone.
func init() { runtime.LockOSThread() }

// The exit codes besides 0.
const (
	exitFailed     = 1
	exitUsage      = 2
	exitUnfinished = 3
)

// An exit is an error with its code. Any other error is bad usage or input. The error is nil if all has been said.
type exit struct {
	code int
	error
}

func (e exit) Error() string { return fmt.Sprint(e.error) }

// unfinished marks an error as one of running, and leaves nil as it is.
func unfinished(err error) error {
	if err == nil {
		return nil
	}
	return exit{exitUnfinished, err}
}

// explain prints an error, and returns its code.
func explain(err error) int {
	e, coded := errors.AsType[exit](err)
	if err == nil {
		return 0
	} else if !coded {
		e = exit{exitUsage, err}
	}
	// Every rank meets the same mistake in the flags.
	if placed := launch.Placed(); e.error != nil && (placed == nil || placed.Rank == 0 || e.code != exitUsage) {
		fmt.Fprintln(os.Stderr, "commbench:", e.error)
	}
	return e.code
}

// release is set by the packaging script.
var release string

func version() string {
	if info, found := debug.ReadBuildInfo(); found && release == "" {
		return info.Main.Version
	}
	return release
}

func rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "commbench",
		Short: "MPI communication benchmarks that say what their numbers mean",
		Long: `commbench measures MPI communication, on any MPI library, and says what the numbers mean.
Start it alone and it launches its own ranks, or run it under mpiexec or srun.

Exit codes: 0 done or passed; 1 a check failed; 2 bad usage or input; 3 could not run, finish or decide.`,
		Example: `  commbench pingpong --sizes 1K..4M
  commbench accept --hosts node[01-64]
  commbench compare pingpong --mpi sock=/opt/sock --mpi nemesis=/opt/nemesis
  commbench profile -o run.jsonl -- mpiexec -n 24 ./app`,
		Version:       fmt.Sprintf("%s (MPI communication benchmarks; %s, %s/%s)", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH),
		SilenceErrors: true, SilenceUsage: true, DisableAutoGenTag: true,
	}
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		if slices.Contains(os.Args, "-np") && command.Name() != "profile" {
			err = errors.New("write -n in place of -np")
		}
		return fmt.Errorf("%w\nSee '%s --help'", err, command.CommandPath())
	})
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	group("Questions:", acceptCommand(), compareCommand(), profileCommand(), reportCommand(), doctorCommand())
	var kernels []*cobra.Command
	for _, b := range benchmarks() {
		kernels = append(kernels, kernelCommand(b))
	}
	group("Benchmarks:", kernels...)
	root.AddCommand(hiddenCommands()...)
	return root
}

func main() { os.Exit(explain(rootCommand().Execute())) }
