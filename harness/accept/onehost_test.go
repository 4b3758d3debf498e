package accept_test

import (
	"testing"

	"commbench/harness/accept/onehost"
	"commbench/results"
	"commbench/results/report"
)

// A hostEdit changes the host's facts, and the counters of the run.
type hostEdit func(*results.Host, results.Counters)

func checkOneHost(t *testing.T, acceptance results.Acceptance, edit hostEdit) *report.Report {
	t.Helper()
	f := &fabric{Hosts: 1}
	acceptance.OneHost = true
	header := results.Header{Kind: results.KindAccept, Acceptance: &acceptance}
	run, err := f.Run(t.Context(), header, onehost.Plan(f.Names()))
	if err != nil {
		t.Fatal(err)
	}
	host := &run.Last().Start.Hosts[0]
	host.UptimeS = 3600
	host.Ports[0].Fabric = results.InfiniBand
	host.Ports = append(host.Ports, results.Port{Name: "eno1", Driver: "igb", Mbit: 1000, MTU: 1500})
	counters := results.Counters{}
	edit(host, counters)
	run.Last().Rounds[0].Hosts = map[int]results.Counters{0: counters}
	return reportOf(run)
}

func TestWhatOneHostCanShow(t *testing.T) {
	const symbolErrors = "mlx5_0:1/" + results.SymbolErrors
	x8, x16 := results.PCIeLink{Lanes: 8, GTPerS: 8}, results.PCIeLink{Lanes: 16, GTPerS: 8}
	for name, c := range map[string]struct {
		verdict report.Verdict
		want    []string
		edit    hostEdit
	}{
		"healthy": {report.Pass, nil, func(*results.Host, results.Counters) {}},
		"a spare port": {report.Pass, nil, func(h *results.Host, _ results.Counters) {
			spare := results.Port{Name: "mlx5_1:1", RDMA: true, Down: true, Fabric: results.InfiniBand}
			h.Ports = append(h.Ports, spare)
		}},
		"down": {report.Fail, []string{"fail unreachable:n0000"}, func(h *results.Host, _ results.Counters) {
			h.Ports[0].Down = true
		}},
		"x8 of x16": {report.Fail, []string{"fail mismatch:n0000"}, func(h *results.Host, _ results.Counters) {
			h.Ports[0].PCIe, h.Ports[0].MaxPCIe = x8, x16
		}},
		"errors now": {report.Fail, []string{"fail link-errors:n0000"}, func(_ *results.Host, c results.Counters) {
			c[symbolErrors] = 100
		}},
		"a few old errors": {report.Pass, nil, func(h *results.Host, _ results.Counters) {
			h.Errors = results.Counters{symbolErrors: 100}
		}},
		"many old errors": {report.Pass, []string{"warn link-errors:n0000"}, func(h *results.Host, _ results.Counters) {
			h.Errors = results.Counters{symbolErrors: 5000}
		}},
		"a stuck counter": {report.Incomplete, nil, func(h *results.Host, _ results.Counters) {
			h.Ports[0].Stuck = []string{results.SymbolErrors}
		}},
		"a full /dev/shm": {report.Pass, []string{"warn transport:n0000"}, func(h *results.Host, _ results.Counters) {
			h.FreeShm = new(int64(1 << 20))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			r := checkOneHost(t, results.Acceptance{}, c.edit)
			expectNamed(t, r, c.verdict, c.want...)
			if !mentions(r.Untested, "the network") {
				t.Error(r.Untested)
			}
		})
	}
}

func TestOneHostIsHeldToItsPortsInABaseline(t *testing.T) {
	acceptance := heldTo(t, measure(t, &fabric{Hosts: 3}, planner{Quick: true}))
	expectNamed(t, checkOneHost(t, acceptance, func(*results.Host, results.Counters) {}), report.Pass)

	slower := func(h *results.Host, _ results.Counters) { h.Ports[0].Mbit /= 2 }
	expectNamed(t, checkOneHost(t, acceptance, slower), report.Fail, "fail degraded:n0000")

	renamed := func(h *results.Host, _ results.Counters) { h.Name = "another" }
	expectNamed(t, checkOneHost(t, acceptance, renamed), report.Incomplete)
}

func TestOneHostCannotMeetALimitOnTheNetwork(t *testing.T) {
	r := checkOneHost(t, results.Acceptance{Limits: generous}, func(*results.Host, results.Counters) {})
	expect(t, r, report.Incomplete)
	expectRow(t, r, "min_bandwidth incomplete")
}
