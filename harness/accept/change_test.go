package accept_test

import (
	"testing"

	"commbench/harness/accept"
	"commbench/harness/notation"
	"commbench/results"
	"commbench/results/report"
)

// heldTo returns what holds an acceptance to an earlier one.
func heldTo(t *testing.T, earlier *results.Run) results.Acceptance {
	t.Helper()
	baseline, limits, err := accept.Baseline(earlier)
	if err != nil {
		t.Fatal(err)
	}
	return results.Acceptance{Baseline: baseline, Limits: limits}
}

func degradedHosts(r *report.Report) (hosts, suspects []string) {
	for _, f := range r.Findings {
		if f.Kind == report.Degraded {
			hosts = append(hosts, f.Hosts...)
			suspects = append(suspects, f.Suspects...)
		}
	}
	return hosts, suspects
}

func expectDegraded(t *testing.T, r *report.Report, hosts, suspects string) {
	t.Helper()
	gotHosts, gotSuspects := degradedHosts(r)
	if notation.Compress(gotHosts) != hosts || notation.Compress(gotSuspects) != suspects {
		t.Errorf("got %v and %v, want %q and %q\n%v", gotHosts, gotSuspects, hosts, suspects, r.Findings)
	}
}

func slowed(share float64, hosts ...int) *fabric {
	f := &fabric{Hosts: 8, Seed: 2, Sends: factors{}, Receives: factors{}}
	for _, host := range hosts {
		f.Sends[host], f.Receives[host] = share, share
	}
	return f
}

func TestWhatHasDegradedIsNamedLiveAndFromFiles(t *testing.T) {
	earlier := measure(t, &fabric{Hosts: 8, Seed: 1}, planner{})
	link := &fabric{Hosts: 8, Seed: 2, Links: map[[2]int]float64{{1, 6}: 0.92, {6, 1}: 0.92}}
	for _, c := range []struct {
		later           *fabric
		hosts, suspects string
	}{
		{slowed(1), "", ""},
		{slowed(0.94, 5), "n0005", ""},
		{slowed(0.94, 0, 1, 3, 4, 6, 7), "n[0000-0001,0003-0004,0006-0007]", ""},
		{slowed(0.94, 0, 1, 2, 3, 4, 5, 6, 7), "", "n[0000-0007]"},
		{link, "", "n[0001,0006]"},
	} {
		again := *c.later
		expectDegraded(t, reportOf(measureFor(t, c.later, planner{}, heldTo(t, earlier))), c.hosts, c.suspects)
		compared, err := accept.Compare(earlier, measure(t, &again, planner{}), nil)
		if err != nil {
			t.Fatal(err)
		}
		expectDegraded(t, compared, c.hosts, c.suspects)
	}
}

func TestAHealthyClusterDoesNotDegrade(t *testing.T) {
	for seed := range seeds(20) {
		earlier := measure(t, &fabric{Hosts: 12, Seed: seed}, planner{Quick: seed%2 == 0})
		later := &fabric{Hosts: 12, Seed: 100 + seed}
		r := reportOf(measureFor(t, later, planner{Quick: seed%3 == 0}, heldTo(t, earlier)))
		expect(t, r, report.Pass)
		expectDegraded(t, r, "", "")
	}
}

func TestAGateFailsWhatHasDegradedBeyondIt(t *testing.T) {
	earlier := measure(t, &fabric{Hosts: 8, Seed: 1}, planner{})
	gates := map[float64]report.Verdict{0.05: report.Fail, 0.15: report.Pass}
	for gate, want := range gates {
		r, err := accept.Compare(earlier, measure(t, slowed(0.9, 2), planner{}), &gate)
		if err != nil || r.Verdict != want {
			t.Error(gate, r.Verdict, err)
		}
	}
	tooFine, err := accept.Compare(earlier, measure(t, slowed(1), planner{}), new(0.01))
	if err != nil || tooFine.Verdict != report.Incomplete {
		t.Error(tooFine.Verdict, err)
	}
	r, err := accept.Compare(earlier, measure(t, &fabric{Hosts: 8, Dead: []int{3}}, planner{}), new(0.05))
	if err != nil || r.Verdict != report.Incomplete {
		t.Error(r.Verdict, err)
	}
}

func TestAQuickRunAndAFullOneAgreeOnLatency(t *testing.T) {
	earlier := measure(t, &fabric{Hosts: 8, Seed: 1}, planner{})
	for _, quick := range []bool{false, true} {
		late := &fabric{Hosts: 8, Seed: 2, Latency: func(_, _ int) float64 { return 3 }}
		r := reportOf(measureFor(t, late, planner{Quick: quick}, heldTo(t, earlier)))
		expect(t, r, report.Fail, "below-expected:?n[0000-0007]")

		// Two thirds of the time are noisy.
		noisy := &fabric{Hosts: 8, Seed: 2}
		noisy.Latency = func(_, _ int) float64 { return []float64{3, 3, 1}[int(noisy.Elapsed().Seconds()*2)%3] }
		expect(t, reportOf(measureFor(t, noisy, planner{Quick: quick}, heldTo(t, earlier))), report.Pass)
	}
}

func TestAHostWhoseLatencyHasRisenIsNamed(t *testing.T) {
	earlier := measure(t, &fabric{Hosts: 8, Seed: 1}, planner{})
	later := &fabric{Hosts: 8, Seed: 2}
	later.Latency = func(src, dst int) float64 {
		if src == 3 || dst == 3 {
			return 1.8
		}
		return 1
	}
	expectNamed(t, reportOf(measureFor(t, later, planner{}, heldTo(t, earlier))), report.Pass, "warn degraded:n0003")
}

func TestPortsThatAllHostsHaveLostAreFound(t *testing.T) {
	earlier := measure(t, &fabric{Hosts: 3, Seed: 1}, planner{})
	later := measureFor(t, &fabric{Hosts: 3, Seed: 2}, planner{}, heldTo(t, earlier))
	for i := range later.Last().Start.Hosts {
		later.Last().Start.Hosts[i].Ports[0].Mbit = 90000
	}
	expectDegraded(t, reportOf(later), "n[0000-0002]", "")
}

func TestABaselineWithoutTheHostsIsNoPass(t *testing.T) {
	earlier := measure(t, &fabric{Hosts: 4, Seed: 1}, planner{Quick: true})
	for _, c := range []struct {
		hosts, focus []string
		verdict      report.Verdict
		good         string
	}{
		{hosts: []string{"n0004", "n0005", "n0006"}, verdict: report.Incomplete},
		{hosts: []string{"n0002", "n0003", "n0004"}, verdict: report.Pass, good: "n[0002-0004]"},
		{hosts: []string{"n0002", "n0003", "n0004"}, focus: []string{"n0004"}, verdict: report.Incomplete},
		{hosts: []string{"n0002", "n0003", "n0004"}, focus: []string{"n0003"}, verdict: report.Pass, good: "n0003"},
	} {
		acceptance := heldTo(t, earlier)
		acceptance.Hosts = c.hosts
		acceptance.Focus = c.focus
		r := reportOf(measureFor(t, &fabric{Hosts: 8, Seed: 2}, planner{Quick: true}, acceptance))
		expect(t, r, c.verdict)
		expectGood(t, r, c.good)
		if !mentions(r.Untested, "the baseline has no figures") {
			t.Error(c, r.Untested)
		}
	}
}
