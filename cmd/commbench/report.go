package main

import (
	"errors"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"commbench/cmd/commbench/guide"
	"commbench/harness/exit"
	"commbench/harness/output"
	"commbench/harness/profile/estimate"
	"commbench/harness/reporting"
	"commbench/harness/session"
	"commbench/results"
	"commbench/results/importer"
	"commbench/results/report"
)

const (
	reportHelp = `Show saved results again, in any format. The output of other benchmarks can be shown too.

A file is one that -o has saved, or the output of OSU, IMB, NetPIPE, nccl-tests or perftest. The
name - stands for standard input. The report goes to standard output.

Report prints what the run itself printed. If you give several files, their curves are drawn
together, and their profiles get one row each. An acceptance and any other results make one document.

The result of 'commbench accept' is judged again, and its verdict sets the exit code. A new --spec
replaces the limits that the run had. Any other limit replaces only its own.`

	reportExample = `  # Turn an acceptance into a web page.
  commbench report accept.jsonl --format html >accept.html

  # Draw two results and the output of OSU in one figure.
  commbench report before.jsonl after.jsonl osu_latency.out --plot curves.png

  # Put many profiles in one table.
  commbench report runs/*.jsonl --format csv

  # Estimate the time of a profile on two other networks.
  commbench report run.jsonl --curve gige.jsonl --curve ndr`
)

// reportFlags holds the flags of report.
type reportFlags struct {
	output   output.Output
	options  reporting.Options
	criteria criteria
}

func reportCommand() *cobra.Command {
	var f reportFlags
	command := &cobra.Command{
		Use:     "report FILE...",
		Short:   "show saved results, or the output of OSU, IMB and others, in any format",
		Long:    reportHelp + "\n\n" + estimate.Help(guide.HelpColumns),
		Example: reportExample,
		RunE:    func(_ *cobra.Command, paths []string) error { return f.run(paths) },
	}
	addShowFlags(command, &f.output)
	views := []report.View{
		report.ViewMatrix, report.ViewRanks, report.ViewFunctions, report.ViewSites, report.ViewRegions,
		report.ViewSizes, report.ViewCurves, report.ViewStalls, report.ViewTime,
	}
	addFlag(command, &f.options.View, oneOf(views...), flag{
		name: "view", placeholder: "table",
		help: "Show another table. A profile has matrix, ranks, functions, sites, regions and sizes. " +
			"A curve has stalls and time, and a suite has curves too. The result of allpairs has stalls.",
	})
	addCurveFlag(command, &f.options)
	f.criteria.addFlags(command)
	return command
}

func (f *reportFlags) run(paths []string) error {
	if len(paths) == 0 {
		return errors.New("report needs a file, as in: commbench report run.jsonl")
	}
	runs, err := openAll(paths)
	if err != nil {
		return err
	}
	hasAcceptance := func(run *results.Run) bool { return run.Header.Acceptance != nil }
	header := runs[max(0, slices.IndexFunc(runs, hasAcceptance))].Header
	if header.Acceptance != nil {
		f.criteria.applyTo(header.Acceptance)
	} else if f.criteria.areGiven() {
		return errors.New("limits and a topology are for the result of 'commbench accept', and this file holds none")
	}
	r, reportErr := reporting.Report(f.options, runs...)
	if err := errors.Join(reportErr, f.output.Check(header.Kind)); err != nil {
		return err
	}

	if r.Attached != nil && f.output.Format.Name == "csv" {
		return errors.New("CSV holds one table: report each kind of result by itself, or use --format json")
	}
	outcome := f.output.Show(r)
	// To show all that an unfinished run holds is a success. Only a verdict or wrong data sets the exit code.
	runWasUnfinished := errors.Is(outcome, exit.Error{Code: exit.Unfinished})
	if runWasUnfinished && r.Verdict == "" {
		return nil
	}
	return outcome
}

// openAll reads result files, and the output of other benchmarks.
func openAll(paths []string) ([]*results.Run, error) {
	debug.SetGCPercent(session.GCPercent)
	return importer.OpenAll(paths)
}

func addCurveFlag(command *cobra.Command, options *reporting.Options) {
	curve := flag{
		name: "curve", placeholder: "network",
		help: "Estimate a profile's time on another network. Give a saved ping-pong, suite or comparison, " +
			"or a latency and a bandwidth, such as 2us,10GB/s, or one of these names: " + estimate.Names() + ". " +
			"'commbench report --help' has their figures. You can repeat this flag.",
	}
	addFlagFunc(command, curve, func(value string) error {
		networks, err := estimate.Parse(value)
		options.Networks = append(options.Networks, networks...)
		return err
	})
}
