package reporting

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"commbench/harness/profile/usage"
	"commbench/results"
	"commbench/results/report"
)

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
		report := reportOn(t, Options{Networks: []usage.Network{usage.Ideal("net", 10, 1000)}, View: report.ViewFunctions}, run)
		if !strings.Contains(report.Conclusions[0], want) || len(slices.Collect(report.Data.Rows)) != 1 {
			t.Error(report.Conclusions, slices.Collect(report.Data.Rows))
		}
	}
}
