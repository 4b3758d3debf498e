package reporting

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
	"commbench/results/words"
)

// sparse makes a point's packets so few that even one loss is a high rate.
func sparse(p *results.Measurement) *results.Measurement {
	p.Hosts[0][results.Segments] = 100
	return p
}

func probe(resent int64, us ...float64) *results.Measurement {
	p := resultstest.Point("pingpong", 2, 8, resent, 4000/len(us), us...)
	p.Purpose = results.PurposeIdleProbe
	return p
}

func reportOn(t *testing.T, options Options, run *results.Run) *report.Report {
	t.Helper()
	report, err := Report(options, run)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestStallsGetTheCauseThatTheEvidenceSupports(t *testing.T) {
	stalling := func(resent int64) *results.Measurement {
		return resultstest.Point("alltoall", 8, 32768, resent, 10, 2e4, 2e4, 2e5)
	}
	for _, c := range []struct {
		want   string
		points []*results.Measurement
	}{
		{"", []*results.Measurement{resultstest.Point("alltoall", 8, 32768, 0, 10, 2e4, 3e4)}},
		{"stall info: 10 repetitions", []*results.Measurement{stalling(0)}},
		{"congestion warn: 10 of 30", []*results.Measurement{stalling(500), probe(0, 20)}},
		{"stall warn: 10 of 30", []*results.Measurement{stalling(2), probe(0, 20)}},
		// One resent packet names no cause, and 8 bytes from 7 ranks fill no queue however many are resent.
		{"stall warn", []*results.Measurement{sparse(resultstest.Point("allreduce", 8, 8, 1, 10, 50, 50, 2e5)), probe(0, 20)}},
		{"stall warn", []*results.Measurement{sparse(resultstest.Point("allreduce", 8, 8, 40, 10, 50, 50, 2e5)), probe(0, 20)}},
		{"stall warn", []*results.Measurement{sparse(stalling(1)), probe(0, 20)}},
		{"packet-loss warn", []*results.Measurement{stalling(500), probe(8, append(slices.Repeat([]float64{20}, 499), 2e5)...)}},
		// Even the minimum is a stall, which only the smaller count of ranks shows.
		{"congestion warn: 30 of 30", []*results.Measurement{resultstest.Point("alltoall", 4, 32768, 0, 30, 8e3), resultstest.Point("alltoall", 8, 32768, 500, 30, 22e4), probe(0, 20)}},
	} {
		got := ""
		for _, f := range reportOn(t, Options{}, resultstest.NewRun(t, c.points)).Findings {
			got += fmt.Sprintf("%s %s: %s", f.Kind, f.Severity, words.Pick(f.Severity == report.SeverityInfo, f.Message, strings.Join(f.Evidence, "")))
		}
		if !strings.HasPrefix(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestShapeOfACurve(t *testing.T) {
	// However plain a step looks in a sweep, it is not named until its two sides have been timed in turn.
	for _, handshake := range []float64{0, 10} {
		var points []*results.Measurement
		for bytes := int64(1); bytes <= 1<<22; bytes *= 2 {
			points = append(points, resultstest.Point("pingpong", 2, bytes, 0, 10, 2*(2+float64(bytes)/1000+words.Pick(bytes > 8192, handshake, 0))))
		}
		figures := reportOn(t, Options{}, resultstest.NewRun(t, points)).Sections[0].Figures
		if math.Round(figures["latency_us"]) != 2 || math.Round(figures["peak_mb_per_s"]/10) != 100 ||
			figures["half_bandwidth_bytes"] != 2048 || figures["step_after_bytes"] != 0 {
			t.Error(figures)
		}
	}
}

func TestFallBackToTCP(t *testing.T) {
	p := resultstest.Point("pingpong", 2, 1024, 0, 100, 20)
	p.Hosts[0]["ib0/tx_bytes"], p.Hosts[0]["ib0/tx_packets"] = 110000, 100
	if f := reportOn(t, Options{}, resultstest.NewRun(t, []*results.Measurement{p})).Findings; len(f) != 1 || !strings.Contains(f[0].Message, "over ib0 while the RDMA port mlx5_0:1 is active") {
		t.Error(f)
	}
}

func TestACurveThatStillRisesHasNoHalfBandwidthSize(t *testing.T) {
	var points []*results.Measurement
	for _, bytes := range []int64{256, 512, 1021, 1024, 1027} {
		points = append(points, resultstest.Point("pingpong", 2, bytes, 0, 10, 20))
	}
	if section := reportOn(t, Options{}, resultstest.NewRun(t, points)).Sections[0]; section.Figures["half_bandwidth_bytes"] != 0 || !strings.Contains(section.Notes[0], "still rising") {
		t.Error(section.Notes)
	}
}

func alltoall(algorithm string, reps int, us float64) *results.Measurement {
	p := resultstest.Point("alltoall", 4, 8, 0, reps, us)
	p.Algorithm = algorithm
	return p
}

func TestOvertakingNeedsIntervals(t *testing.T) {
	for reps, want := range map[int]string{5: "cannot be held against", 6: "overtakes the library's from 8 B"} {
		run := resultstest.NewRun(t, []*results.Measurement{alltoall(results.AlgorithmLibrary, reps, 100), alltoall(results.AlgorithmOrdered, reps, 10)})
		if got := reportOn(t, Options{}, run).Conclusions[0]; !strings.Contains(got, want) {
			t.Error(got)
		}
	}
}

func TestOSUsFailRowEndsTheCurveThatFailed(t *testing.T) {
	library := alltoall(results.AlgorithmLibrary, 6, 100)
	run := resultstest.NewRun(t, []*results.Measurement{library, alltoall(results.AlgorithmOrdered, 6, 10)})
	run.Last().Faults = []*results.Fault{{Kind: results.FaultCorruption, Variant: library.Variant, Team: library.Team, Bytes: 16}}
	if osu := reportOn(t, Options{}, run).OSU; len(osu) != 2 || len(osu[0].Rows) != 2 || osu[0].Rows[1].Validation != "Fail" || len(osu[1].Rows) != 1 {
		t.Error(osu)
	}
}

func TestRunsOfUnknownRanksAreKeptApart(t *testing.T) {
	run, err := importer.Read(strings.NewReader(strings.Repeat("# OSU MPI Allreduce Latency Test\n# Size Avg Latency(us)\n8 2.00\n", 2)))
	if err != nil {
		t.Fatal(err)
	}
	if sections := reportOn(t, Options{}, run).Sections; len(sections) != 2 || sections[1].Title != "run 2: allreduce" {
		t.Error(sections)
	}
}

func TestUnlikeRunsAreNotAveraged(t *testing.T) {
	const table = "# OSU MPI Bandwidth Test\n# Size Bandwidth (MB/s)\n1024 %d.00\n"
	for second, want := range map[int]string{100: "[2000 100]", 1900: "[1950]"} {
		run, _ := importer.Read(strings.NewReader(fmt.Sprintf(table+table, 2000, second)))
		report := reportOn(t, Options{}, run)
		var rates []any
		for row := range report.Data.Rows {
			rates = append(rates, row[slices.Index(report.Data.Columns, "mb_per_s")])
		}
		if fmt.Sprint(rates) != want || len(report.Findings) != len(rates)-1 {
			t.Error(rates, report.Findings)
		}
	}
}

func TestStallsOnAnUnknownFabricAreNotCleared(t *testing.T) {
	p := resultstest.Point("pingpong", 2, 1024, 0, 100, 20, 20, 2e5)
	p.Hosts[0] = results.Counters{"mlx5_0:1/tx_bytes": 1 << 20, "mlx5_0:1/tx_packets": 300}
	for known, want := range map[bool]string{false: "no known counter", true: "no packet lost"} {
		run := resultstest.NewRun(t, []*results.Measurement{p})
		for _, host := range run.Last().Start.Hosts {
			host.Ports[0].CountsResends = known
		}
		if f := reportOn(t, Options{}, run).Findings; len(f) != 1 || !strings.Contains(f[0].Message, want) {
			t.Error(f)
		}
	}
}

func TestTheOrderedExchangeIsNotAdvisedToUseItself(t *testing.T) {
	for algorithm, advised := range map[string]bool{results.AlgorithmLibrary: true, results.AlgorithmOrdered: false} {
		p := resultstest.Point("alltoall", 8, 32768, 500, 10, 2e4, 2e4, 2e5)
		p.Algorithm = algorithm
		f := reportOn(t, Options{}, resultstest.NewRun(t, []*results.Measurement{p, probe(0, 20)})).Findings[0]
		if f.Kind != report.Congestion || strings.Contains(f.Next, "ordered") != advised {
			t.Error(f)
		}
	}
}

func TestOvertakingByTheMeanIsSaidOnce(t *testing.T) {
	library, ordered := resultstest.Point("alltoall", 8, 32768, 500, 10, 2e4, 2e4, 2e5), resultstest.Point("alltoall", 8, 32768, 0, 30, 21e3)
	library.Algorithm, ordered.Algorithm = results.AlgorithmLibrary, results.AlgorithmOrdered
	got := reportOn(t, Options{}, resultstest.NewRun(t, []*results.Measurement{library, ordered})).Conclusions[0]
	if !strings.Contains(got, "overtakes the library's from 32 KiB on, in the mean") || strings.Contains(got, "does not") {
		t.Error(got)
	}
}

func TestTheLastMinuteOfASoakIsDrawnAsOne(t *testing.T) {
	const steps, step = 12 * 120, 30 * time.Second
	var points []*results.Measurement
	for i := range steps {
		p := resultstest.Point("pingpong", 2, 8, 0, 10, words.Pick(i < steps-2, 2.0, 20))
		p.Began = time.Time{}.Add(time.Duration(i) * step)
		p.Ended = p.Began.Add(step)
		p.AddStretches(results.NewStretch(p.Began, p.Ended, p.Times()))
		points = append(points, p)
	}
	report := reportOn(t, Options{View: report.ViewTime}, resultstest.NewRun(t, points))
	var samples int64
	for row := range report.Data.Rows {
		from, median := row[2].(float64), row[5].(float64)
		if samples += row[4].(int64); median != 1 && from < 12*3600-180 {
			t.Error(row)
		}
	}
	// The chart has the table's time, which is half of a round trip.
	if chart := report.Sections[0].Charts[0]; samples != 10*steps || chart.Series[0].Points[0].Y != 1 {
		t.Error(samples, chart.Series[0].Points[0])
	}
}

func TestLaunchSpreadIsStatedOnlyWhereMeasured(t *testing.T) {
	launch := func(us float64) []*results.Measurement {
		return []*results.Measurement{resultstest.Point("pingpong", 2, 8, 0, 6, us)}
	}
	for want, run := range map[string]*results.Run{
		"How far launches differ was not measured": resultstest.NewRun(t, launch(20)),
		"took 50% longer than the fastest":         resultstest.NewRun(t, launch(20), launch(30)),
	} {
		if got := reportOn(t, Options{}, run).Conclusions; !strings.Contains(fmt.Sprint(got), want) {
			t.Error(got)
		}
	}
}
