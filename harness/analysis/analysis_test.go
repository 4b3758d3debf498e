package analysis

import (
	"fmt"
	"math"
	"math/rand/v2"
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

// A launcher's own chatter on loopback must not pass for the transport of a few small calls.
func TestChatterIsNoTransport(t *testing.T) {
	c := curve{sizes: []*size{{bytes: 8, calls: 7, points: []*results.Point{{}}, traffic: results.Traffic{Hosts: map[int]results.Counters{0: {"lo/tx_bytes": 900, "lo/tx_packets": 9}}}}}}
	if got := c.carrier().port; got != unknownPort {
		t.Error(got)
	}
}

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

func TestFewLargeMessagesBetweenHostsAreCostedInFull(t *testing.T) {
	u := usageOf(&results.Profile{Ranks: 3, Seen: []results.RankProfile{{
		Host: "a", Sizes: []results.SizeCount{{Class: results.ClassP2P, Messages: 1e6, Bytes: 8e6}, {Class: results.ClassP2P, Messages: 1e3, Bytes: 1e10}},
		Partners: []results.PartnerCount{{Rank: 1, Locality: results.IntraNode, Messages: 1e6, Bytes: 8e6}, {Rank: 2, Locality: results.InterNode, Messages: 1e3, Bytes: 1e10}},
	}, {Rank: 2, Host: "b"}}})
	if got := u.estimate(Ideal("net", 10, 1000)).seconds; math.Abs(got-10.01) > 0.01 {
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

func TestEstimates(t *testing.T) {
	for want, bytes := range map[string]int64{"about 10.1 ms, and is bound by latency": 100, "about 1.01 s, and is bound by bandwidth": 1e6} {
		p := &results.Profile{Ranks: 2, Timed: true}
		for rank := range 2 {
			p.Seen = append(p.Seen, results.RankProfile{
				Rank: rank, Host: fmt.Sprint("n", rank), Seconds: 10, MPISeconds: 4, Functions: []results.FunctionCount{{Name: "MPI_Sendrecv", Calls: 1000, Seconds: 4}},
				Partners: []results.PartnerCount{{Rank: 1 - rank, Messages: 1000, Bytes: 1000 * bytes}}, Sizes: []results.SizeCount{{Class: results.ClassP2P, Messages: 1000, Bytes: 1000 * bytes}},
			})
		}
		run := &results.Run{Header: results.Header{Kind: results.KindProfile}, Profile: p, End: &results.End{Complete: true}}
		if got := reportOn(t, Options{Networks: []Network{Ideal("net", 10, 1000)}}, run).Conclusions; !strings.Contains(got[0], want) {
			t.Error(got)
		}
	}
}
