package analysis

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"commbench/results"
	"commbench/results/importer"
)

func newRun(t *testing.T, launches ...[]*results.Point) *results.Run {
	t.Helper()
	run := &results.Run{Header: results.Header{Format: 1, Kind: results.KindCurves}, Name: fmt.Sprint("run", len(launches))}
	for i, points := range launches {
		start := &results.Start{}
		for host := range 8 {
			start.Hosts, start.HostOf = append(start.Hosts, results.Host{Name: fmt.Sprint("n", host), Machine: fmt.Sprint(host), Ports: []results.Port{{Name: "mlx5_0:1", RDMA: true}}}), append(start.HostOf, host)
		}
		records := []results.Record{{Launch: i + 1, Start: start}}
		for _, p := range points {
			records = append(records, results.Record{Launch: i + 1, Point: p})
		}
		for _, record := range records {
			if err := run.Add(record); err != nil {
				t.Fatal(err)
			}
		}
	}
	run.End = &results.End{Complete: true}
	return run
}

// point has that many repetitions of the pattern of times, in microseconds.
func point(kernel string, ranks int, bytes, resent int64, repeats int, us ...float64) *results.Point {
	p := &results.Point{Variant: results.Variant{Kernel: kernel}, Bytes: bytes, Team: []int{0, 1, 2, 3, 4, 5, 6, 7}[:ranks], Members: make([]results.Member, ranks)}
	for _, time := range slices.Repeat(us, repeats) {
		p.Times.Add(int64(time * 1e3))
	}
	for i := range p.Members {
		p.Members[i].SumNs = p.Times.Sum
	}
	p.Calls, p.Hosts = p.Times.Count, map[int]results.Counters{0: {results.Retransmitted: resent, results.Segments: 50000}}
	return p
}

func probe(resent int64, us ...float64) *results.Point {
	p := point("pingpong", 2, 8, resent, 4000/len(us), us...)
	p.Purpose = results.PurposeIdleProbe
	return p
}

func reportOn(t *testing.T, options Options, run *results.Run) *results.Report {
	t.Helper()
	report, err := Report(options, run)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestStallsGetTheCauseThatTheEvidenceSupports(t *testing.T) {
	stalling := func(resent int64) *results.Point { return point("alltoall", 8, 32768, resent, 10, 2e4, 2e4, 2e5) }
	for _, c := range []struct {
		want   string
		points []*results.Point
	}{
		{"", []*results.Point{point("alltoall", 8, 32768, 0, 10, 2e4, 3e4)}},
		{"stall info: 10 repetitions", []*results.Point{stalling(0)}},
		{"congestion warn: 10 of 30", []*results.Point{stalling(500), probe(0, 20)}},
		{"stall warn: 10 of 30", []*results.Point{stalling(2), probe(0, 20)}},
		{"packet-loss warn", []*results.Point{stalling(500), probe(8, append(slices.Repeat([]float64{20}, 499), 2e5)...)}},
		// Even the minimum is a stall, which only the smaller count of ranks shows.
		{"congestion warn: 30 of 30", []*results.Point{point("alltoall", 4, 32768, 0, 30, 8e3), point("alltoall", 8, 32768, 500, 30, 22e4), probe(0, 20)}},
	} {
		got := ""
		for _, f := range reportOn(t, Options{}, newRun(t, c.points)).Findings {
			got += fmt.Sprintf("%s %s: %s", f.Kind, f.Severity, pick(f.Severity == results.SeverityInfo, f.Message, strings.Join(f.Evidence, "")))
		}
		if !strings.HasPrefix(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestShapeOfACurve(t *testing.T) {
	for _, handshake := range []float64{0, 10} {
		var points []*results.Point
		for bytes := int64(1); bytes <= 1<<22; bytes *= 2 {
			points = append(points, point("pingpong", 2, bytes, 0, 10, 2*(2+float64(bytes)/1000+pick(bytes > 8192, handshake, 0))))
		}
		figures := reportOn(t, Options{}, newRun(t, points)).Sections[0].Figures
		if math.Round(figures["latency_us"]) != 2 || math.Round(figures["peak_mb_per_s"]/10) != 100 || figures["half_bandwidth_bytes"] != 2048 || figures["step_after_bytes"] != 819.2*handshake {
			t.Error(figures)
		}
	}
}

func TestFallBackToTCP(t *testing.T) {
	p := point("pingpong", 2, 1024, 0, 100, 20)
	p.Hosts[0]["ib0/tx_bytes"], p.Hosts[0]["ib0/tx_packets"] = 110000, 100
	if f := reportOn(t, Options{}, newRun(t, []*results.Point{p})).Findings; len(f) != 1 || !strings.Contains(f[0].Message, "over ib0 while the RDMA port mlx5_0:1 is active") {
		t.Error(f)
	}
}

func TestIPOverInfiniBandIsTCP(t *testing.T) {
	for segments, want := range map[int64]string{100: "ib0", 3: "ib0 and mlx5_0:1"} {
		counters := results.Counters{"ib0/tx_bytes": 110000, "ib0/tx_packets": 100, "mlx5_0:1/tx_bytes": 114000, "mlx5_0:1/tx_packets": 100, results.Segments: segments}
		if ports, _ := carriers([]*size{{bytes: 1024, calls: 100, points: []*results.Point{{}}, traffic: results.Traffic{Hosts: map[int]results.Counters{0: counters}}}}, 0.2); strings.Join(ports, " and ") != want {
			t.Error(segments, ports)
		}
	}
}

func TestACurveThatStillRisesHasNoHalfBandwidthSize(t *testing.T) {
	var points []*results.Point
	for _, bytes := range []int64{256, 512, 1021, 1024, 1027} {
		points = append(points, point("pingpong", 2, bytes, 0, 10, 20))
	}
	if section := reportOn(t, Options{}, newRun(t, points)).Sections[0]; section.Figures["half_bandwidth_bytes"] != 0 || !strings.Contains(section.Notes[0], "still rising") {
		t.Error(section.Notes)
	}
}

func alltoall(algorithm string, reps int, us float64) *results.Point {
	p := point("alltoall", 4, 8, 0, reps, us)
	p.Algorithm = algorithm
	return p
}

func TestOvertakingNeedsIntervals(t *testing.T) {
	for reps, want := range map[int]string{5: "cannot be held against", 6: "overtakes the library's from 8 B"} {
		run := newRun(t, []*results.Point{alltoall(results.AlgorithmLibrary, reps, 100), alltoall(results.AlgorithmOrdered, reps, 10)})
		if got := reportOn(t, Options{}, run).Conclusions[0]; !strings.Contains(got, want) {
			t.Error(got)
		}
	}
}

func TestOSUsFailRowEndsTheCurveThatFailed(t *testing.T) {
	library := alltoall(results.AlgorithmLibrary, 6, 100)
	run := newRun(t, []*results.Point{library, alltoall(results.AlgorithmOrdered, 6, 10)})
	run.Last().Faults = []*results.Fault{{Kind: results.FaultCorruption, Variant: library.Variant, Team: library.Team, Bytes: 16}}
	if osu := reportOn(t, Options{}, run).OSU; len(osu) != 2 || len(osu[0].Rows) != 2 || osu[0].Rows[1].Validation != "Fail" || len(osu[1].Rows) != 1 {
		t.Error(osu)
	}
}

func TestASmallShareIsNotZero(t *testing.T) {
	if got := percent(3e-7); got != "0.00003%" {
		t.Error(got)
	}
}

// A launcher's own chatter on loopback must not pass for the transport of a few small calls.
func TestChatterIsNoTransport(t *testing.T) {
	c := curve{sizes: []*size{{bytes: 8, calls: 7, points: []*results.Point{{}}, traffic: results.Traffic{Hosts: map[int]results.Counters{0: {"lo/tx_bytes": 900, "lo/tx_packets": 9}}}}}}
	if got := c.carrier().port; got != unknownPort {
		t.Error(got)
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
