package main

import (
	"github.com/spf13/cobra"

	"commbench/cmd/commbench/guide"
	"commbench/harness/conduct"
	"commbench/harness/output"
	"commbench/harness/site"
)

const (
	doctorHelp = `Check that MPI works here, before you measure anything.

Doctor lists the MPI libraries and launchers of this host, and tries one of the libraries with a
short ping-pong. It also names what would spoil a measurement, such as busy cores.`

	doctorExample = `  # Check this host.
  commbench doctor

  # Check that Open MPI can start ranks on two other hosts.
  commbench doctor --mpi openmpi --hosts node01,node02`
)

func doctorCommand() *cobra.Command {
	var where site.Site
	var out output.Output
	command := &cobra.Command{
		Use:     "doctor",
		Short:   "check that MPI works here, and name what would spoil a run",
		Long:    doctorHelp,
		Example: doctorExample,
		Args:    guide.NoArguments,
		RunE:    func(*cobra.Command, []string) error { return conduct.Doctor(&where, &out) },
	}
	addSiteFlags(command, &where)
	addFormatFlag(command, &out)
	return command
}
