package curves

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"commbench/kernels/catalog"
	"commbench/results"
	"commbench/results/importer"
	"commbench/results/resultstest"
)

type points = []*results.Measurement

// pingPong is a point between two hosts, whose round trips all take that long.
func pingPong(bytes int64, us float64) *results.Measurement {
	return resultstest.Point("pingpong", 2, bytes, 0, 10, us)
}

func curveOf(t *testing.T, launches ...points) *Curve {
	t.Helper()
	all := Of(resultstest.NewRun(t, launches...), "")
	if len(all) != 1 {
		t.Fatalf("got %d curves, want 1", len(all))
	}
	return all[0]
}

func TestLaunchesGiveTheMedianOfTheirMedians(t *testing.T) {
	long := resultstest.Point("pingpong", 2, 1000, 0, 1000, 80)
	s := curveOf(t, points{pingPong(1000, 20)}, points{pingPong(1000, 40)}, points{long}).Sizes[0]
	if s.Median != 20 || s.MBPerS() != 50 || s.Count != 1020 || s.LaunchSpread != 3 {
		t.Errorf("%+v", s)
	}
	if !math.IsNaN(s.Low) || !math.IsNaN(s.Value(catalog.MessageRate)) {
		t.Errorf("three launches give no interval, and a ping-pong has no message rate: %+v", s)
	}
}

func TestARatesIntervalIsThatOfTheTimeReversed(t *testing.T) {
	stream := resultstest.Point("bandwidth", 4, 1000, 0, 2, 10, 20, 40)
	stream.Window = 10
	s := curveOf(t, points{stream}).Sizes[0]
	if got := s.Figure(catalog.ByteRate); got != (Figure{Value: 1000, Low: 500, High: 2000}) {
		t.Error(got)
	}
}

func TestAKernelOfALaterReleaseHasNoCurveButStillHasTimes(t *testing.T) {
	point := resultstest.Point("of-a-later-release", 2, 8, 0, 6, 20)
	if all := Of(resultstest.NewRun(t, points{point}), ""); all != nil {
		t.Error(all)
	}
	for _, statistic := range []Statistic{Median, Mean, BestTrial} {
		if us := statistic.Of(point); us != 20 {
			t.Errorf("%s: %v", statistic, us)
		}
	}
}

func TestStatisticsAreThoseOfTheOtherBenchmarks(t *testing.T) {
	trips := resultstest.Point("pingpong", 2, 8, 0, 1, 20, 40, 10, 10, 40, 120)
	stream := resultstest.Point("bandwidth", 4, 8, 0, 6, 80)
	stream.Window = 4
	collective := resultstest.Point("allreduce", 2, 8, 0, 6, 40)
	collective.Members[1].SumNs /= 2

	got := []float64{
		Median.Of(trips), Mean.Of(trips), BestTrial.Of(trips),
		Median.Of(stream), Mean.Of(stream),
		Median.Of(collective), Mean.Of(collective),
	}
	if want := []float64{15, 20, 5, 20, 10, 40, 30}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDescribe(t *testing.T) {
	late := results.Variant{Kernel: "reduce", Type: "float", Op: "max", Root: 2, Imbalance: time.Millisecond}
	cold := results.Variant{Kernel: "pingpong", Synchronous: true, Cold: true}
	ordered := results.Variant{Kernel: "alltoall", Algorithm: results.AlgorithmOrdered}
	for want, id := range map[string]ID{
		"reduce, max of float, root 2, one rank 1ms late": {Variant: late},
		"pingpong, synchronous, cold buffers, intra-node": {Variant: cold, Ranks: 2, PPN: 2, Locality: "intra-node"},
		"alltoall, ordered, 8 ranks, 2 a host, inter-node": {
			Variant: ordered, Ranks: 8, PPN: 2, Locality: "inter-node",
		},
		"foreign, aggregate, 4 ranks": {
			Variant: results.Variant{Kernel: "foreign"}, Ranks: 4, Mode: "aggregate",
		},
	} {
		if got := Describe(id); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAPeakSaysWhetherTheCurveLevelsOff(t *testing.T) {
	// The sizes are 1,000, 2,000 and 4,000 bytes.
	for want, mbPerS := range map[string][]float64{
		"peak 4000, rising true, falls false, half 0":     {100, 200, 400},
		"peak 4000, rising false, falls false, half 2000": {100, 400, 410},
		"peak 2000, rising false, falls true, half 1000":  {250, 400, 200},
	} {
		var sweep points
		for i, rate := range mbPerS {
			bytes := int64(1000) << i
			sweep = append(sweep, pingPong(bytes, 2*float64(bytes)/rate))
		}
		peak := curveOf(t, sweep).Peak()
		var half int64
		if peak.Half != nil {
			half = peak.Half.Bytes
		}
		got := fmt.Sprintf("peak %d, rising %t, falls %t, half %d", peak.Bytes, peak.StillRising, peak.FallsAgain, half)
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestALateRankIsNamedOnlyIfTheClocksCanTell(t *testing.T) {
	for clockErrorNs, want := range map[int64]bool{1e3: true, 6e5: false} {
		point := resultstest.Point("allreduce", 4, 8, 0, 10, 1010)
		point.AddSamples(catalog.Wait.Series.Name, 1e6)
		point.AddSamples(catalog.Cost.Series.Name, 1e4)
		point.Members[2].LastIn = 10
		point.ClockErrorNs = clockErrorNs

		s := AllSizes([]*Curve{curveOf(t, points{point})})[0]
		named := s.RankSpread().LastRank == 2
		if s.MostlyWaits() != want || named != want {
			t.Errorf("with clocks within %d ns: %+v", clockErrorNs, s.RankSpread())
		}
	}
}

func TestUnlikeRunsAreNotAveraged(t *testing.T) {
	const table = "# OSU MPI Bandwidth Test\n# Size Bandwidth (MB/s)\n1024 %d.00\n"
	for second, want := range map[int][]float64{100: {2000, 100}, 1900: {1950}} {
		run, err := importer.Read(strings.NewReader(fmt.Sprintf(table+table, 2000, second)))
		if err != nil {
			t.Fatal(err)
		}
		var rates []float64
		for _, s := range AllSizes(Of(run, "")) {
			rates = append(rates, s.MBPerS())
		}
		findings := ImportFindings(run)
		if !slices.Equal(rates, want) || len(findings) != len(want)-1 {
			t.Errorf("got %v with findings %v, want %v", rates, findings, want)
		}
	}
}
