// Package analysis turns records into reports. It is pure: a saved run gives the report that the live one did.
package reporting

import (
	"errors"
	"fmt"
	"slices"

	"commbench/harness/accept"
	"commbench/harness/allpairs"
	"commbench/harness/compare"
	"commbench/harness/curves"
	"commbench/harness/profile/usage"
	"commbench/harness/runinfo"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// Views lists the views of each kind of result.
var Views = map[results.Kind][]report.View{
	results.KindProfile:  {report.ViewMatrix, report.ViewRanks, report.ViewFunctions, report.ViewSizes},
	results.KindCurves:   {report.ViewStalls, report.ViewTime},
	results.KindAllPairs: {report.ViewMatrix, report.ViewStalls},
	results.KindAccept:   {report.ViewMatrix},
}

// Options are what a reader may choose after the run.
type Options struct {
	View report.View
	// Networks are what a profile's traffic is costed on.
	Networks []usage.Network
}

// Report analyses one run, or several curves or profiles side by side.
func Report(options Options, runs ...*results.Run) (*report.Report, error) {
	kind := runs[0].Header.Kind
	switch {
	case slices.ContainsFunc(runs, func(run *results.Run) bool { return run.Header.Kind != kind }):
		return nil, errors.New("these files hold different kinds of result: report each kind by itself")
	case len(runs) > 1 && kind != results.KindCurves && kind != results.KindProfile:
		return nil, fmt.Errorf("only curves and profiles go side by side: report each %s result by itself", kind)
	case options.View != "" && !slices.Contains(Views[kind], options.View):
		return nil, fmt.Errorf("a result of kind %s has no --view %s; its views are %v", kind, options.View, Views[kind])
	case options.View != "" && slices.ContainsFunc(runs, func(run *results.Run) bool { return run.Header.Source != "" }):
		return nil, errors.New("another benchmark's output says nothing of stalls, or of when its samples were taken")
	case options.Networks != nil && kind != results.KindProfile:
		return nil, errors.New("--curve goes with a profile, and this is none")
	}
	r := &report.Report{Kind: kind, Complete: !slices.ContainsFunc(runs, func(run *results.Run) bool { return !run.Complete() })}
	switch kind {
	case results.KindCurves:
		curves.Report(r, runs, options.View)
	case results.KindAllPairs:
		allpairs.Report(r, runs[0], options.View)
	case results.KindAccept:
		accept.Report(r, runs[0])
	case results.KindCompare:
		compare.Report(r, runs[0])
	case results.KindProfile:
		usage.Report(r, runs, options.View, options.Networks)
	}
	for i, name := range results.RunNames(runs) {
		run, prefix := runs[i], words.Pick(len(runs) > 1, name+": ", "")
		for _, finding := range runinfo.Mishaps(run) {
			finding.Message = prefix + finding.Message
			r.Findings = append(r.Findings, finding)
		}
		for _, fact := range runinfo.About(run) {
			r.About = append(r.About, report.Fact{Name: prefix + fact.Name, Value: fact.Value})
		}
	}
	return report.Finish(r), nil
}
