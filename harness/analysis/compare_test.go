package analysis

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"commbench/results"
	"commbench/results/importer"
)

func TestComparisonsOfSavedLaunches(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	launches := func(n int, noise float64, factors ...float64) *results.Run {
		all := make([][]*results.Point, n)
		for i := range all {
			level := 100 * math.Exp(noise*random.NormFloat64())
			for k, factor := range factors {
				all[i] = append(all[i], point("pingpong", 2, 8<<(8*k), 0, 6, level*factor))
			}
		}
		return newRun(t, all...)
	}
	compare := func(a, b *results.Run) (verdicts []any, report *results.Report) {
		report, err := CompareFiles([]*results.Run{a, b}, results.Comparison{Margin: 0.05, FailIfSlower: new(0.05)}, "")
		if err != nil {
			t.Fatal(err)
		}
		for row := range report.Data.Rows {
			verdicts = append(verdicts, row[9])
		}
		return verdicts, report
	}
	verdicts, report := compare(launches(20, 0.02, 1, 1, 1), launches(21, 0.02, 0.5, 1, 1.3))
	if fmt.Sprint(verdicts) != "[faster same slower]" || report.Verdict != results.Fail || !strings.Contains(fmt.Sprint(report.Conclusions), "a crossover between 8 B") {
		t.Error(verdicts, report.Verdict, report.Conclusions)
	}
	wrong := 0
	for range 200 {
		if verdicts, report := compare(launches(3, 0.2, 1, 1, 1), launches(4, 0.2, 1, 1, 1)); report.Verdict != results.Incomplete || fmt.Sprint(verdicts) != "[inconclusive inconclusive inconclusive]" {
			wrong++
		}
	}
	if wrong > 4 {
		t.Errorf("noise was taken for a result in %d of 200", wrong)
	}
}

// interleaved is a gated comparison of two sides with the same median.
func interleaved(t *testing.T, timesOfB ...float64) *results.Run {
	var launches [][]*results.Point
	for range 8 {
		launches = append(launches, []*results.Point{point("pingpong", 2, 8, 0, 6, 20)}, []*results.Point{point("pingpong", 2, 8, 0, 6, timesOfB...)})
	}
	run := newRun(t, launches...)
	run.Header.Kind, run.Header.Comparison = results.KindCompare, &results.Comparison{Sides: []string{"a", "b"}, Margin: 0.05, FailIfSlower: new(0.05)}
	for i, launch := range run.Launches {
		launch.Start.Side = run.Header.Comparison.Sides[i%2]
	}
	return run
}

func TestTheGateDoesNotPassWhatWasSkipped(t *testing.T) {
	run := interleaved(t, 20)
	if verdict := reportOn(t, Options{}, run).Verdict; verdict != results.Pass {
		t.Error(verdict)
	}
	run.Last().Skips = []*results.Skip{{Kernel: "pingpong", Bytes: 1 << 30}}
	if verdict := reportOn(t, Options{}, run).Verdict; verdict != results.Incomplete {
		t.Error(verdict)
	}
}

func TestAComparisonNamesTheSideThatStalls(t *testing.T) {
	if f := reportOn(t, Options{}, interleaved(t, 20, 20, 2e5)).Findings; len(f) != 1 || !strings.HasPrefix(f[0].Message, "b: 48 repetitions stalled") {
		t.Error(f)
	}
}

func TestSavedRunsSayHowElseTheyDiffer(t *testing.T) {
	saved := func(flags string) *results.Run {
		run := newRun(t, []*results.Point{point("allreduce", 4, 8, 0, 6, 20)})
		run.Header.Command, run.Name = strings.Fields("commbench "+flags), flags
		return run
	}
	osu, _ := importer.Read(strings.NewReader("# OSU MPI Allreduce Latency Test\n# Size Avg Latency(us)\n8 2.00\n"))
	for want, other := range map[string]*results.Run{
		"": saved("--window 1 --force -o b"), "Command: commbench --window 1 in": saved("--window 64 -o b"), "has allreduce, 4 ranks, inter-node": osu,
	} {
		report, err := CompareFiles([]*results.Run{saved("--window 1 -o a"), other}, results.Comparison{Margin: 0.05}, "")
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(fmt.Sprint(report.Findings), want) || (want == "") != (len(report.Findings) == 0) {
			t.Error(want, report.Findings)
		}
	}
}
