// Package reporting turns a run of any kind into its report, by handing it to the package for that kind.
// It reads only records, so a saved run gives the report that the live one did.
package reporting

import (
	"errors"
	"fmt"
	"slices"

	"commbench/harness/accept"
	"commbench/harness/allpairs"
	"commbench/harness/compare"
	"commbench/harness/curves/curvereport"
	"commbench/harness/profile/estimate"
	"commbench/harness/profile/usage"
	"commbench/harness/runinfo"
	"commbench/harness/suite"
	"commbench/harness/tune"
	"commbench/results"
	"commbench/results/report"
)

// Views lists the views of each kind of result.
var Views = map[results.Kind][]report.View{
	results.KindProfile: {
		report.ViewMatrix, report.ViewRanks, report.ViewFunctions,
		report.ViewSites, report.ViewRegions, report.ViewSizes,
	},
	results.KindCurves:   {report.ViewCurves, report.ViewStalls, report.ViewTime},
	results.KindCompare:  {report.ViewCurves},
	results.KindAllPairs: {report.ViewMatrix, report.ViewStalls},
	results.KindAccept:   {report.ViewMatrix},
}

// Options are what a reader may choose after the run.
type Options struct {
	View report.View
	// Networks are those on which the time of a profile's traffic is estimated.
	Networks []estimate.Network
}

// Report analyses one run, or several curves or profiles side by side, or an acceptance with any other results.
func Report(options Options, runs ...*results.Run) (*report.Report, error) {
	if len(runs) > 1 && slices.ContainsFunc(runs, isAcceptance) {
		return document(options, runs)
	}
	if err := check(options, runs); err != nil {
		return nil, err
	}
	isIncomplete := func(run *results.Run) bool { return !run.Complete() }
	r := &report.Report{Kind: runs[0].Header.Kind, Complete: !slices.ContainsFunc(runs, isIncomplete)}
	switch r.Kind {
	case results.KindCurves:
		reportCurves(r, runs, options.View)
	case results.KindAllPairs:
		allpairs.Report(r, runs[0], options.View)
	case results.KindAccept:
		accept.Report(r, runs[0])
	case results.KindCompare:
		compare.Report(r, runs[0])
	case results.KindTune:
		tune.Report(r, runs[0])
	case results.KindProfile:
		usage.Report(r, runs, options.View, options.Networks)
	}
	if options.View == report.ViewCurves {
		report.ShowDetail(r)
	}
	addRunInfo(r, runs)
	if started := runs[0].Header.Started; !started.IsZero() {
		start := report.Metric{Name: "start_time_seconds", Help: "When the run started."}
		start.Value = float64(started.Unix())
		r.Metrics = append(r.Metrics, start)
	}
	return report.Finish(r), nil
}

func reportCurves(r *report.Report, runs []*results.Run, view report.View) {
	if suite.Includes(runs...) && showsCurves(view) {
		suite.Report(r, runs)
	} else {
		curvereport.Report(r, runs, view)
	}
}

func showsCurves(view report.View) bool { return view == "" || view == report.ViewCurves }

func goesSideBySide(kind results.Kind) bool {
	return kind == results.KindCurves || kind == results.KindProfile
}

// check refuses runs that do not go together, and options that do not fit them.
func check(options Options, runs []*results.Run) error {
	kind := runs[0].Header.Kind
	isOtherKind := func(run *results.Run) bool { return run.Header.Kind != kind }
	isImported := func(run *results.Run) bool { return run.Header.Source != "" }
	switch {
	case slices.ContainsFunc(runs, isOtherKind):
		return errors.New("these files hold different kinds of result: report each kind by itself")
	case len(runs) > 1 && !goesSideBySide(kind):
		return fmt.Errorf("only curves and profiles go side by side: report each %s result by itself", kind)
	case options.View != "" && Views[kind] == nil:
		return fmt.Errorf("a result of kind %s has only one table: leave --view out", kind)
	case options.View != "" && !slices.Contains(Views[kind], options.View):
		return fmt.Errorf("a result of kind %s has no --view %s; its views are %v", kind, options.View, Views[kind])
	case !showsCurves(options.View) && slices.ContainsFunc(runs, isImported):
		return errors.New("another benchmark's output says nothing of stalls, or of when its samples were taken")
	case options.Networks != nil && kind != results.KindProfile:
		return errors.New("--curve goes with a profile, and this is none")
	}
	return nil
}

// addRunInfo adds how each run was made, and what went wrong with it. Among several runs, each is named.
func addRunInfo(r *report.Report, runs []*results.Run) {
	for i, name := range results.RunNames(runs) {
		prefix := ""
		if len(runs) > 1 {
			prefix = name + ": "
		}
		for _, finding := range runinfo.Mishaps(runs[i]) {
			finding.Message = prefix + finding.Message
			r.Findings = append(r.Findings, finding)
		}
		for _, fact := range runinfo.About(runs[i]) {
			fact.Name = prefix + fact.Name
			r.About = append(r.About, fact)
		}
	}
}
