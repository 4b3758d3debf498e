package curvereport

import (
	"testing"

	"commbench/results"
	"commbench/results/resultstest"
)

// pingPongOver makes a point between two hosts, whose bytes that port has counted.
func pingPongOver(port, transport string, bytes int64, us float64) *results.Measurement {
	const calls = 60
	p := resultstest.Point("pingpong", 2, bytes, 0, calls, 2*us)
	p.Options = p.Options.With("transport", transport)
	p.Hosts = map[int]results.Counters{0: {port + "/tx_bytes": calls * bytes, port + "/tx_packets": calls}}
	return p
}

func twoHostsWith(ports ...results.Port) *results.Start {
	start := resultstest.StartWith(1<<30, 1, 1)
	start.Hosts[0].Ports = ports
	start.Hosts[1].Ports = ports
	return start
}

func TestTheFloorTellsASlowNetworkFromASlowLibrary(t *testing.T) {
	r := reportOn(resultstest.RunOn(t, twoHostsWith(results.Port{Name: "eth0"}),
		pingPongOver("eth0", "", 8, 50), pingPongOver("eth0", "", 1<<20, 9000),
		pingPongOver("eth0", "tcp", 8, 10), pingPongOver("eth0", "tcp", 1<<20, 8800)))
	wantPhrase(t, r.Summary, "At 8 B the library adds 40.0 us to the 10.0 us of raw TCP, so most of the time is MPI's")
	wantPhrase(t, r.Summary, "of raw TCP, so the path is the limit and not MPI.")
	wantEqual(t, cells(t, r.Data, "transport"), "mpi mpi tcp tcp")
	wantEqual(t, cells(t, r.Data, "link_percent"), "<nil> <nil> <nil> <nil>")
}

func TestRawTCPIsNoFloorForRDMA(t *testing.T) {
	start := twoHostsWith(results.Port{Name: "ib0"}, results.Port{Name: "mlx5_0:1", RDMA: true})
	r := reportOn(resultstest.RunOn(t, start, pingPongOver("mlx5_0:1", "", 8, 1), pingPongOver("ib0", "tcp", 8, 10)))
	wantPhrase(t, r.Summary, "the difference is not what the library adds")
	if len(r.Findings) > 0 {
		t.Error(r.Findings)
	}
}

func TestACurveGetsItsShareOfTheSlowerHostsLink(t *testing.T) {
	start := twoHostsWith(results.Port{Name: "mlx5_0:1", RDMA: true, Mbit: 400000})
	start.Hosts[1].Ports = []results.Port{{Name: "mlx5_0:1", RDMA: true, Mbit: 200000}}
	r := reportOn(resultstest.RunOn(t, start,
		pingPongOver("mlx5_0:1", "", 1000, 1), pingPongOver("mlx5_0:1", "", 1000000, 50)))
	wantEqual(t, cells(t, r.Data, "link_percent"), "4 80")
	wantPhrase(t, r.Sections[0].Notes, "80% of the link's 200 Gbit/s")
}

func TestThreadsThatOutnumberTheirCoresAreNamed(t *testing.T) {
	for threads, findings := range map[string]int{"8": 0, "9": 1} {
		point := resultstest.Point("pingpong", 2, 8, 0, 6, 20)
		point.Options = point.Options.With("threads", threads)
		got := reportOn(resultstest.RunOn(t, twoHostsWith(), point)).Findings
		if len(got) != findings {
			t.Fatalf("%s threads on 8 cores: %v", threads, got)
		}
		for _, finding := range got {
			wantPhrase(t, []string{finding.Message}, "9 threads share 8 cores on n0")
		}
	}
}
