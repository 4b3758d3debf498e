package reporting

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"commbench/harness/compare"
	"commbench/results"
	"commbench/results/importer"
	"commbench/results/report"
	"commbench/results/resultstest"
)

func TestComparisonsOfSavedLaunches(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	launches := func(n int, noise float64, factors ...float64) *results.Run {
		all := make([][]*results.Measurement, n)
		for i := range all {
			level := 100 * math.Exp(noise*random.NormFloat64())
			for k, factor := range factors {
				all[i] = append(all[i], resultstest.Point("pingpong", 2, 8<<(8*k), 0, 6, level*factor))
			}
		}
		return resultstest.NewRun(t, all...)
	}
	compare := func(a, b *results.Run) (verdicts []any, answer *report.Report) {
		answer, err := compare.Files([]*results.Run{a, b}, results.Comparison{Margin: 0.05, FailIfSlower: new(0.05)}, "")
		if err != nil {
			t.Fatal(err)
		}
		for row := range answer.Data.Rows {
			verdicts = append(verdicts, row[9])
		}
		return verdicts, answer
	}
	verdicts, answer := compare(launches(20, 0.02, 1, 1, 1), launches(21, 0.02, 0.5, 1, 1.3))
	if fmt.Sprint(verdicts) != "[faster same slower]" || answer.Verdict != report.Fail || !strings.Contains(fmt.Sprint(answer.Conclusions), "a crossover between 8 B") {
		t.Error(verdicts, answer.Verdict, answer.Conclusions)
	}
	wrong := 0
	for range 200 {
		if verdicts, answer := compare(launches(3, 0.2, 1, 1, 1), launches(4, 0.2, 1, 1, 1)); answer.Verdict != report.Incomplete || fmt.Sprint(verdicts) != "[inconclusive inconclusive inconclusive]" {
			wrong++
		}
	}
	if wrong > 4 {
		t.Errorf("noise was taken for a result in %d of 200", wrong)
	}
}

// interleaved is a gated comparison of two sides with the same median.
func interleaved(t *testing.T, timesOfB ...float64) *results.Run {
	var launches [][]*results.Measurement
	for range 8 {
		launches = append(launches, []*results.Measurement{resultstest.Point("pingpong", 2, 8, 0, 6, 20)}, []*results.Measurement{resultstest.Point("pingpong", 2, 8, 0, 6, timesOfB...)})
	}
	run := resultstest.NewRun(t, launches...)
	run.Header.Kind, run.Header.Comparison = results.KindCompare, &results.Comparison{Sides: []string{"a", "b"}, Margin: 0.05, FailIfSlower: new(0.05)}
	for i, launch := range run.Launches {
		launch.Start.Side = run.Header.Comparison.Sides[i%2]
	}
	return run
}

func TestTheGateDoesNotPassWhatWasSkipped(t *testing.T) {
	run := interleaved(t, 20)
	if verdict := reportOn(t, Options{}, run).Verdict; verdict != report.Pass {
		t.Error(verdict)
	}
	run.Last().Skips = []*results.Skip{{Kernel: "pingpong", Bytes: 1 << 30}}
	if verdict := reportOn(t, Options{}, run).Verdict; verdict != report.Incomplete {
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
		run := resultstest.NewRun(t, []*results.Measurement{resultstest.Point("allreduce", 4, 8, 0, 6, 20)})
		run.Header.Command, run.Name = strings.Fields("commbench "+flags), flags
		return run
	}
	osu, _ := importer.Read(strings.NewReader("# OSU MPI Allreduce Latency Test\n# Size Avg Latency(us)\n8 2.00\n"))
	for want, other := range map[string]*results.Run{
		"": saved("--window 1 --force -o b"), "Command: commbench --window 1 in": saved("--window 64 -o b"), "has allreduce, 4 ranks, inter-node": osu,
	} {
		answer, err := compare.Files([]*results.Run{saved("--window 1 -o a"), other}, results.Comparison{Margin: 0.05}, "")
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(fmt.Sprint(answer.Findings), want) || (want == "") != (len(answer.Findings) == 0) {
			t.Error(want, answer.Findings)
		}
	}
}
