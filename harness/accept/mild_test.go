package accept_test

import (
	"fmt"
	"slices"
	"testing"

	"commbench/harness/notation"
	"commbench/results"
	"commbench/results/report"
)

// named lists each finding that names a host, as SEVERITY KIND:HOSTS.
func named(r *report.Report) (all []string) {
	for _, f := range r.Findings {
		if len(f.Hosts) > 0 {
			all = append(all, fmt.Sprintf("%s %s:%s", f.Severity, f.Kind, notation.Compress(f.Hosts)))
		}
	}
	slices.Sort(all)
	return all
}

func expectNamed(t *testing.T, r *report.Report, verdict report.Verdict, want ...string) {
	t.Helper()
	slices.Sort(want)
	if r.Verdict != verdict || !slices.Equal(named(r), want) {
		t.Errorf("got %s %v, want %s %v\n%.1500v\n%v", r.Verdict, named(r), verdict, want, r.Findings, r.Untested)
	}
}

func TestAHostIsNamedFromFivePercentAndFailsFromTen(t *testing.T) {
	for _, c := range []struct {
		share   float64
		verdict report.Verdict
		want    []string
	}{
		{0.99, report.Pass, nil},
		{0.94, report.Pass, []string{"warn slow-host:n0002"}},
		{0.89, report.Fail, []string{"fail slow-host:n0002"}},
		{0.85, report.Fail, []string{"fail slow-host:n0002"}},
	} {
		for _, hosts := range []int{3, 8, 100} {
			for seed := range seeds(10) {
				f := &fabric{Hosts: hosts, Seed: seed, Sends: factors{2: c.share}}
				if seed%3 == 0 {
					f.Sends, f.Receives = nil, f.Sends
				}
				expectNamed(t, judge(t, f, planner{Quick: seed%2 == 0}), c.verdict, c.want...)
			}
		}
	}
}

func TestManyMildlySlowHostsAreEachNamed(t *testing.T) {
	f := &fabric{Hosts: 8, Seed: 1, Sends: factors{0: 0.93, 3: 0.93, 4: 0.93, 7: 0.93}}
	expectNamed(t, judge(t, f, planner{}), report.Pass,
		"warn slow-host:n0000", "warn slow-host:n0003", "warn slow-host:n0004", "warn slow-host:n0007")
}

func TestAMildlySlowLinkNamesNoHost(t *testing.T) {
	f := &fabric{Hosts: 6, Seed: 1, Links: map[[2]int]float64{{1, 2}: 0.92, {2, 1}: 0.92}}
	expectNamed(t, judge(t, f, planner{}), report.Pass)
}

func TestAHostThatMayFailAndHadNoTrialIsInDoubt(t *testing.T) {
	run := measure(t, &fabric{Hosts: 6, Seed: 1, Sends: factors{2: 0.895}}, planner{})
	isTrial := func(round *results.Measurement) bool { return round.Purpose == results.PurposeTrial }
	run.Last().Rounds = slices.DeleteFunc(run.Last().Rounds, isTrial)
	r := reportOf(run)
	expectNamed(t, r, report.Incomplete)
	expectGood(t, r, "n[0000-0001,0003-0005]")
}

func TestANoisyHostIsNamed(t *testing.T) {
	for noise, want := range map[float64][]string{
		0.005: nil,
		0.05:  {"warn disturbance:n0004"},
		0.5:   {"warn disturbance:n0004"},
	} {
		f := &fabric{Hosts: 9, Seed: 1, Noise: factors{4: noise}}
		expectNamed(t, judge(t, f, planner{}), report.Pass, want...)
	}
}

func TestALossOfOneInTenThousandIsNamed(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes a while")
	}
	right := 0
	for seed := range uint64(40) {
		r := judge(t, &fabric{Hosts: 8, Seed: seed, Loss: factors{5: 0.0001}}, planner{})
		if slices.Equal(named(r), []string{"fail packet-loss:n0005"}) {
			right++
		} else if named(r) != nil {
			t.Error(seed, named(r))
		}
	}
	if right < 38 {
		t.Errorf("it was named in %d of 40", right)
	}
}

// A host resends packets of its other traffic too, such as those to a host that has died.
func TestAStrayResendInEachLongRetestBlamesNobody(t *testing.T) {
	run := measure(t, &fabric{Hosts: 4, Seed: 1, Loss: factors{1: 0.0001}}, planner{})
	expect(t, reportOf(run), report.Fail, "packet-loss:n0001")
	for _, round := range run.Last().Rounds {
		if round.Purpose != results.PurposeLossRetest {
			continue
		}
		for host := range round.Hosts {
			round.Hosts[host] = results.Counters{results.Retransmitted: 5}
		}
		for team := range round.MaxUs {
			round.MaxUs[team] = 5000
		}
	}
	// The run took the host for a culprit, and so did not check its data.
	expectNamed(t, reportOf(run), report.Incomplete)
}

// The host seems 6% slow in the survey. Its trials are then made too unsteady to confirm anything.
func TestAHostThatItsTrialsLeaveUndecidedIsMentioned(t *testing.T) {
	for slowdown, verdict := range map[float32]report.Verdict{1: report.Pass, 1.1: report.Incomplete} {
		run := measure(t, &fabric{Hosts: 6, Seed: 1, Sends: factors{2: 0.94}}, planner{})
		launch := run.Last()
		isOfTrials := func(round *results.Measurement) bool {
			return round.Delayed == nil &&
				(round.Purpose == results.PurposeTrial || round.Purpose == results.PurposeControl)
		}
		made := 0
		for _, round := range slices.Clone(launch.Rounds) {
			if !isOfTrials(round) {
				continue
			}
			// Twice as many trials are all that a suspect gets.
			launch.Rounds = append(launch.Rounds, round)
			if round.Purpose == results.PurposeTrial {
				round.MedianUs[0] *= slowdown * []float32{1, 1, 1.4}[made%3]
				made++
			}
		}
		r := reportOf(run)
		expectNamed(t, r, verdict)
		if !mentions(r.Untested, "the bandwidth of n0002, which seemed low") {
			t.Error(slowdown, r.Untested)
		}
	}
}
