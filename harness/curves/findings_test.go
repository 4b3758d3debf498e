package curves

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"commbench/results"
	"commbench/results/report"
	"commbench/results/resultstest"
)

func findingsOf(run *results.Run) []report.Finding { return Findings(Of(run, ""), run) }

// onlyFinding returns a run's one finding, whose message must have the phrase.
func onlyFinding(t *testing.T, run *results.Run, phrase string) report.Finding {
	t.Helper()
	findings := findingsOf(run)
	if len(findings) != 1 || !strings.Contains(findings[0].Message, phrase) {
		t.Fatalf("want one finding with %q, got %v", phrase, findings)
	}
	return findings[0]
}

// stallingAlltoall has 30 repetitions, of which 10 stall.
func stallingAlltoall(resent int64) *results.Measurement {
	return resultstest.Point("alltoall", 8, 32768, resent, 10, 2e4, 2e4, 2e5)
}

// stallingAllreduce does the same with messages of 8 bytes.
func stallingAllreduce(resent int64) *results.Measurement {
	return resultstest.Point("allreduce", 8, 8, resent, 10, 50, 50, 2e5)
}

// sparse makes a point's packets so few that even one loss is a high rate.
func sparse(p *results.Measurement) *results.Measurement {
	p.Hosts[0][results.Segments] = 100
	return p
}

// probe is 4,000 round trips on the idle network.
func probe(resent int64, us ...float64) *results.Measurement {
	p := resultstest.Point("pingpong", 2, 8, resent, 4000/len(us), us...)
	p.Purpose = results.PurposeIdleProbe
	return p
}

func cleanProbe() *results.Measurement { return probe(0, 20) }

func TestStallsGetTheCauseThatTheEvidenceSupports(t *testing.T) {
	lossyProbe := probe(8, append(slices.Repeat([]float64{20}, 499), 2e5)...)
	strayProbe := probe(2, append(slices.Repeat([]float64{20}, 499), 1e4)...)
	smallTeam := resultstest.Point("alltoall", 4, 32768, 0, 30, 8e3)
	alwaysStalling := resultstest.Point("alltoall", 8, 32768, 500, 30, 22e4)
	for name, test := range map[string]struct {
		points points
		want   string
	}{
		"no stall":                     {points{resultstest.Point("alltoall", 8, 32768, 0, 10, 2e4, 3e4)}, ""},
		"no loss":                      {points{stallingAlltoall(0)}, "stall info: 10 repetitions"},
		"loss under load alone":        {points{stallingAlltoall(500), cleanProbe()}, "congestion warn: 10 of 30"},
		"too rare for the probes":      {points{stallingAlltoall(5), cleanProbe()}, "stall warn: 10 of 30"},
		"two resent packets":           {points{stallingAlltoall(2), cleanProbe()}, "stall warn: 10 of 30"},
		"one resent packet":            {points{sparse(stallingAlltoall(1)), cleanProbe()}, "stall warn"},
		"one small resent packet":      {points{sparse(stallingAllreduce(1)), cleanProbe()}, "stall warn"},
		"too little to fill a queue":   {points{sparse(stallingAllreduce(40)), cleanProbe()}, "stall warn"},
		"strays of other traffic":      {points{stallingAlltoall(2), strayProbe}, "stall warn"},
		"loss when idle":               {points{stallingAlltoall(500), lossyProbe}, "packet-loss warn"},
		"even the minimum has stalled": {points{smallTeam, alwaysStalling, cleanProbe()}, "congestion warn: 30 of 30"},
	} {
		got := ""
		for _, f := range findingsOf(resultstest.NewRun(t, test.points)) {
			detail := strings.Join(f.Evidence, "")
			if f.Severity == report.SeverityInfo {
				detail = f.Message
			}
			got += fmt.Sprintf("%s %s: %s", f.Kind, f.Severity, detail)
		}
		if !strings.HasPrefix(got, test.want) || (got == "") != (test.want == "") {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestCongestionNamesItsDropsAndItsWorstStall(t *testing.T) {
	p := stallingAlltoall(500)
	p.Hosts[3] = results.Counters{"eth0/" + results.RxDropped: 20, "eth0/" + results.RxBytes: 1e6}
	p.Switch = results.Counters{"port7": 480}
	p.AddSlowest(results.Slow{Ns: 2e8, LastIn: 1, LastOut: 3}, results.Slow{Ns: 2e7})
	want := []string{
		"10 of 30 repetitions stalled, and 500 packets had to be resent",
		"4000 small round trips with the network idle lost nothing",
		"drops were counted at switch port7 +480, n3 eth0 rx_dropped +20",
		"0001-01-01 00:00:00.000 UTC: a call took 200 ms against the usual 20.0 ms, at 32 KiB on 8 ranks; " +
			"rank 1 on n1 entered last, rank 3 on n3 left last",
	}
	got := onlyFinding(t, resultstest.NewRun(t, points{p, cleanProbe()}), "congestion: alltoall, 8 ranks").Evidence
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCongestionGivesTheCommandThatTunesIt(t *testing.T) {
	run := resultstest.NewRun(t, points{stallingAlltoall(500), cleanProbe()})
	run.Last().Start.Hosts[0].Library.Path = "/opt/my mpi/libmpi.so"
	const want = "tune alltoall --sizes 32K --hosts n[0-7] -n 8 --mpi '/opt/my mpi/libmpi.so' --settings tuned"
	if next := onlyFinding(t, run, "congestion").Next; !strings.Contains(next, want) {
		t.Error(next)
	}
}

func TestTheOrderedExchangeIsNotAdvisedToUseItself(t *testing.T) {
	for algorithm, advised := range map[string]bool{results.AlgorithmLibrary: true, results.AlgorithmOrdered: false} {
		p := stallingAlltoall(500)
		p.Algorithm = algorithm
		f := onlyFinding(t, resultstest.NewRun(t, points{p, cleanProbe()}), "congestion")
		if f.Kind != report.Congestion || strings.Contains(f.Next, "ordered") != advised {
			t.Errorf("%s: %v", algorithm, f)
		}
	}
}

func TestStallsOnAnUnknownFabricAreNotCleared(t *testing.T) {
	p := resultstest.Point("pingpong", 2, 1024, 0, 100, 20, 20, 2e5)
	p.Hosts[0] = results.Counters{"mlx5_0:1/tx_bytes": 1 << 20, "mlx5_0:1/tx_packets": 300}
	for known, want := range map[bool]string{false: "no known counter", true: "no packet lost"} {
		run := resultstest.NewRun(t, points{p})
		for _, host := range run.Last().Start.Hosts {
			host.Ports[0].CountsResends = known
		}
		onlyFinding(t, run, want)
	}
}

func TestFallBackToTCP(t *testing.T) {
	p := resultstest.Point("pingpong", 2, 1024, 0, 100, 20)
	p.Hosts[0]["ib0/tx_bytes"] = 110000
	p.Hosts[0]["ib0/tx_packets"] = 100
	onlyFinding(t, resultstest.NewRun(t, points{p}), "over ib0 while the RDMA port mlx5_0:1 is active")
}

func TestRanksOnOneCoreShareItOnlyIfOneWaited(t *testing.T) {
	p := pingPong(8, 2)
	run := resultstest.RunOn(t, resultstest.StartWith(1<<30, 2), p)
	if findings := findingsOf(run); len(findings) != 0 {
		t.Error(findings)
	}
	p.Members[1].Starved = 0.5
	onlyFinding(t, run, "ranks share a core on n0")
}

func TestForbiddenSingleCopiesAreReportedOnce(t *testing.T) {
	start := resultstest.StartWith(1<<30, 2)
	start.Hosts[0].NoCrossMemory = true
	run := resultstest.RunOn(t, start, pingPong(1<<20, 200))
	onlyFinding(t, run, "n0 forbids process_vm_readv")

	run.Last().Complaints[results.ComplaintCrossMemory] = 3
	findings := slices.Concat(findingsOf(run), Complaints(run))
	if len(findings) != 1 || !slices.Equal(findings[0].Evidence, []string{"it printed 3 errors"}) {
		t.Error(findings)
	}
}

func TestTheKernelOfALaterReleaseIsNotDroppedInSilence(t *testing.T) {
	later := resultstest.Point("pingpong", 2, 8, 0, 6, 2)
	later.Kernel = "teleport"
	findings := ImportFindings(resultstest.NewRun(t, []*results.Measurement{later}))
	if len(findings) != 1 || !strings.Contains(findings[0].Message, `"teleport" are left out`) {
		t.Error(findings)
	}
}
