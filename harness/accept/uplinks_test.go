package accept_test

import (
	"fmt"
	"testing"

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
			for seed := range uint64(*treeTrials / 2) {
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
		expect(t, judge(t, f, planner{Quick: quick}), report.Fail, "slow-link:?"+notation.Compress(p.leaves()[leaf].Hosts))
	})
}
