package accept_test

import (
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

func TestErrorsOnAUsedPortFailItsHost(t *testing.T) {
	f := withOddHost(func(_ *results.Port, c results.Counters) { c[simulated.Port+"/"+results.SymbolErrors] = 2 })
	expect(t, judge(t, f, planner{}), report.Fail, "link-errors:n0003")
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
	expect(t, judge(t, f, planner{}), report.Fail, "link-errors:n0003", "mismatch:n0003")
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
