package accept_test

import (
	"fmt"
	"slices"
	"testing"

	"commbench/harness/fabric/simulated"
	"commbench/harness/notation"
	"commbench/results/report"
)

// withUplinks gives each leaf one uplink, of that many times the speed of a host's link.
func withUplinks(p placement, links, farFactor float64, seed uint64) *fabric {
	path := func(src, dst int) []int {
		from, to := src/p.placesPerLeaf, dst/p.placesPerLeaf
		if from == to {
			return nil
		}
		return []int{2 * from, 2*to + 1}
	}
	f := p.fabric(path, farFactor, seed)
	f.CableSpeed = factors{}
	for cable := range 2 * len(p.leaves()) {
		f.CableSpeed[cable] = links
	}
	return f
}

// forThreeLeaves tries small and large leaves, with uplinks that are faster than a host's link, as fast, and slower.
func forThreeLeaves(t *testing.T, test func(t *testing.T, f *fabric, p placement, quick bool)) {
	t.Helper()
	for perLeaf, uplinks := range map[int][]float64{3: {0.5, 1, 2, 4, 6}, 8: {0.5, 1, 4, 8}, 40: {0.5, 1, 10, 40}} {
		for _, links := range uplinks {
			for seed := range seeds(*trialCount / 2) {
				p := inOrder(3*perLeaf, perLeaf)
				isShuffled := seed%2 == 1
				if isShuffled {
					p = p.shuffled(seed)
				}
				farFactor := []float64{1, 1.6}[seed/2%2]
				quick := seed/4%4 != 1
				title := fmt.Sprintf("hosts=%d,uplink=%g,shuffled=%t,far=%g,quick=%t,seed=%d",
					3*perLeaf, links, isShuffled, farFactor, quick, seed)
				t.Run(title, func(t *testing.T) { test(t, withUplinks(p, links, farFactor, seed), p, quick) })
			}
		}
	}
}

func TestThreeEqualLeavesPass(t *testing.T) {
	forThreeLeaves(t, func(t *testing.T, f *fabric, _ placement, quick bool) {
		expect(t, judge(t, f, planner{Quick: quick}), report.Pass)
	})
}

func TestASlowUplinkIsFoundWithoutATopology(t *testing.T) {
	forThreeLeaves(t, func(t *testing.T, f *fabric, p placement, quick bool) {
		leaf := int(f.Seed % 3)
		f.CableSpeed[2*leaf] /= 4
		f.CableSpeed[2*leaf+1] /= 4
		hosts := notation.Compress(p.leaves()[leaf].Hosts)
		expect(t, judge(t, f, planner{Quick: quick}), report.Fail, "slow-link:?"+hosts)
	})
}

func TestHostsOutOfOrderTakeAboutAsManyRoundsInALargeCluster(t *testing.T) {
	rounds := map[int]int{}
	for _, hosts := range []int{64, 2048} {
		p := inOrder(hosts, 16).shuffled(1)
		f := withUplinks(p, 8, 1, 1)
		slow := slices.Index(p.placeOf, hosts-1)
		f.Sends = factors{slow: 0.7}
		f.CableSpeed[0] /= 4
		f.CableSpeed[1] /= 4
		run := measure(t, f, planner{Quick: true})
		leaf := notation.Compress(p.leaves()[0].Hosts)
		expect(t, reportOf(run), report.Fail, "slow-host:"+simulated.Name(slow), "slow-link:?"+leaf)
		rounds[hosts] = roundsOf(run)
	}
	if rounds[2048] > 2*rounds[64] {
		t.Errorf("the rounds are %v", rounds)
	}
}

// Noise can make the latencies look like switches that are not the real ones.
func TestFalseTiersDoNotHideASlowUplink(t *testing.T) {
	f := withUplinks(inOrder(9, 3), 4, 1, 1)
	f.Latency = func(src, dst int) float64 {
		if src%2 == dst%2 {
			return 1
		}
		return 1.5
	}
	f.CableSpeed[0] /= 4
	f.CableSpeed[1] /= 4
	expect(t, judge(t, f, planner{}), report.Fail, "slow-link:?n[0000-0002]")
}
