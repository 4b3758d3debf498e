package accept_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"commbench/harness/accept/whole"
	"commbench/results"
	"commbench/results/report"
)

// generous are limits that the simulated fabric meets.
var generous = results.Limits{
	MinMBPerS: 9000, MaxLatencyUs: 4, MaxLoadStallsShare: new(0.0),
	MinBisectionMBPerS: 30000, MinMessagesPerS: 1e6, MaxAllreduceUs: 200, MaxCongestedLatencyUs: 200,
}

func verdictsOf(r *report.Report) (rows []string) {
	for _, limit := range r.Limits {
		rows = append(rows, fmt.Sprint(limit.Key, " ", limit.Verdict))
	}
	return rows
}

func expectRow(t *testing.T, r *report.Report, row string) {
	t.Helper()
	if !slices.Contains(verdictsOf(r), row) {
		t.Errorf("got %v, want %s", verdictsOf(r), row)
	}
}

func TestEveryLimitHasARowOnAPass(t *testing.T) {
	for _, quick := range []bool{false, true} {
		r := reportOf(measureFor(t, &fabric{Hosts: 8}, planner{Quick: quick}, results.Acceptance{Limits: generous}))
		expect(t, r, report.Pass)
		want := []string{
			"min_bandwidth pass", "max_latency pass", "max_load_stalls pass", "min_bisection_bandwidth pass",
			"min_message_rate pass", "max_allreduce_latency pass", "max_congested_latency pass",
		}
		if !slices.Equal(verdictsOf(r), want) {
			t.Error(verdictsOf(r))
		}
		if links := *r.Limits[3].Measured / (&fabric{}).LinkMBPerS(); math.Abs(links-4) > 0.15 {
			t.Errorf("the bisection is that of %g links", links)
		}
	}
}

func TestAMissedLimitFailsOnceItIsRetested(t *testing.T) {
	for key, limits := range map[string]results.Limits{
		"min_bandwidth":           {MinMBPerS: 20000},
		"max_latency":             {MaxLatencyUs: 1},
		"min_bisection_bandwidth": {MinBisectionMBPerS: 50000},
		"min_message_rate":        {MinMessagesPerS: 1e12},
		"max_allreduce_latency":   {MaxAllreduceUs: 10},
		"max_congested_latency":   {MaxCongestedLatencyUs: 10},
	} {
		r := reportOf(measureFor(t, &fabric{Hosts: 8}, planner{Quick: true}, results.Acceptance{Limits: limits}))
		expect(t, r, report.Fail, "below-expected:?n[0000-0007]")
		expectRow(t, r, key+" fail")
	}
}

func TestALimitThatCannotBeJudgedIsNoPass(t *testing.T) {
	quick := measure(t, &fabric{Hosts: 8}, planner{Quick: true})
	quick.Header.Acceptance.Limits = generous
	r := reportOf(quick)
	expect(t, r, report.Incomplete)
	expectRow(t, r, "min_bisection_bandwidth incomplete")

	r = reportOf(measureFor(t, &fabric{Hosts: 3}, planner{}, results.Acceptance{Limits: generous}))
	expectRow(t, r, "max_congested_latency incomplete")

	r = reportOf(measureFor(t, &fabric{Hosts: 8, Dead: []int{1, 2}}, planner{}, results.Acceptance{Limits: generous}))
	expect(t, r, report.Fail, "unreachable:n0001", "unreachable:n0002")
	expectRow(t, r, "min_bandwidth incomplete")
	expectRow(t, r, "min_bisection_bandwidth incomplete")
}

func TestTheBisectionDoesNotDependOnTheOrderOfTheHosts(t *testing.T) {
	p := inOrder(32, 8)
	bisectionIn := func(topology []results.Group, order func([]string)) float64 {
		f := withUplinks(p, 2, 1, 1)
		acceptance := results.Acceptance{Hosts: f.Names(), Switches: topology}
		order(acceptance.Hosts)
		return whole.Read(measureFor(t, f, planner{}, acceptance)).Bisection.Value / f.LinkMBPerS()
	}
	interleave := func(hosts []string) {
		for i := 1; i < len(hosts)/2; i += 2 {
			hosts[i], hosts[len(hosts)-i] = hosts[len(hosts)-i], hosts[i]
		}
	}
	for _, topology := range [][]results.Group{nil, p.leaves()} {
		listed, mixed := bisectionIn(topology, func([]string) {}), bisectionIn(topology, interleave)
		if math.Abs(listed/mixed-1) > 0.02 {
			t.Errorf("it is %g links in one order, and %g in another", listed, mixed)
		}
		// Two leaves send to the other two, through uplinks of two links each.
		if topology != nil && math.Abs(listed-4) > 0.15 {
			t.Errorf("the worst cut carries %g links", listed)
		}
	}
}
