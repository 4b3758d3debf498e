package curvereport

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"commbench/results"
	"commbench/results/importer"
	"commbench/results/report"
	"commbench/results/resultstest"
)

type points = []*results.Measurement

func reportOn(runs ...*results.Run) *report.Report {
	r := &report.Report{}
	Report(r, runs, "")
	return r
}

func imported(t *testing.T, text string) *results.Run {
	t.Helper()
	run, err := importer.Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return run
}

// cells prints one column of a table.
func cells(t *testing.T, table report.Table, name string) string {
	t.Helper()
	i := slices.Index(table.Columns, name)
	if i < 0 {
		t.Fatalf("there is no column %q in %q", name, table.Columns)
	}
	var column []string
	for row := range table.Rows {
		column = append(column, fmt.Sprint(row[i]))
	}
	return strings.Join(column, " ")
}

func wantEqual(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func wantPhrase(t *testing.T, sentences []string, phrase string) {
	t.Helper()
	if !strings.Contains(strings.Join(sentences, "\n"), phrase) {
		t.Errorf("%q is not in %q", phrase, sentences)
	}
}

// However plain a step looks in a sweep, it is not named until its two sides have been timed in turn.
func TestShapeOfACurve(t *testing.T) {
	for _, handshakeUs := range []float64{0, 10} {
		var sweep points
		for bytes := int64(1); bytes <= 1<<22; bytes *= 2 {
			oneWayUs := 2 + float64(bytes)/1000
			if bytes > 8192 {
				oneWayUs += handshakeUs
			}
			sweep = append(sweep, resultstest.Point("pingpong", 2, bytes, 0, 10, 2*oneWayUs))
		}
		figures := reportOn(resultstest.NewRun(t, sweep)).Sections[0].Figures
		if math.Round(figures["latency_us"]) != 2 || math.Abs(figures["peak_mb_per_s"]-1000) > 5 {
			t.Error(figures)
		}
		if figures["half_bandwidth_bytes"] != 2048 || figures["step_after_bytes"] != 0 {
			t.Error(figures)
		}
	}
}

func TestAConfirmedStepIsNamedInHalfRoundTrips(t *testing.T) {
	point := resultstest.Point("pingpong", 2, 64, 0, 6, 2)
	run := resultstest.NewRun(t, points{point})
	timed := &results.Alternation{
		Variant: point.Variant,
		Team:    point.Team,
		Sizes:   []int64{64, 65},
		TurnsNs: [][]float64{{2000, 6000}},
	}
	run.Last().Alternations = []*results.Alternation{timed, timed}
	r := reportOn(run)
	if len(r.Findings) != 1 || r.Findings[0].Bytes != 65 || r.Sections[0].Figures["step_after_bytes"] != 64 {
		t.Fatal(r.Findings, r.Sections[0].Figures)
	}
	wantPhrase(t, []string{r.Findings[0].Message}, "64 bytes take 1.00 us, and 65 bytes take 3.00 us")
}

func TestACurveThatStillRisesHasNoHalfBandwidthSize(t *testing.T) {
	var sweep points
	for _, bytes := range []int64{256, 512, 1021, 1024, 1027} {
		sweep = append(sweep, resultstest.Point("pingpong", 2, bytes, 0, 10, 20))
	}
	section := reportOn(resultstest.NewRun(t, sweep)).Sections[0]
	wantPhrase(t, section.Notes, "still rising")
	if section.Figures["half_bandwidth_bytes"] != 0 {
		t.Error(section.Figures)
	}
}

func alltoall(algorithm string, reps int, us float64) *results.Measurement {
	p := resultstest.Point("alltoall", 4, 8, 0, reps, us)
	p.Algorithm = algorithm
	return p
}

func TestOvertakingNeedsIntervals(t *testing.T) {
	for reps, want := range map[int]string{5: "cannot be held against", 6: "overtakes the library's from 8 B on."} {
		library := alltoall(results.AlgorithmLibrary, reps, 100)
		ordered := alltoall(results.AlgorithmOrdered, reps, 10)
		r := reportOn(resultstest.NewRun(t, points{library, ordered}))
		wantPhrase(t, r.Conclusions[:1], "the ordered exchange "+want)
	}
}

func TestOvertakingByTheMeanIsSaidOnce(t *testing.T) {
	library := resultstest.Point("alltoall", 8, 32768, 500, 10, 2e4, 2e4, 2e5)
	library.Algorithm = results.AlgorithmLibrary
	ordered := resultstest.Point("alltoall", 8, 32768, 0, 30, 21e3)
	ordered.Algorithm = results.AlgorithmOrdered
	got := reportOn(resultstest.NewRun(t, points{library, ordered})).Conclusions[0]
	wantEqual(t, got, "With 8 ranks, 1 a host, the ordered exchange overtakes the library's from 32 KiB on, "+
		"in the mean time, which includes the library's stalls.")
}

func TestOSUsFailRowEndsTheCurveThatFailed(t *testing.T) {
	library := alltoall(results.AlgorithmLibrary, 6, 100)
	run := resultstest.NewRun(t, points{library, alltoall(results.AlgorithmOrdered, 6, 10)})
	run.Last().Faults = []*results.Fault{
		{Kind: results.FaultCorruption, Variant: library.Variant, Team: library.Team, Bytes: 16},
	}
	var validations [][]string
	for _, table := range reportOn(run).OSU {
		var column []string
		for _, row := range table.Rows {
			column = append(column, row.Validation)
		}
		validations = append(validations, column)
	}
	wantEqual(t, fmt.Sprint(validations), "[[Pass Fail] [Pass]]")
}

func TestRunsOfUnknownRanksAreKeptApart(t *testing.T) {
	const table = "# OSU MPI Allreduce Latency Test\n# Size Avg Latency(us)\n8 2.00\n"
	r := reportOn(imported(t, table+table))
	if len(r.Sections) != 2 {
		t.Fatal(r.Sections)
	}
	wantEqual(t, r.Sections[1].Title, "run 2: allreduce")
	wantEqual(t, cells(t, r.Data, "file"), "run 1 run 2")
}

func TestTheLastMinuteOfASoakIsDrawnAsOne(t *testing.T) {
	const steps, step = 12 * 120, 30 * time.Second
	var soak points
	for i := range steps {
		us := 2.0
		if i >= steps-2 {
			us = 20
		}
		p := resultstest.Point("pingpong", 2, 8, 0, 10, us)
		p.Began = time.Time{}.Add(time.Duration(i) * step)
		p.Ended = p.Began.Add(step)
		p.AddStretches(results.NewStretch(p.Began, p.Ended, p.Times()))
		soak = append(soak, p)
	}
	r := &report.Report{}
	Report(r, []*results.Run{resultstest.NewRun(t, soak)}, report.ViewTime)

	const lastMinutes = 12*3600 - 180
	var samples int64
	for row := range r.Data.Rows {
		samples += row[4].(int64)
		fromSeconds, medianUs := row[2].(float64), row[5].(float64)
		if medianUs != 1 && fromSeconds < lastMinutes {
			t.Error(row)
		}
	}
	if samples != 10*steps {
		t.Errorf("the stretches have %d samples", samples)
	}
	// The chart has the table's time, which is half of a round trip.
	if first := r.Sections[0].Charts[0].Series[0].Points[0]; first.Y != 1 {
		t.Error(first)
	}
}

func TestLaunchSpreadIsStatedOnlyWhereMeasured(t *testing.T) {
	launch := func(us float64) points { return points{resultstest.Point("pingpong", 2, 8, 0, 6, us)} }
	one := reportOn(resultstest.NewRun(t, launch(20)))
	wantPhrase(t, one.Conclusions, "How far launches differ was not measured")
	two := reportOn(resultstest.NewRun(t, launch(20), launch(30)))
	wantPhrase(t, two.Conclusions, "took 50% longer than the fastest")
}

func TestKernelsSideBySideEachExplainTheirTimes(t *testing.T) {
	pingPong := resultstest.NewRun(t, points{resultstest.Point("pingpong", 2, 8, 0, 6, 20)})
	collective := resultstest.NewRun(t, points{alltoall(results.AlgorithmLibrary, 6, 20)})
	wantPhrase(t, reportOn(pingPong, collective).Conclusions,
		"For pingpong: Times are half the round trip. For alltoall: Times are the slowest rank's.")
}

func TestEachDistanceIsACurveWithItsName(t *testing.T) {
	var measured points
	for partner := 1; partner <= 3; partner++ {
		point := resultstest.Point("pingpong", 2, 8, 0, 10, float64(partner))
		point.Team = []int{0, partner}
		measured = append(measured, point)
	}
	r := reportOn(resultstest.RunOn(t, resultstest.TwoSockets(), measured...))
	wantEqual(t, cells(t, r.Data, "locality"), "intra-node intra-node intra-node")
	wantEqual(t, cells(t, r.Data, "median_us"), "0.5 1 1.5")
	wantEqual(t, cells(t, r.Data, "distance"), "same cache same socket across sockets")
	for i, distance := range results.Distances {
		wantEqual(t, r.Sections[i].Title, "pingpong, intra-node, "+string(distance))
	}

	onePair := resultstest.TwoSockets()
	onePair.ByDistance = false
	r = reportOn(resultstest.RunOn(t, onePair, resultstest.Point("pingpong", 2, 8, 0, 10, 1)))
	wantEqual(t, r.Sections[0].Title, "pingpong, intra-node")
	if slices.Contains(r.Data.Columns, "distance") {
		t.Error("a single curve has a column of distances")
	}
}
