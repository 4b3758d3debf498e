package accept_test

import (
	"fmt"
	"slices"
	"testing"

	"commbench/results"
	"commbench/results/report"
)

// oneStreamMBPerS is 24 Gbit/s, so that a fast link needs several streams.
const oneStreamMBPerS = 3000

// fastCluster returns 24 hosts on 4 switches, whose links no single rank can fill.
func fastCluster(mbit int64, seed uint64) *fabric {
	return &fabric{Hosts: 24, HostsPerSwitch: 6, Cores: 32, Mbit: mbit, StreamMBPerS: oneStreamMBPerS, Seed: seed}
}

// expectBandwidth checks every direction's figure. The fabric's noise takes off up to 3%.
func expectBandwidth(t *testing.T, r *report.Report, mbPerS float64) {
	t.Helper()
	column := slices.Index(r.Data.Columns, "mb_per_s")
	rows := slices.Collect(r.Data.Rows)
	if len(rows) == 0 {
		t.Error("no link was measured")
	}
	for _, row := range rows {
		got, _ := row[column].(float64)
		if got < 0.96*mbPerS || got > 1.001*mbPerS {
			t.Fatalf("got %v, want %.0f MB/s", row, mbPerS)
		}
	}
}

func TestFastLinksGetStreamsThatFillThem(t *testing.T) {
	for mbit, streams := range map[int64]int{10000: 1, 25000: 2, 100000: 5, 200000: 8} {
		f := fastCluster(mbit, 1)
		run := measure(t, f, planner{})
		if ranks := len(run.Last().Start.HostOf); ranks != streams*f.Hosts {
			t.Errorf("%d Mbit/s got %d ranks, want %d on each host", mbit, ranks, streams)
		}
		r := reportOf(run)
		expect(t, r, report.Pass)
		expectBandwidth(t, r, f.LinkMBPerS())
	}
}

func TestTooFewStreamsAreNoFaultOfTheLinks(t *testing.T) {
	chosen := judge(t, fastCluster(100000, 1), planner{PPN: 2})
	expect(t, chosen, report.Incomplete)
	expectBandwidth(t, chosen, 2*oneStreamMBPerS)

	fewCores := fastCluster(100000, 1)
	fewCores.Cores = 3
	limited := judge(t, fewCores, planner{})
	expect(t, limited, report.Pass) // 72% of the port's rate
	expectBandwidth(t, limited, 3*oneStreamMBPerS)
}

func TestEachFaultIsNamedWithSeveralStreams(t *testing.T) {
	faults := map[string]func(*fabric){
		"slow-host:n0007":         func(f *fabric) { f.Sends = factors{7: 0.7} },
		"slow-host:n0023":         func(f *fabric) { f.Receives = factors{23: 0.01} },
		"slow-link:?n[0012-0017]": func(f *fabric) { f.Uplinks = factors{2: 0.5} },
		"packet-loss:n0010":       func(f *fabric) { f.Loss = factors{10: 0.002} },
		"packet-loss:n0011":       func(f *fabric) { f.Loss = factors{11: 0.05} },
		"corruption:n0019":        func(f *fabric) { f.WrongData = factors{19: 0.01} },
		"unreachable:n0005":       func(f *fabric) { f.Dead = []int{5} },
		"slow-link:?n[0002,0020]": func(f *fabric) { f.Links = map[[2]int]float64{{2, 20}: 0.6} },
	}
	for want, plant := range faults {
		t.Run(want, func(t *testing.T) {
			for seed := range seeds(10) {
				f := fastCluster(100000, seed)
				plant(f)
				expect(t, judge(t, f, planner{}), report.Fail, want)
			}
		})
	}
}

func TestACutIsNamedWithSeveralStreams(t *testing.T) {
	for _, ppn := range []int{0, 4} {
		f := fastCluster(100000, 1)
		f.Cuts = [][2]int{{3, 9}}
		expect(t, judge(t, f, planner{PPN: ppn}), report.Fail, "unreachable:?n[0003,0009]")
	}
}

// The host gets through the first launch, which has one rank on each host, and fails in the launch with more streams.
// Many pairs of ranks then fail between the same two hosts, and the second look must still try three partners.
func TestAHostThatFailsAmongSeveralStreamsIsNamed(t *testing.T) {
	for _, bad := range []int{0, 4} {
		f := &fabric{Hosts: 8, Cores: 32, StreamMBPerS: oneStreamMBPerS}
		f.Crawls = func(host int) bool { return host == bad && f.Launched() > 0 }
		r := judge(t, f, planner{})
		expect(t, r, report.Fail, fmt.Sprintf("slow-host:n%04d", bad))
		if !mentions(r.Headline, "7 passed, 1 failed") {
			t.Error(r.Headline)
		}
	}
}

// An acceptance streams with at most 8 ranks of a host, and with no more than the host with the fewest ranks has.
func TestOnlyTheRanksThatStreamAreExpectedToFillALink(t *testing.T) {
	for streams, ranks := range map[int][]int{8: {32, 32, 32, 32}, 2: {2, 8, 8, 8}} {
		f := &fabric{Hosts: 4, Cores: 32, Mbit: 400000, StreamMBPerS: oneStreamMBPerS, OwnLauncher: ranks}
		r := judge(t, f, planner{})
		if streams < 8 {
			expect(t, r, report.Incomplete)
		} else {
			expect(t, r, report.Fail, "below-expected:?n[0000-0003]")
		}
		expectBandwidth(t, r, float64(streams*oneStreamMBPerS))
	}
}

func TestStreamsThatFallShortOfThePortSpeedFail(t *testing.T) {
	f := &fabric{Hosts: 4, Cores: 32, StreamMBPerS: oneStreamMBPerS / 2}
	expect(t, judge(t, f, planner{}), report.Fail, "below-expected:?n[0000-0003]")
}

func TestTheUplinkLimitCountsAllStreams(t *testing.T) {
	f := fastCluster(100000, 1)
	run := measure(t, f, planner{})
	uplinkMBPerS := 3 * f.LinkMBPerS()
	run.Header.Acceptance.Limits = results.Limits{MinUplinkMBPerS: 0.95 * uplinkMBPerS}
	expect(t, reportOf(run), report.Pass)
	// A saved run has no retests for a limit that it was not made with.
	run.Header.Acceptance.Limits = results.Limits{MinUplinkMBPerS: 1.05 * uplinkMBPerS}
	expect(t, reportOf(run), report.Incomplete)
}

// The second look tries only three of the pairs that crawled.
func TestPairsThatCrawledOnceAreNotBlamedIfTheSecondLookPasses(t *testing.T) {
	for _, hosts := range []int{12, 200} {
		f := &fabric{Hosts: hosts}
		f.Crawls = func(host int) bool { return host == 0 && f.Tried() == 1 }
		r := judge(t, f, planner{Quick: true})
		expect(t, r, report.Pass)
		expectGood(t, r, fmt.Sprintf("n[0000-%04d]", hosts-1))
	}
}
