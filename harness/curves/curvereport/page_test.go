package curvereport

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"commbench/results"
	"commbench/results/report"
	"commbench/results/resultstest"
)

// stalling is a size of a ping-pong with 100 usual round trips, and then that many stalls.
func stalling(bytes int64, stalls int) *results.Measurement {
	us := slices.Concat(slices.Repeat([]float64{20}, 100), slices.Repeat([]float64{2e5}, stalls))
	return resultstest.Point("pingpong", 2, bytes, 0, 1, us...)
}

func lastCharts(r *report.Report) []report.Chart { return r.Sections[len(r.Sections)-1].Charts }

func TestEachSizeThatStalledIsChartedInTheLaunchWhereItDid(t *testing.T) {
	first := points{stalling(8, 0), stalling(64, 0), stalling(512, 1)}
	second := points{stalling(8, 0), stalling(64, 3), stalling(512, 0)}
	var got []string
	for _, chart := range lastCharts(reportOn(resultstest.NewRun(t, first, second))) {
		_, which, _ := strings.Cut(chart.Title, "inter-node, ")
		got = append(got, fmt.Sprint(which, ": ", len(chart.Series[1].Points)))
	}
	wantEqual(t, strings.Join(got, "; "), "64 B, launch 2: 3; 512 B, launch 1: 1")
}

func TestStalledSizesWithoutAChartAreNamed(t *testing.T) {
	sweep := points{stalling(4096, 1)}
	for bytes := range int64(mostChartedOverTime) {
		sweep = append(sweep, stalling(bytes+1, 2))
	}
	charts := lastCharts(reportOn(resultstest.NewRun(t, sweep)))
	if len(charts) != mostChartedOverTime {
		t.Fatal(len(charts))
	}
	wantPhrase(t, []string{charts[len(charts)-1].Note}, "(pingpong, inter-node, 4 KiB).")
}

func TestWithoutStallsTheLeastSteadySizeIsCharted(t *testing.T) {
	unsteady := resultstest.Point("pingpong", 2, 64, 0, 10, 20, 20, 90)
	charts := lastCharts(reportOn(resultstest.NewRun(t, points{stalling(8, 0), unsteady, stalling(512, 0)})))
	if len(charts) != 1 || !strings.HasSuffix(charts[0].Title, "64 B") {
		t.Error(charts)
	}
}

func withinAndBetween(t *testing.T, name string) *results.Run {
	t.Helper()
	between := resultstest.Point("pingpong", 2, 8, 0, 10, 20)
	between.Team = []int{0, 2}
	within := resultstest.Point("pingpong", 2, 8, 0, 10, 2)
	run := resultstest.RunOn(t, resultstest.StartWith(1<<30, 2, 1), within, between)
	run.Name = name
	return run
}

func TestSharedMemoryBesideTheNetworkIsTheAnswer(t *testing.T) {
	r := reportOn(withinAndBetween(t, "a"))
	wantEqual(t, r.Summary[0],
		"Shared memory beside the network. A message between hosts takes 10.0 times as long at 8 B.")
	if beside := r.Sections[2]; !beside.Answers {
		t.Errorf("%+v", beside)
	}
}

func TestAnOverlaysConclusionsNameTheirFile(t *testing.T) {
	library := alltoall(results.AlgorithmLibrary, 6, 100)
	collective := resultstest.NewRun(t, points{library, alltoall(results.AlgorithmOrdered, 6, 10)})
	collective.Name = "b.jsonl"
	r := reportOn(withinAndBetween(t, "a.jsonl"), collective)
	wantPhrase(t, r.Summary[:1], "a.jsonl: Shared memory beside the network")
	wantEqual(t, r.Sections[2].Title, "a.jsonl: Shared memory beside the network")
	wantPhrase(t, r.Conclusions[:1], "b.jsonl: With 4 ranks")
}
