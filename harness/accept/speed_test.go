package accept_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"commbench/harness/accept"
	"commbench/harness/fabric/simulated"
	"commbench/results"
	"commbench/results/report"
)

func TestHealthyClustersPass(t *testing.T) {
	for seed := range seeds(60) {
		f := &fabric{Hosts: 2 + int(seed), HostsPerSwitch: 2 + 2*int(seed%7), Seed: seed}
		expect(t, judge(t, f, planner{Quick: seed%2 == 0}), report.Pass)
	}
}

func TestNearlyHalfTheHostsBad(t *testing.T) {
	for seed := range seeds(40) {
		hosts := 5 + int(seed)
		slow := factors{}
		var want []string
		for _, host := range rand.New(rand.NewPCG(seed, 1)).Perm(hosts)[:(hosts-1)/2] {
			slow[host] = 0.7
			want = append(want, "slow-host:"+simulated.Name(host))
		}
		f := &fabric{Hosts: hosts, Seed: seed, Sends: slow, Receives: slow}
		expect(t, judge(t, f, planner{Quick: seed%2 == 0}), report.Fail, want...)
	}
}

func TestTimeLimitCoversEveryHost(t *testing.T) {
	const limit = 20 * time.Second
	f := &fabric{Hosts: 301, HostsPerSwitch: 20, Seed: 1, Sends: factors{300: 0.5}}
	r := judge(t, f, planner{Limit: limit})
	expect(t, r, report.Fail, "slow-host:n0300")
	if f.Elapsed() > limit || !mentions(r.Headline, "301 of 301 hosts") || r.Untested == nil {
		t.Errorf("after %s: %v, %v", f.Elapsed(), r.Headline, r.Untested)
	}
}

func TestWithNoTimeToRetestASuspectIsNamedAndNotBlamed(t *testing.T) {
	r := judge(t, &fabric{Hosts: 4, Seed: 1, Receives: factors{2: 0.4}}, planner{Limit: 1500 * time.Millisecond})
	expect(t, r, report.Incomplete)
	expectOnlySuspect(t, r, "n0002")
	// Nor was there time to check the others' data.
	expectGood(t, r, "")
}

func TestWithHardlyAnyTimeNothingIsFound(t *testing.T) {
	r := judge(t, &fabric{Hosts: 8, Seed: 1}, planner{Limit: 200 * time.Millisecond})
	if len(r.Findings) != 0 || r.Verdict != report.Incomplete {
		t.Error(r.Findings, r.Verdict)
	}
}

// The launch around a cut can raise the reference, and so cast doubt on links that only an earlier launch had.
func TestSuspectsOfAnEarlierLaunchAreRetested(t *testing.T) {
	f := &fabric{Hosts: 6, Seed: 1, Cuts: [][2]int{{1, 3}}}
	inFirstLaunch := map[[2]int]float64{{0, 4}: 1, {2, 4}: 1, {4, 5}: 2.6}
	f.Latency = func(src, dst int) float64 {
		if f.Launched() > 1 {
			return 1
		}
		if factor, found := inFirstLaunch[[2]int{min(src, dst), max(src, dst)}]; found {
			return factor
		}
		return 1.6
	}
	r := judge(t, f, planner{})
	expect(t, r, report.Fail, "unreachable:?n[0001,0003]")
	expectGood(t, r, "n[0000,0002,0004-0005]")
}

func TestALinkAloneIsNotComparedWithTheBurstsOfACrowd(t *testing.T) {
	for seed := range seeds(20) {
		healthy := &fabric{Hosts: 64, Seed: seed, Burst: 0.16}
		expect(t, judge(t, healthy, planner{Quick: true}), report.Pass)
		faulty := &fabric{Hosts: 64, Seed: seed, Burst: 0.16, Sends: factors{9: 0.7}}
		expect(t, judge(t, faulty, planner{Quick: true}), report.Fail, "slow-host:n0009")
	}
}

// So few links look slow here that no retest happens to be of a link that had a burst.
func TestTheReferenceIsMeasuredAloneBeforeALinkIsBlamed(t *testing.T) {
	for seed := range seeds(200) {
		f := &fabric{Hosts: 3 + int(seed%10), Seed: seed, Burst: 0.15}
		expect(t, judge(t, f, planner{Quick: seed%3 == 0}), report.Pass)
	}
}

// Every latency rises during the run, so the host that was measured last looks slow, and stays so in its retests.
func TestASlowPeriodBlamesNoHost(t *testing.T) {
	f := &fabric{Hosts: 3, Seed: 1}
	f.Latency = func(_, _ int) float64 {
		if f.Elapsed() > 500*time.Millisecond {
			return 2.5
		}
		return 1
	}
	expect(t, judge(t, f, planner{}), report.Pass)
}

func TestAHostWithAHighLatencyIsNamed(t *testing.T) {
	f := &fabric{Hosts: 6, Seed: 1}
	f.Latency = func(src, dst int) float64 {
		if src == 2 || dst == 2 {
			return 2.5
		}
		return 1
	}
	expect(t, judge(t, f, planner{}), report.Fail, "slow-host:n0002")
}

func TestABaselineFailsAClusterThatHasBecomeSlower(t *testing.T) {
	earlier := &fabric{Hosts: 4}
	_, limits, err := accept.Baseline(measure(t, earlier, planner{}))
	if err != nil {
		t.Fatal(err)
	}
	bandwidthShare := limits.TypicalMBPerS / earlier.LinkMBPerS()
	latencyFactor := limits.TypicalLatencyUs / simulated.NearUs
	if math.Abs(bandwidthShare-0.9) > 0.03 || math.Abs(latencyFactor-1.5) > 0.05 {
		t.Errorf("the limits are %+v", limits)
	}
	later := measure(t, &fabric{Hosts: 4, Mbit: 80000}, planner{})
	expect(t, reportOf(later), report.Pass)
	later.Header.Acceptance.Limits = limits
	expect(t, reportOf(later), report.Fail, "below-expected:?n[0000-0003]")

	if _, _, err := accept.Baseline(&results.Run{}); err == nil {
		t.Error("an empty run served as a baseline")
	}
}
