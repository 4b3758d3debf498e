package main

import (
	"os"

	"github.com/spf13/cobra"

	"commbench/harness/doctor"
	"commbench/harness/launch"
	"commbench/results"
)

func doctorCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "doctor", Short: "list MPI libraries and launchers, try one, and name what would spoil a run", Args: noArguments,
		Example: "  commbench doctor\n  commbench doctor --mpi openmpi --hosts node01,node02",
	}
	var s site
	var o output
	s.bind(command, false)
	o.bindShowing(command)
	command.RunE = func(*cobra.Command, []string) error {
		mpi, err := s.oneMPI()
		if err == nil {
			err = o.check(results.KindDoctor)
		}
		if err != nil {
			return err
		}
		ctx, stop := interruptible()
		defer stop()
		side, err := s.side(mpi, "", nil)
		supervisor := &launch.Supervisor{Sides: []*launch.Side{side}, Timeout: s.timeout, Log: os.Stderr}
		defer supervisor.Close()
		return o.show(doctor.Examine(ctx, supervisor, err, s.placement().Hosts))
	}
	return command
}
