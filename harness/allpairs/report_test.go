package allpairs

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"commbench/harness/curves"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/resultstest"
)

// pingPong is a round of one pair, whose round trip takes that long.
func pingPong(src, dst int32, us float32) *results.Measurement {
	return &results.Measurement{
		Kernel:  "pingpong",
		Purpose: results.PurposeSurvey,
		Bytes:   8,
		Pairs: &results.Pairs{
			Src: []int32{src}, Dst: []int32{dst}, Samples: []int32{100}, Starved: []float32{0},
			MinUs: []float32{us}, MedianUs: []float32{us}, MaxUs: []float32{us},
		},
	}
}

// stream is a round of one pair, whose window of four messages of 1 MB takes that long.
func stream(src, dst int32, us float32) *results.Measurement {
	round := pingPong(src, dst, us)
	round.Kernel = "bandwidth"
	round.Bytes = 1e6
	round.Window = 4
	return round
}

// reportOn has ranks 0 and 1 on n0, rank 2 on n1, and rank 3 on n2.
func reportOn(t *testing.T, view report.View, rounds ...*results.Measurement) *report.Report {
	t.Helper()
	r := &report.Report{}
	Report(r, resultstest.RunOn(t, resultstest.StartWith(1<<30, 2, 1, 1), rounds...), view)
	return r
}

func wantRows(t *testing.T, table report.Table, want ...string) {
	t.Helper()
	var got []string
	for row := range table.Rows {
		got = append(got, strings.Trim(fmt.Sprint(row), "[]"))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got rows %q, want %q", got, want)
	}
}

func TestARoundTripStandsForBothDirectionsAndAStreamForOne(t *testing.T) {
	r := reportOn(t, "", pingPong(0, 2, 8), stream(2, 0, 4000))
	wantRows(t, r.Data,
		"0 2 n0 n1 inter-node 8 4 2 100 <nil>",
		"2 0 n1 n0 inter-node 8 4 2 100 <nil>",
		"2 0 n1 n0 inter-node 1000000 1000 1000 100 <nil>")
}

func TestPairsAreComparedWithinTheirLocality(t *testing.T) {
	r := reportOn(t, "", pingPong(0, 2, 20), pingPong(0, 3, 40), pingPong(0, 2, 160), pingPong(0, 1, 2))
	if len(r.Sections) != 4 {
		t.Fatalf("want two maps and two tables, got %v", r.Sections)
	}
	between, summary, slowest := r.Sections[1], r.Sections[2], r.Sections[3]
	if between.Heat.At(0, 1) != 80 || between.Heat.At(2, 0) != 20 || len(between.Notes) != 1 {
		t.Errorf("the map has %v, with notes %v", between.Heat.Values, between.Notes)
	}
	wantRows(t, summary.Table, "8 intra-node 1 1 1 1", "8 inter-node 3 10 20 80")
	wantRows(t, slowest.Table,
		"8 intra-node n0:0 n0:1 1 1",
		"8 inter-node n0:0 n1:2 80 4",
		"8 inter-node n0:0 n2:3 20 1")
	if r.Summary[1] != "At 8 B the median inter-node pair takes 20.0 us, and the slowest 80.0 us." {
		t.Error(r.Summary)
	}
	if !strings.Contains(r.Conclusions[0], "20.0 times as long") || r.Conclusions[1] != curves.OnlyLastChecked {
		t.Error(r.Conclusions)
	}
}

func TestTheCalibrationShowsWhatCarriedTheBytes(t *testing.T) {
	calibration := stream(0, 2, 4000)
	calibration.Purpose = results.PurposeCalibrate
	calibration.Hosts = map[int]results.Counters{0: {"eth0/tx_bytes": 4e8, "eth0/tx_packets": 1e5}}
	r := reportOn(t, "", calibration, pingPong(0, 2, 20))
	if lead := r.Sections[1].Lead; !slices.Equal(lead, []string{"The inter-node pairs talk over eth0."}) {
		t.Error(lead)
	}
}

func TestOnlySmallMessagesResentByThePairItselfAreLoss(t *testing.T) {
	for name, test := range map[string]struct {
		round     *results.Measurement
		resending int
		want      report.FindingKind
	}{
		"a ping-pong between hosts": {round: pingPong(0, 2, 20), resending: 1, want: report.PacketLoss},
		"another host's loss":       {round: pingPong(0, 2, 20), resending: 2, want: report.Stall},
		"a ping-pong within a host": {round: pingPong(0, 1, 20), resending: 0, want: report.Stall},
		"a stream":                  {round: stream(0, 2, 4000), resending: 0, want: report.Stall},
	} {
		test.round.Stalled = map[int]results.Stalled{0: {Count: 2, Worst: []results.Slow{{Ns: 3e8}, {Ns: 2e8}}}}
		test.round.Hosts = map[int]results.Counters{test.resending: {results.Retransmitted: 2}}
		r := reportOn(t, report.ViewStalls, test.round)
		if len(r.Findings) != 1 || r.Findings[0].Kind != test.want || len(r.Findings[0].Evidence) != 1 {
			t.Errorf("%s: %v", name, r.Findings)
		}
		if rows := slices.Collect(r.Data.Rows); len(rows) != 2 {
			t.Errorf("%s: want a row for each stall, got %v", name, rows)
		}
	}
}

func TestTheMapOfLossHasAZeroOnlyWhereACounterWouldHaveShownLoss(t *testing.T) {
	for segments, want := range map[int64]string{1e5: "1 1 0 NaN", 0: "1 1 NaN NaN"} {
		calibration := stream(0, 2, 5000)
		calibration.Purpose = results.PurposeCalibrate
		calibration.Hosts = map[int]results.Counters{
			0: {"eth0/tx_bytes": 4e8, "eth0/tx_packets": 1e5, results.Segments: segments},
		}
		lossy := pingPong(2, 0, 20)
		lossy.Stalled = map[int]results.Stalled{0: {Count: 2, Worst: []results.Slow{{Ns: 2e8}}}}
		lossy.Hosts = map[int]results.Counters{0: {results.Retransmitted: 3}}
		start := resultstest.StartWith(1<<30, 2, 1, 1)
		start.Hosts[0].Ports = []results.Port{{Name: "eth0"}}

		r := &report.Report{}
		Report(r, resultstest.RunOn(t, start, calibration, lossy, pingPong(1, 2, 20), pingPong(0, 3, 20)), "")
		loss := r.Sections[1].Heat
		if got := fmt.Sprint(loss.At(0, 1), loss.At(1, 0), loss.At(0, 2), loss.At(1, 2)); got != want {
			t.Errorf("with %d segments: got %s, want %s", segments, got, want)
		}
	}
}
