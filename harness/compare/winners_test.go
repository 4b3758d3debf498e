package compare

import (
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"commbench/harness/compare/contrast"
	"commbench/harness/plan"
	"commbench/harness/suite"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/resultstest"
)

// suiteForms need two launches, since one of them has threads.
var suiteForms = []results.Variant{{Kernel: "pingpong"}, {Kernel: "pingpong", Options: "threads=2"}, {Kernel: "put"}}

// A timer makes up the time of a point. A time of 0 is a form that the side lacks, and a negative one is a crash.
type timer func(side string, form results.Variant, bytes int64) (us float64)

func suiteRoutine() plan.Routine {
	var parts []suite.Part
	for _, form := range suiteForms {
		steps := []plan.Step{{Variant: form, Bytes: 8}, {Variant: form, Bytes: 1 << 20}}
		each := func(*results.Run) iter.Seq[plan.Step] { return slices.Values(steps) }
		parts = append(parts, suite.Part{Variant: form, Steps: each})
	}
	return suite.Routine(parts, plan.Layout{})
}

// compareSuites follows the plan of a comparison, with made-up times.
func compareSuites(random *rand.Rand, time timer, sides ...string) *results.Run {
	rules := &results.Comparison{Sides: sides, Margin: 0.05, Looks: SuiteLooks}
	run := &results.Run{Header: results.Header{Kind: results.KindCompare, Comparison: rules, Suite: suiteForms}}
	for launch := range Plan(suiteRoutine(), random)(run) {
		made := &results.Launch{Start: resultstest.StartWith(0, 1, 1)}
		made.Start.Side = sides[launch.Side]
		run.Launches = append(run.Launches, made)
		for step := range launch.Steps {
			us := time(made.Start.Side, step.Variant, step.Bytes)
			if us < 0 {
				made.Faults = []*results.Fault{{Kind: results.FaultDied, Variant: step.Variant}}
				break
			}
			if us > 0 {
				point := resultstest.Point(step.Kernel, 2, step.Bytes, 0, 1, us)
				point.Variant = step.Variant
				made.Points = append(made.Points, point)
			}
		}
	}
	run.End = &results.End{Complete: true}
	return run
}

func winnersOf(r *report.Report) (lines []string) {
	for row := range r.Sections[0].Table.Rows {
		lines = append(lines, strings.TrimSpace(fmt.Sprintln(row...)))
	}
	return lines
}

func TestWinnersByKernelAndRange(t *testing.T) {
	// Side a lacks put, and side c crashes with threads after its first size.
	times := map[string][2]float64{
		"a pingpong": {10, 400}, "b pingpong": {20, 100}, "c pingpong": {30, 100},
		"a pingpongthreads=2": {10, 100}, "b pingpongthreads=2": {10, 100}, "c pingpongthreads=2": {1, -1},
		"b put": {10, 100}, "c put": {5, 300},
	}
	time := func(side string, form results.Variant, bytes int64) float64 {
		return times[side+" "+form.Kernel+string(form.Options)][bytes>>20]
	}
	run := compareSuites(rand.New(rand.NewPCG(1, 1)), time, "a", "b", "c")
	r := reportOn(run)
	want := []string{"pingpong 2 a 2.00x b = c", "pingpong (2 threads) 2 same same", "put 2 c 2.00x b 3.00x"}
	if got := winnersOf(r); !slices.Equal(got, want) {
		t.Errorf("\n got %q\nwant %q", got, want)
	}
	if lacked := []string{"with a: put", "with c: pingpong (2 threads)"}; !slices.Equal(r.Untested, lacked) {
		t.Errorf("got %q, want %q", r.Untested, lacked)
	}

	var files []*results.Run
	for _, side := range run.Header.Comparison.Sides {
		header := results.Header{Kind: results.KindCurves, Suite: suiteForms}
		files = append(files, &results.Run{Name: side, Header: header, Launches: contrast.LaunchesOf(run, side)})
	}
	saved, err := Files(files, results.Comparison{Margin: 0.05}, "")
	if err != nil || !slices.Equal(winnersOf(saved), want) {
		t.Errorf("saved suites give %q and the error %v", winnersOf(saved), err)
	}
	twice, err := Files([]*results.Run{files[0], files[0]}, results.Comparison{Margin: 0.05}, "")
	if err != nil || winnersOf(twice)[0] != "pingpong 2 same same" {
		t.Errorf("one file against itself gives %q and the error %v", winnersOf(twice), err)
	}
}

func TestOnlyUndecidedFormsGetMoreLaunches(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	time := func(_ string, form results.Variant, _ int64) float64 {
		if form.Kernel == "put" {
			return 10 * math.Exp(random.NormFloat64())
		}
		return 10
	}
	launches := map[string]int{}
	for row := range reportOn(compareSuites(random, time, "a", "b")).Data.Rows {
		launches[row[0].(string)] = row[slices.IndexFunc(dataColumns, isLaunches)].(int)
	}
	if launches["pingpong"] != SuiteLooks[0] || launches["put"] != SuiteLooks[1] {
		t.Error(launches)
	}
}

func isLaunches(c column) bool { return c.Name == "launches" }

func TestEqualBuildsSeldomHaveAWinner(t *testing.T) {
	// At the promised rate of 2%, more than mostFalse of the trials have a false difference once in 1,000 runs.
	const trials, mostFalse = 100, 7
	if testing.Short() {
		t.Skip("it takes seconds")
	}
	random := rand.New(rand.NewPCG(1, 1))
	time := func(string, results.Variant, int64) float64 { return 10 * math.Exp(0.2*random.NormFloat64()) }
	withDifference := 0
	for range trials {
		run := compareSuites(random, time, "a", "b", "c")
		rows := contrast.CompareAll(contrast.Interleaved(run), *run.Header.Comparison, contrast.Paired)
		if slices.ContainsFunc(rows, func(row contrast.Row) bool { return row.Low > 1 || row.High < 1 }) {
			withDifference++
		}
	}
	t.Logf("%d of %d", withDifference, trials)
	if withDifference > mostFalse {
		t.Errorf("%d of %d comparisons had a false difference", withDifference, trials)
	}
}
