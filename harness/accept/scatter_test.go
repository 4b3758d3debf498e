package accept_test

import (
	"slices"
	"testing"

	"commbench/results"
	"commbench/results/report"
)

const unseenInScatter = "whether a host is slow by 10% or less"

func TestAHealthyClusterWhoseStreamsScatterPassesAndSaysWhatItCouldNotSee(t *testing.T) {
	// The trials must come to an end by themselves, well before their bound of 96 rounds.
	const mostRounds = 64
	for seed := range seeds(10) {
		run := measure(t, &fabric{Hosts: 64, Seed: seed, Scatter: 0.04, Starved: seed%2 == 0}, planner{Quick: true})
		r := reportOf(run)
		expectNamed(t, r, report.Pass)
		if !mentions(r.Untested, unseenInScatter) {
			t.Error(seed, r.Untested)
		}
		isNoTrial := func(round *results.Measurement) bool { return round.Purpose != results.PurposeTrial }
		if trials := len(slices.DeleteFunc(run.Last().Rounds, isNoTrial)); trials > mostRounds {
			t.Errorf("seed %d took %d rounds of trials", seed, trials)
		}
	}
}

func TestSteadyStreamsAreNotSaidToScatter(t *testing.T) {
	r := judge(t, &fabric{Hosts: 8, Seed: 1, Sends: factors{0: 0.93, 3: 0.93}}, planner{})
	if mentions(r.Untested, unseenInScatter) {
		t.Error(r.Untested)
	}
}

func TestScatterLetsNoHostPassThatIsWellPastFailing(t *testing.T) {
	for _, share := range []float64{0.85, 0.75, 0.4} {
		for seed := range seeds(10) {
			f := &fabric{Hosts: 16, Seed: seed, Scatter: 0.04, Starved: seed%2 == 0, Sends: factors{2: share}}
			r := judge(t, f, planner{Quick: true})
			if r.Verdict == report.Pass {
				t.Errorf("a host at %v passed with seed %d: %v", share, seed, r.Untested)
			}
			if names := named(r); names != nil && !slices.Equal(names, []string{"fail slow-host:n0002"}) {
				t.Error(share, seed, names)
			}
		}
	}
}

// Each stream is steady in itself here, as when other jobs come and go on the fabric.
func TestWideScatterFailsNoHealthyHostOrLink(t *testing.T) {
	for seed := range seeds(10) {
		r := judge(t, &fabric{Hosts: 64, Seed: seed, Scatter: 0.15}, planner{Quick: true})
		if r.Verdict == report.Fail || named(r) != nil {
			t.Errorf("seed %d: %.1000v", seed, r.Findings)
		}
	}
}
