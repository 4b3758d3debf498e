// Command commbench measures MPI communication and says what the numbers mean.
//
// This package only reads the command line and holds the help. The packages under harness do the work.
package main

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"commbench/cmd/commbench/guide"
	"commbench/harness/exit"
	"commbench/harness/launch/allocation"
)

// MPI is called from the main thread alone.
func init() { runtime.LockOSThread() }

func main() {
	allocation.LeaveScript()
	serveIfRank()
	root := rootCommand()
	root.SetArgs(routeKernelList(os.Args[1:]))
	exit.Now(root.Execute())
}

// release is set by the packaging script.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, found := debug.ReadBuildInfo(); found {
		return info.Main.Version
	}
	return ""
}

const (
	rootHelp = `commbench measures MPI communication, on any MPI library, and says what the numbers mean.

Start commbench by itself, and it launches its own ranks. You can also run it under mpiexec or srun.

Exit codes:
  0  The run finished, or the check passed.
  1  A check failed.
  2  The command line or an input file is wrong.
  3  commbench could not run, finish or decide.`

	rootExample = `  # Measure latency and bandwidth between two ranks on this host.
  commbench pingpong --sizes 1K..4M

  # Measure every kernel between two hosts.
  commbench suite --hosts node01,node02

  # Find the bad hosts and links of a cluster.
  commbench accept --hosts node[01-64]

  # Find out which of two MPI builds is faster.
  commbench compare pingpong --mpi sock=/opt/sock --mpi nemesis=/opt/nemesis

  # Count what an application sends.
  commbench profile -o run.jsonl -- mpiexec -n 24 ./app`
)

func rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	platform := fmt.Sprintf("%s, %s/%s", runtime.Version(), runtime.GOOS, runtime.GOARCH)
	root := &cobra.Command{
		Use:               "commbench",
		Short:             "MPI communication benchmarks that say what their numbers mean",
		Long:              rootHelp,
		Example:           rootExample,
		Version:           fmt.Sprintf("%s (MPI communication benchmarks; %s)", version(), platform),
		SilenceErrors:     true,
		SilenceUsage:      true,
		DisableAutoGenTag: true,
	}
	guide.Install(root)
	addGroup(root, "Questions:",
		acceptCommand(), compareCommand(), profileCommand(), tuneCommand(), reportCommand(), doctorCommand())
	addBenchmarks(root, benchmarkCommand)
	root.AddCommand(hiddenCommands()...)
	return root
}

// addGroup adds commands that the help lists under one title.
func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}
