package main

import (
	"errors"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"commbench/harness/notation"
	"commbench/harness/profile/usage"
	"commbench/harness/reporting"
	"commbench/harness/session"
	"commbench/results"
	"commbench/results/importer"
	"commbench/results/report"
)

func openAll(paths []string) (runs []*results.Run, _ error) {
	debug.SetGCPercent(session.GCPercent)
	for _, path := range paths {
		run, err := importer.Open(path)
		if err != nil {
			return nil, err
		}
		runs = append(runs, run)
	}
	return runs, nil
}

// network reads a saved ping-pong, or a latency and a bandwidth.
func network(text string) (usage.Network, error) {
	latency, bandwidth, two := strings.Cut(text, ",")
	if _, err := os.Stat(text); err != nil && two {
		us, badLatency := notation.Latency(latency)
		mbPerS, badRate := notation.Rate(bandwidth)
		return usage.Ideal(text, us, mbPerS), errors.Join(badLatency, badRate)
	}
	run, err := importer.Open(text)
	if err != nil {
		return usage.Network{}, err
	}
	return usage.Measured(run)
}

func bindCurves(command *cobra.Command, options *reporting.Options) {
	flag(command.Flags(), &options.Networks, each(&options.Networks, network), "curve", "network", "",
		"estimate a profile's time on a network: a saved ping-pong, or LATENCY,BANDWIDTH as 2us,10GB/s (repeatable)")
}

func reportCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "report FILE...", Short: "show saved results, or the output of OSU, IMB or NetPIPE, in any format",
		Long: "Report prints what the live run printed. Several curves are overlaid, and several profiles get a row each.\n" +
			"An acceptance is judged again under any limits given here, which replace its own, and sets the exit code.",
		Example: `  commbench report accept.jsonl --format html >accept.html
  commbench report before.jsonl after.jsonl osu_latency.out --plot curves.png
  commbench report runs/*.jsonl --format csv
  commbench report run.jsonl --curve gige.jsonl --curve 2us,10GB/s`,
		Args: cobra.MinimumNArgs(1),
	}
	var o output
	var options reporting.Options
	var c criteria
	command.Flags().SortFlags = false
	o.bindShowing(command)
	views := oneOf(report.ViewMatrix, report.ViewRanks, report.ViewFunctions, report.ViewSizes,
		report.ViewStalls, report.ViewTime)
	flag(command.Flags(), &options.View, views, "view", "table", "",
		"another table: a profile's matrix, ranks, functions or sizes; a curve's stalls or time; all pairs' stalls")
	bindCurves(command, &options)
	c.bind(command)
	command.RunE = func(_ *cobra.Command, paths []string) error {
		runs, err := openAll(paths)
		if err != nil {
			return err
		}
		if acceptance := runs[0].Header.Acceptance; acceptance != nil {
			c.apply(acceptance)
		} else if c.given() {
			return errors.New("limits and a topology judge the result of 'commbench accept', and this is none")
		}
		report, err := reporting.Report(options, runs...)
		if err = errors.Join(err, o.check(runs[0].Header.Kind)); err != nil {
			return err
		}
		// Showing all that an unfinished run holds is a job done. Only a verdict or wrong data is passed on.
		if err = o.show(report); errors.Is(err, exit{code: exitUnfinished}) && report.Verdict == "" {
			return nil
		}
		return err
	}
	return command
}
