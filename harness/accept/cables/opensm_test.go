package cables_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"commbench/harness/fabric/fabrictest"
	"commbench/harness/fabric/simulated"
	"commbench/results/report"
)

// large has 512 hosts and as many cables, and does not block.
var large = fabrictest.Shape{Leaves: 32, Spines: 8, HostsPerLeaf: 16}

// eachLarge runs a test on the large tree as two of OpenSM's engines route it, each time with a random cable.
func eachLarge(t *testing.T, test func(t *testing.T, c *cluster, cable int)) {
	for seed, engine := range []string{"ftree", "minhop"} {
		shape := large
		shape.Engine = engine
		t.Run(engine, func(t *testing.T) {
			c := newCluster(fabrictest.FatTree(t, shape), uint64(seed))
			random := rand.New(rand.NewPCG(c.Seed, uint64(len(t.Name()))))
			test(t, c, random.IntN(len(c.wiring.Cables)))
		})
	}
}

func TestAHealthyTreePassesWithEveryCableCrossed(t *testing.T) {
	eachLarge(t, func(t *testing.T, c *cluster, _ int) {
		r := c.expect(t, report.Pass)
		expectPhrase(t, r, "crossed 512 of the 512 cables")
		expectGood(t, r, c.Names())
	})
}

func TestASlowCableIsNamedAlone(t *testing.T) {
	for _, factor := range []float64{0.8, 0.5, 0.01} {
		t.Run(fmt.Sprint(factor), func(t *testing.T) {
			eachLarge(t, func(t *testing.T, c *cluster, cable int) {
				expectGood(t, c.expect(t, report.Fail, c.slow(cable, factor)), c.Names())
			})
		})
	}
}

func TestALossyCableIsNamedAlone(t *testing.T) {
	for _, share := range []float64{0.001, 0.05} {
		t.Run(fmt.Sprint(share), func(t *testing.T) {
			eachLarge(t, func(t *testing.T, c *cluster, cable int) {
				expectGood(t, c.expect(t, report.Fail, c.lose(cable, share)), c.Names())
			})
		})
	}
}

func TestAllPairsAreMeasuredAroundABadCable(t *testing.T) {
	c := newCluster(fabrictest.FatTree(t, large), 1)
	c.planner.Quick = false
	expectGood(t, c.expect(t, report.Fail, c.slow(100, 0.5)), c.Names())
}

func TestTwoBadCablesAreBothNamed(t *testing.T) {
	for _, ports := range [][2]string{
		{"leaf3 port 17", "leaf20 port 30"}, {"leaf3 port 17", "leaf3 port 18"}, {"leaf3 port 17", "leaf4 port 17"},
	} {
		eachLarge(t, func(t *testing.T, c *cluster, _ int) {
			c.expect(t, report.Fail, c.slow(c.cableAt(ports[0]), 0.5), c.slow(c.cableAt(ports[1]), 0.25))
		})
		eachLarge(t, func(t *testing.T, c *cluster, _ int) {
			c.expect(t, report.Fail, c.slow(c.cableAt(ports[0]), 0.5), c.lose(c.cableAt(ports[1]), 0.001))
		})
	}
}

// The hosts are on the leaves of the bad cables, and n0032 and n0304 are those that the first cables lead to.
func TestBadHostsAreNamedBesideBadCables(t *testing.T) {
	eachLarge(t, func(t *testing.T, c *cluster, _ int) {
		c.Receives = map[int]float64{32: 0.5}
		c.Sends = map[int]float64{33: 0.7}
		c.Loss = map[int]float64{304: 0.002}
		c.expect(t, report.Fail, "slow-host:n0032", "slow-host:n0033", "packet-loss:n0304",
			c.slow(c.cableAt("leaf3 port 17"), 0.5), c.lose(c.cableAt("leaf20 port 17"), 0.001))
	})
}

func TestABadHostIsNoCable(t *testing.T) {
	eachLarge(t, func(t *testing.T, c *cluster, host int) {
		c.Receives = map[int]float64{host: 0.5}
		c.expect(t, report.Fail, "slow-host:"+simulated.Name(host))
	})
	eachLarge(t, func(t *testing.T, c *cluster, host int) {
		c.Loss = map[int]float64{host: 0.003}
		c.expect(t, report.Fail, "packet-loss:"+simulated.Name(host))
	})
}

func TestAllTheCablesOfABadSpineAreOneFinding(t *testing.T) {
	c := newCluster(fabrictest.FatTree(t, large), 1)
	for port := range 64 {
		c.slow(c.cableAt(fmt.Sprint("spine3 port ", port+1)), 0.5)
	}
	r := reportOf(c.measure(t))
	failures := slices.DeleteFunc(r.Findings, func(f report.Finding) bool { return f.Severity != report.SeverityFail })
	if len(failures) != 1 || len(failures[0].Cables) != 64 {
		t.Fatalf("got %d failures: %.4000s", len(failures), fmt.Sprint(failures))
	}
	expectPhrase(t, r, "they all end at spine3")
}

func TestANarrowCableIsNamedOnce(t *testing.T) {
	tree := fabrictest.FatTree(t, fabrictest.Shape{Leaves: 3, Spines: 2, HostsPerLeaf: 4, Narrow: "leaf2:6"})
	c := newCluster(tree, 1)
	c.slow(c.cableAt("leaf2 port 6"), 0.25)
	r := c.expect(t, report.Fail, "link-errors:leaf2 port 6 - spine1 port 4")
	expectPhrase(t, r, "runs at 1xSDR, which is 25% of its peers' 4xSDR")
	expectPhrase(t, r, "a path through it carries")
	expectGood(t, r, c.Names())
}
