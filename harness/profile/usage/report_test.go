package usage

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"commbench/harness/profile/estimate"
	"commbench/results"
	"commbench/results/report"
)

var testNetworks = []estimate.Network{estimate.Ideal("net", 10, 1000)}

// exchange is a run of 10 s, in which two ranks on two hosts each sent the other 1000 messages of a size.
// Each rank spent 4 s in MPI, and called each of the functions once for each message.
func exchange(size int64, functions ...string) *results.Profile {
	const messages = 1000
	p := &results.Profile{Ranks: 2, Jobs: 1, Timed: true}
	for rank := range p.Ranks {
		partner := results.PartnerCount{Rank: 1 - rank, Locality: results.InterNode, Messages: messages}
		partner.Bytes = messages * size
		seen := results.RankProfile{
			Rank:       rank,
			Host:       fmt.Sprint("n", rank),
			Seconds:    10,
			MPISeconds: 4,
			Partners:   []results.PartnerCount{partner},
			Sizes: []results.SizeCount{
				{Class: results.ClassP2P, Bits: bits.Len64(uint64(size)), Messages: messages, Bytes: partner.Bytes},
			},
		}
		for _, name := range functions {
			seen.Functions = append(seen.Functions, results.FunctionCount{Name: name, Calls: messages, Seconds: 4})
		}
		p.Seen = append(p.Seen, seen)
	}
	return p
}

func runOf(name string, p *results.Profile) *results.Run {
	header := results.Header{Kind: results.KindProfile}
	return &results.Run{Name: name, Header: header, Profile: p, End: &results.End{Complete: true}}
}

func reportOn(view report.View, networks []estimate.Network, runs ...*results.Run) *report.Report {
	r := &report.Report{}
	Report(r, runs, view, networks)
	return r
}

// expectTable takes the columns, and then each row, as words with spaces between them.
func expectTable(t *testing.T, table report.Table, want ...string) {
	t.Helper()
	got := []string{strings.Join(table.Columns, " ")}
	for row := range table.Rows {
		got = append(got, strings.TrimSpace(fmt.Sprintln(row...)))
	}
	if !slices.Equal(got, want) {
		t.Errorf("\n got %q\nwant %q", got, want)
	}
}

func TestEstimates(t *testing.T) {
	for size, want := range map[int64]string{
		5e3: "about 15.0 ms, and then be bound by latency",
		1e6: "about 1.01 s, and then be bound by bandwidth",
	} {
		r := reportOn(report.ViewFunctions, testNetworks, runOf("a", exchange(size, "MPI_Sendrecv")))
		if len(r.Conclusions) != 1 || !strings.Contains(r.Conclusions[0], want) {
			t.Error(r.Conclusions)
		}
		expectTable(t, r.Data, "function calls bytes seconds wait_seconds", "MPI_Sendrecv 2000 0 8 <nil>")
	}
}

func TestMixedJobsHaveNoEstimate(t *testing.T) {
	p := exchange(100, "MPI_Sendrecv")
	p.Mixed = true
	r := reportOn("", testNetworks, runOf("a", p))
	row := slices.Collect(r.Data.Rows)[0]
	if !slices.Equal(r.Conclusions, []string{mixedJobsSentence}) || row[len(row)-1] != nil {
		t.Error(r.Conclusions, row)
	}
}

func TestEachRunHasARow(t *testing.T) {
	counted := runOf("a", exchange(100, "MPI_Sendrecv"))
	counted.Header.Labels = map[string]string{"nodes": "2"}
	expectTable(t, reportOn("", nil, counted, runOf("b", nil)).Data,
		"nodes ranks p2p_bytes collective_bytes total_bytes one_sided_bytes p2p_messages "+
			"intra_node_bytes inter_node_bytes seconds mpi_share partial file",
		"2 2 200000 0 200000 0 2000 0 200000 10 0.4 false a",
		strings.Repeat("<nil> ", 10)+"true b")
}

func TestViews(t *testing.T) {
	run := runOf("a", exchange(100, "MPI_Sendrecv"))
	expectTable(t, reportOn(report.ViewMatrix, nil, run).Data,
		"src_rank dst_rank messages bytes locality",
		"0 1 1000 100000 inter-node",
		"1 0 1000 100000 inter-node")
	expectTable(t, reportOn(report.ViewRanks, nil, run).Data,
		"rank host messages p2p_bytes inter_node_bytes collective_bytes one_sided_bytes seconds mpi_share wait_seconds",
		"0 n0 1000 100000 100000 0 0 10 0.4 <nil>",
		"1 n1 1000 100000 100000 0 0 10 0.4 <nil>")
	expectTable(t, reportOn(report.ViewSizes, nil, run, runOf("b", exchange(0))).Data,
		"class from_bytes to_bytes messages bytes file",
		"p2p 64 127 2000 200000 a",
		"p2p 0 0 2000 0 b")
}

func TestAViewOfNoCountsHasItsColumns(t *testing.T) {
	expectTable(t, reportOn(report.ViewFunctions, nil, runOf("a", nil)).Data,
		"function calls bytes seconds wait_seconds")
}

func TestPartialAndMislaunchedRunsAreFindings(t *testing.T) {
	p := &results.Profile{Ranks: 1, Jobs: 4, Partial: "rank 0 called MPI_Abort", Seen: []results.RankProfile{{}}}
	var kinds []report.FindingKind
	for _, finding := range reportOn("", nil, runOf("a", p)).Findings {
		kinds = append(kinds, finding.Kind)
	}
	if !slices.Equal(kinds, []report.FindingKind{report.Unfinished, report.Mismatch}) {
		t.Error(kinds)
	}
}

func TestALargeJobsMatrixSumsNeighbours(t *testing.T) {
	p := exchange(100)
	p.Ranks = mostMatrixRows + 2
	heat := matrixSection(usageOf(p)).Heat
	if len(heat.Labels) != p.Ranks/2 || heat.Labels[1] != "2" || heat.At(0, 0) != 200 {
		t.Error(len(heat.Labels), heat.Labels[1], heat.At(0, 0))
	}
}

func TestSitesAreSummedWithTheirLeastAndMost(t *testing.T) {
	p := exchange(100)
	p.Seen[0].Sites = []results.SiteCount{{Function: "MPI_Send", Site: "a.c:1", Calls: 2, Bytes: 16, Seconds: 1}}
	p.Seen[1].Sites = []results.SiteCount{
		{Function: "MPI_Send", Site: "a.c:1", Calls: 3, Bytes: 24, Seconds: 3},
		{Function: "MPI_Send", Site: "a.c:2", Calls: 1, Bytes: 8, Seconds: 5},
	}
	expectTable(t, reportOn(report.ViewSites, nil, runOf("a", p)).Data,
		"function site calls bytes seconds min_rank_s max_rank_s",
		"MPI_Send a.c:2 1 8 5 5 5",
		"MPI_Send a.c:1 5 40 4 1 3")
}

func TestARankThatSetsNoLevelStaysAtTheFirst(t *testing.T) {
	p := exchange(100)
	p.Seen[0].Regions = []results.RegionCount{
		{Level: 0, Seconds: 6, MPISeconds: 2, Bytes: 30000},
		{Level: 1, Seconds: 4, MPISeconds: 2, Bytes: 70000},
	}
	expectTable(t, reportOn(report.ViewRegions, nil, runOf("a", p)).Data,
		"region seconds mpi_seconds total_bytes", "0 3 1 30000", "1 7 3 170000")
}

func TestTheBusiestPairIsNamed(t *testing.T) {
	p := exchange(100)
	if got := describeBusiestPair(usageOf(p)); !strings.HasSuffix(got, "and 1 other pair sent as much.") {
		t.Error(got)
	}
	p.Seen[1].Partners[0].Bytes = 2e6
	const want = "The busiest pair is rank 1 to rank 0, with 2.00 MB in 1000 messages."
	if got := describeBusiestPair(usageOf(p)); got != want {
		t.Error(got)
	}
}

func TestTuningIsAdvisedWhereCollectivesTakeTheTime(t *testing.T) {
	advice := func(collectiveSeconds float64, networks []estimate.Network) string {
		p := exchange(8, "MPI_Allreduce")
		for i := range p.Seen {
			p.Seen[i].Collectives = []results.CollectiveCount{
				{Function: "MPI_Allreduce", Ranks: 2, Calls: 1000, Seconds: collectiveSeconds},
			}
		}
		return strings.Join(reportOn("", networks, runOf("a", p)).Conclusions, " ")
	}
	if got := advice(4, nil); !strings.Contains(got, "take 40% of") || !strings.Contains(got, "tune --profile") {
		t.Error(got)
	}
	if got := advice(4, testNetworks); !strings.Contains(got, "may need no other network") {
		t.Error(got)
	}
	if got := advice(0.5, testNetworks); strings.Contains(got, "tune") {
		t.Error(got)
	}
}
