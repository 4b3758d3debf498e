// Package analysis turns records into reports. It is pure: a saved run gives the report that the live one did.
package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"commbench/results"
)

// A View chooses the table that a report gives as its data.
type View string

// The views. The empty one is each kind of result's own.
const (
	ViewMatrix    View = "matrix"
	ViewRanks     View = "ranks"
	ViewFunctions View = "functions"
	ViewSizes     View = "sizes"
	ViewStalls    View = "stalls"
	ViewTime      View = "time"
)

// Views lists the views of each kind of result.
var Views = map[results.Kind][]View{
	results.KindProfile:  {ViewMatrix, ViewRanks, ViewFunctions, ViewSizes},
	results.KindCurves:   {ViewStalls, ViewTime},
	results.KindAllPairs: {ViewMatrix, ViewStalls},
	results.KindAccept:   {ViewMatrix},
}

// Options are what a reader may choose after the run.
type Options struct {
	View View
	// Networks are what a profile's traffic is costed on.
	Networks []Network
}

// Report analyses one run, or several curves or profiles side by side.
func Report(options Options, runs ...*results.Run) (*results.Report, error) {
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
	r := &results.Report{Kind: kind, Complete: !slices.ContainsFunc(runs, func(run *results.Run) bool { return !run.Complete() })}
	switch kind {
	case results.KindCurves:
		reportCurves(r, runs, options.View)
	case results.KindAllPairs:
		reportAllPairs(r, runs[0], options.View)
	case results.KindAccept:
		reportAcceptance(r, runs[0])
	case results.KindCompare:
		reportInterleaved(r, runs[0])
	case results.KindProfile:
		reportProfiles(r, runs, options)
	}
	for i, name := range runNames(runs) {
		run, prefix := runs[i], pick(len(runs) > 1, name+": ", "")
		for _, finding := range mishaps(run) {
			finding.Message = prefix + finding.Message
			r.Findings = append(r.Findings, finding)
		}
		for _, fact := range about(run) {
			r.About = append(r.About, results.Fact{Name: prefix + fact.Name, Value: fact.Value})
		}
	}
	return Finish(r), nil
}

// Outcome sums a report up: its verdict, or else whether the run finished with its data intact.
func Outcome(r *results.Report) results.Verdict {
	switch {
	case slices.ContainsFunc(r.Findings, func(f results.Finding) bool { return f.Kind == results.Corruption }):
		return results.Fail
	case r.Verdict != "":
		return r.Verdict
	}
	return pick(r.Complete, results.Pass, results.Incomplete)
}

// Finish puts the worst findings first, and gives JSON empty lists in place of nulls.
func Finish(r *results.Report) *results.Report {
	order := []results.Severity{results.SeverityFail, results.SeverityWarn, results.SeverityInfo}
	r.Findings = append([]results.Finding{}, r.Findings...)
	slices.SortStableFunc(r.Findings, func(a, b results.Finding) int {
		return slices.Index(order, a.Severity) - slices.Index(order, b.Severity)
	})
	for i := range r.Findings {
		f := &r.Findings[i]
		f.Hosts, f.Suspects = append([]string{}, f.Hosts...), append([]string{}, f.Suspects...)
	}
	if r.Checks == nil {
		r.Checks = []results.Check{{Name: r.Title, Verdict: Outcome(r)}}
		if len(r.Findings) > 0 {
			r.Checks[0].Detail = r.Findings[0].Message
		}
	}
	if r.Data.Rows == nil {
		r.Data = results.NewTable(r.Data.Columns, nil)
	}
	return r
}

// runNames names runs by their files, without the folders unless those tell them apart.
func runNames(runs []*results.Run) []string {
	short, full := make([]string, len(runs)), make([]string, len(runs))
	for i, run := range runs {
		short[i], full[i] = filepath.Base(run.Name), run.Name
	}
	if len(distinct(short)) < len(runs) {
		return full
	}
	return short
}

// mishaps reports what was skipped, and what ended the run. An acceptance judges its faults itself.
func mishaps(run *results.Run) (findings []results.Finding) {
	type reason struct {
		kernel, text string
		ranks        int
	}
	var reasons []reason
	sizes := map[reason][]int64{}
	for _, launch := range run.Launches {
		for _, skip := range launch.Skips {
			key := reason{skip.Kernel, skip.Reason, skip.Ranks}
			if sizes[key] == nil {
				reasons = append(reasons, key)
			}
			sizes[key] = append(sizes[key], skip.Bytes)
		}
		for _, fault := range launch.Faults {
			if run.Header.Kind != results.KindAccept {
				findings = append(findings, faultFinding(launch, fault))
			}
		}
	}
	for _, key := range reasons {
		at := ""
		if sizes[key][0] >= 0 {
			at = " at " + list(distinct(sizes[key]), sizeText)
		}
		findings = append(findings, results.Finding{
			Kind: results.Skipped, Severity: results.SeverityWarn, Message: fmt.Sprintf("skipped %s on %d ranks%s: %s.", key.kernel, key.ranks, at, key.text),
		})
	}
	findings = slices.Concat(findings, importFindings(run), complaints(run))
	if run.End == nil {
		findings = append(findings, results.Finding{
			Kind: results.Unfinished, Severity: results.SeverityWarn, Message: "the result is incomplete: its file was cut short. This is what it holds.",
		})
	}
	return findings
}

func faultFinding(launch *results.Launch, fault *results.Fault) results.Finding {
	f := results.Finding{Kind: results.Unfinished, Severity: results.SeverityFail, Suspects: fault.Hosts, Message: fault.Message}
	switch fault.Kind {
	case results.FaultCorruption:
		f.Kind, f.Suspects = results.Corruption, hostsOf(launch.Start, fault.Ranks)
		f.Next = "Trust no result from this library on these hosts. Try another transport or MPI build, to tell software from hardware."
	case results.FaultDeadHosts:
		f.Kind, f.Hosts, f.Suspects = results.Unreachable, fault.Hosts, nil
	case results.FaultContact:
		f.Kind = results.Unreachable
	case results.FaultStopped:
		f.Severity = results.SeverityWarn
	}
	return f
}

// hostsOf names the hosts of some ranks, each once.
func hostsOf(start *results.Start, ranks []int) []string {
	names := make([]string, len(ranks))
	for i, rank := range ranks {
		names[i] = start.Host(rank)
	}
	return distinct(names)
}

func distinct[T cmp.Ordered](values []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

// figure makes a cell, which is empty for what the samples cannot support.
func figure(x float64) any {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return x
}
