package main

import (
	"encoding/json"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"commbench/harness/launch"
	"commbench/harness/profile"
	"commbench/harness/rank"
	"commbench/harness/wire"
)

// hiddenCommands are those that commbench and its packaging run.
func hiddenCommands() (commands []*cobra.Command) {
	for name, run := range map[string]func(string) error{launch.RankCommand: serve, launch.ProbeCommand: probe, "__man": writeManual} {
		commands = append(commands, &cobra.Command{
			Use: name, Hidden: true, DisableFlagParsing: true, Args: cobra.ExactArgs(1),
			RunE: func(_ *cobra.Command, args []string) error { return unfinished(run(args[0])) },
		})
	}
	return append(commands, &cobra.Command{
		Use: profile.LaunchCommand, Hidden: true, DisableFlagParsing: true, Args: cobra.MinimumNArgs(2),
		RunE: func(_ *cobra.Command, args []string) error { return unfinished(profile.Launch(args[0], args[1:])) },
	})
}

func serve(word string) error {
	config, err := wire.DecodeConfig(word)
	if err != nil {
		return err
	}
	if err := rank.Prepare(config); err != nil {
		return err
	}
	link, err := rank.Supervise()
	if err != nil {
		return err
	}
	number := launch.GivenRank()
	if err := rank.Serve(config, number, link); err != nil {
		link.Report(rank.GivingUp(number, err))
		os.Exit(exitUnfinished)
	}
	return nil
}

func probe(path string) error {
	out, err := rank.KeepStdout()
	if err != nil {
		return err
	}
	library, err := rank.Probe(path)
	if err != nil {
		return err
	}
	return json.NewEncoder(out).Encode(library)
}

func writeManual(folder string) error {
	return doc.GenManTree(rootCommand(), &doc.GenManHeader{Section: "1", Source: "commbench " + version(), Manual: "commbench manual"}, folder)
}
