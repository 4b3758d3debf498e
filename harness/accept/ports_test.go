package accept_test

import (
	"strings"
	"testing"

	"commbench/harness/fabric/simulated"
	"commbench/results"
	"commbench/results/report"
)

// withOddHost returns six hosts, of which n0003 has an edited port.
func withOddHost(edit func(*results.Port, results.Counters)) *fabric {
	f := &fabric{Hosts: 6, Seed: 1}
	f.EditPort = func(host int, port *results.Port, counters results.Counters) {
		if host == 3 {
			edit(port, counters)
		}
	}
	return f
}

func TestErrorsAreJudgedByTheirRate(t *testing.T) {
	for _, c := range []struct {
		counter string
		rise    int64
		fails   bool
	}{
		{results.SymbolErrors, 1, false},
		{results.SymbolErrors, 2, false},
		{results.SymbolErrors, 30, true},
		{results.RxErrors, 50000, true},
		{results.Flaps, 1, true},
		{results.Recoveries, 1, true},
	} {
		run := measure(t, &fabric{Hosts: 6, Seed: 1}, planner{})
		run.Last().Rounds[0].Hosts[3][simulated.Port+"/"+c.counter] = c.rise
		r := reportOf(run)
		if c.fails {
			expect(t, r, report.Fail, "link-errors:n0003")
			continue
		}
		expect(t, r, report.Pass)
		expectOnlySuspect(t, r, "n0003")
	}
}

func TestAStuckCounterKeepsItsHostFromPassing(t *testing.T) {
	f := withOddHost(func(port *results.Port, _ results.Counters) { port.Stuck = []string{results.SymbolErrors} })
	r := judge(t, f, planner{})
	expect(t, r, report.Incomplete)
	expectOnlySuspect(t, r, "n0003")
	expectGood(t, r, "n[0000-0002,0004-0005]")
}

func TestAPortWithoutErrorCountersIsUntested(t *testing.T) {
	f := withOddHost(func(port *results.Port, _ results.Counters) { port.NoErrorCounters = true })
	expect(t, judge(t, f, planner{}), report.Incomplete)
}

func TestErrorsOnASparePortOnlyWarn(t *testing.T) {
	f := withOddHost(func(_ *results.Port, c results.Counters) { c[simulated.SparePort+"/"+results.SymbolErrors] = 1 })
	f.HasSparePort = true
	r := judge(t, f, planner{})
	expect(t, r, report.Pass)
	expectOnlySuspect(t, r, "n0003")
}

func TestANarrowLinkFailsItsHost(t *testing.T) {
	f := withOddHost(func(port *results.Port, _ results.Counters) {
		port.Lanes = 1
		port.Mbit = 25000
	})
	expect(t, judge(t, f, planner{}), report.Fail, "link-errors:n0003")
}

func TestFewerLanesOfTheSameRatePass(t *testing.T) {
	f := withOddHost(func(port *results.Port, _ results.Counters) { port.Lanes = 2 })
	expect(t, judge(t, f, planner{}), report.Pass)
}

// withPCIe gives each host an adapter that is made for 16 lanes of 8 GT/s, which just carry its 100 Gbit/s.
func withPCIe(linkOf func(host int) results.PCIeLink) *fabric {
	f := &fabric{Hosts: 6, Seed: 1}
	f.EditPort = func(host int, port *results.Port, _ results.Counters) {
		port.PCIe = linkOf(host)
		port.MaxPCIe = results.PCIeLink{Lanes: 16, GTPerS: max(8, port.PCIe.GTPerS)}
	}
	return f
}

func oddPCIe(usual, odd results.PCIeLink) *fabric {
	return withPCIe(func(host int) results.PCIeLink {
		if host == 3 {
			return odd
		}
		return usual
	})
}

func TestANarrowPCIeLinkIsGivenAsTheCause(t *testing.T) {
	f := oddPCIe(results.PCIeLink{Lanes: 16, GTPerS: 8}, results.PCIeLink{Lanes: 8, GTPerS: 8})
	f.Sends = factors{3: 0.6}
	f.Receives = factors{3: 0.6}
	r := judge(t, f, planner{})
	expect(t, r, report.Fail, "mismatch:n0003", "slow-host:n0003")
	for _, finding := range r.Findings {
		said := append(finding.Evidence, finding.Message, finding.Next)
		if !mentions(said, "PCIe x8 of x16") || mentions(said, "cable") {
			t.Error(said)
		}
	}
}

func TestANarrowPCIeLinkThatCarriesThePortOnlyWarns(t *testing.T) {
	r := judge(t, oddPCIe(results.PCIeLink{Lanes: 16, GTPerS: 16}, results.PCIeLink{Lanes: 8, GTPerS: 16}), planner{})
	expect(t, r, report.Pass)
	expectOnlySuspect(t, r, "n0003")
}

func TestAClusterIsHeldToItsPCIeLimit(t *testing.T) {
	for share, verdict := range map[float64]report.Verdict{0.6: report.Pass, 0.1: report.Fail} {
		f := withPCIe(func(int) results.PCIeLink { return results.PCIeLink{Lanes: 8, GTPerS: 8} })
		f.Sends = factors{0: share, 1: share, 2: share, 3: share, 4: share, 5: share}
		r := judge(t, f, planner{})
		if r.Verdict != verdict || !strings.Contains(r.Findings[0].Message, "PCIe x8 of x16") {
			t.Error(share, r.Verdict, r.Findings)
		}
	}
}

func TestAHostWithoutRDMAFails(t *testing.T) {
	f := withOddHost(func(port *results.Port, _ results.Counters) { *port = results.Port{Name: "eth0"} })
	expect(t, judge(t, f, planner{}), report.Fail, "mismatch:n0003")
}

func TestTheFasterLinkIsNeverAtFault(t *testing.T) {
	f := withOddHost(func(port *results.Port, _ results.Counters) { port.Mbit *= 2 })
	expect(t, judge(t, f, planner{}), report.Fail, "mismatch:?n[0000-0002,0004-0005]")
}

func TestAClusterFarBelowItsPortSpeedFails(t *testing.T) {
	f := &fabric{Hosts: 3, Seed: 1, Sends: factors{0: 0.1, 1: 0.1, 2: 0.1}}
	expect(t, judge(t, f, planner{}), report.Fail, "below-expected:?n[0000-0002]")
}

// The management port carries other programs' TCP, and MPI uses a port that nothing counts.
func TestOtherTrafficDoesNotVouchForTheFabric(t *testing.T) {
	f := &fabric{Hosts: 4, Seed: 1, UncountedTraffic: true}
	f.EditPort = func(_ int, port *results.Port, _ results.Counters) { *port = results.Port{Name: "eth0"} }
	expect(t, judge(t, f, planner{}), report.Incomplete)
}
