package usage

import (
	"fmt"
	"math"
	"testing"

	"commbench/results"
	"commbench/results/resultstest"
	"commbench/results/words"
)

func TestFewLargeMessagesBetweenHostsAreCostedInFull(t *testing.T) {
	u := usageOf(&results.Profile{Ranks: 3, Seen: []results.RankProfile{{
		Host: "a", Sizes: []results.SizeCount{{Class: results.ClassP2P, Messages: 1e6, Bytes: 8e6}, {Class: results.ClassP2P, Messages: 1e3, Bytes: 1e10}},
		Partners: []results.PartnerCount{{Rank: 1, Locality: results.IntraNode, Messages: 1e6, Bytes: 8e6}, {Rank: 2, Locality: results.InterNode, Messages: 1e3, Bytes: 1e10}},
	}, {Rank: 2, Host: "b"}}})
	if got := u.estimate(Ideal("net", 10, 1000)).seconds; math.Abs(got-10.01) > 0.01 {
		t.Error(got)
	}
}

// Each case is 8 ranks on 2 hosts, with blocks that take a second on the link.
func TestLinksCarryWhatMustCross(t *testing.T) {
	const block = 1e9
	for _, c := range []struct {
		function                string
		ofRoot, ofOthers, wants int64
	}{
		{"MPI_Send", 0, 1, 4}, {"MPI_Gather", 0, 1, 4}, {"MPI_Scatter", 7, 0, 4}, {"MPI_Bcast", 7, 0, 1}, {"MPI_Allreduce", 1, 1, 1},
		{"MPI_Allgather", 7, 7, 4}, {"MPI_Reduce_scatter_block", 7, 7, 4}, {"MPI_Alltoall", 7, 7, 16},
	} {
		p := &results.Profile{Ranks: 8}
		for rank := range 8 {
			bytes := block * words.Pick(rank == 0, c.ofRoot, c.ofOthers)
			seen := results.RankProfile{
				Rank: rank, Host: fmt.Sprint("n", rank/4), Functions: []results.FunctionCount{{Name: c.function, Calls: 1, Bytes: bytes}},
				Sizes: []results.SizeCount{{Class: words.Pick(c.function == "MPI_Send", results.ClassP2P, results.ClassCollective), Messages: 1, Bytes: bytes}},
			}
			if c.function == "MPI_Send" && rank > 0 {
				seen.Partners = []results.PartnerCount{{Rank: 0, Locality: words.Pick(rank < 4, results.IntraNode, results.InterNode), Messages: 1, Bytes: bytes}}
			}
			p.Seen = append(p.Seen, seen)
		}
		if got := usageOf(p).estimate(Ideal("net", 1, 1000)).seconds; math.Abs(got-float64(c.wants)) > 0.01 {
			t.Errorf("%s: %g s, want %d", c.function, got, c.wants)
		}
	}
}

func TestAComparisonIsNoNetwork(t *testing.T) {
	run := resultstest.NewRun(t, []*results.Measurement{resultstest.Point("pingpong", 2, 8, 0, 6, 2), resultstest.Point("pingpong", 2, 1<<20, 0, 6, 200)})
	if _, err := Measured(run); err != nil {
		t.Fatal(err)
	}
	run.Header.Kind = results.KindCompare
	if _, err := Measured(run); err == nil {
		t.Error("its sides were blended")
	}
}
