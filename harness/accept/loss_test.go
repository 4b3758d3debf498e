package accept_test

import (
	"math"
	"slices"
	"testing"

	"commbench/results/report"
)

func TestWithoutResendCountersLossIsUntested(t *testing.T) {
	r := judge(t, &fabric{Hosts: 6, Seed: 1, NoResendCounters: true}, planner{})
	expect(t, r, report.Incomplete)
	if !mentions(r.Untested, "packet loss on n[0000-0005]") || mentions(r.Headline, "could have missed") {
		t.Error(r.Untested, r.Headline)
	}
	if *r.GoodHosts != "" || !mentions(r.Headline, "0 passed, 0 failed and 6 are in doubt") {
		t.Error(*r.GoodHosts, r.Headline)
	}
}

func TestLossThatNoCounterShows(t *testing.T) {
	for seed := range seeds(30) {
		for _, loss := range []float64{0.001, 0.2} {
			f := &fabric{Hosts: 3 + int(seed), Seed: seed, NoResendCounters: true, Loss: factors{1: loss}}
			f.Pauses = 1e-4 * float64(seed%2)
			expect(t, judge(t, f, planner{}), report.Fail, "packet-loss:n0001")
		}
	}
}

func TestStallsOfEveryHostBlameNone(t *testing.T) {
	for seed := range seeds(400) {
		f := &fabric{Hosts: 3 + int(seed%13), Seed: seed, Pauses: math.Pow(10, -2-float64(seed%8)/2)}
		expect(t, judge(t, f, planner{Quick: seed%3 == 0}), report.Pass)
	}
}

func TestAHostThatLosesHeavilyIsLeftOutAtOnce(t *testing.T) {
	run := measure(t, &fabric{Hosts: 40, Seed: 1, Loss: factors{7: 0.05}}, planner{})
	r := reportOf(run)
	expect(t, r, report.Fail, "packet-loss:n0007")
	if slices.Contains(run.Last().Hosts(), "n0007") || !mentions(r.Headline, "39 passed") {
		t.Error(run.Last().Hosts(), r.Headline)
	}
}

// The slow host interrupts the second launch, in which the lossy one has no part.
func TestAHostThatWasLeftOutEndsNoLaterLaunch(t *testing.T) {
	f := &fabric{Hosts: 6, Seed: 1, Loss: factors{2: 0.03}, Sends: factors{1: 0.01}}
	run := measure(t, f, planner{Quick: true, PPN: 1})
	expect(t, reportOf(run), report.Fail, "packet-loss:n0002", "slow-host:n0001")
	if len(run.Launches) != 2 {
		t.Errorf("got %d launches, want 2", len(run.Launches))
	}
}
