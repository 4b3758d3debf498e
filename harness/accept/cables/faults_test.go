package cables_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"commbench/harness/fabric/fabrictest"
	"commbench/harness/fabric/simulated"
	"commbench/kernels/catalog"
	"commbench/results"
	"commbench/results/report"
)

func smallTrees(t *testing.T) map[string]*fabrictest.Tree {
	return map[string]*fabrictest.Tree{
		"the lab's":      fabrictest.TwoTiers(t, 3, 2, 2),
		"one spine":      fabrictest.TwoTiers(t, 4, 1, 2),
		"oversubscribed": fabrictest.TwoTiers(t, 4, 2, 5),
		"three tiers":    fabrictest.ThreeTiers(t, 3, 2),
	}
}

func TestEveryCableOfASmallTreeIsNamedAlone(t *testing.T) {
	for name, tree := range smallTrees(t) {
		t.Run(name, func(t *testing.T) {
			newCluster(tree, 0).expect(t, report.Pass)
			for cable := range tree.Wiring.Cables {
				slow, lossy := newCluster(tree, uint64(cable)), newCluster(tree, uint64(cable))
				slow.planner.Quick = false
				lossy.planner.Quick = false
				slow.expect(t, report.Fail, slow.slow(cable, 0.5))
				lossy.expect(t, report.Fail, lossy.lose(cable, 0.001))
			}
		})
	}
}

func TestEveryHostOfASmallTreeIsNamedAsAHost(t *testing.T) {
	for name, tree := range smallTrees(t) {
		t.Run(name, func(t *testing.T) {
			for host := range tree.Hosts {
				slow, lossy := newCluster(tree, uint64(host)), newCluster(tree, uint64(host))
				slow.planner.Quick = false
				slow.Receives = map[int]float64{host: 0.5}
				slow.expect(t, report.Fail, "slow-host:"+simulated.Name(host))
				lossy.planner.Quick = false
				lossy.Loss = map[int]float64{host: 0.002}
				lossy.expect(t, report.Fail, "packet-loss:"+simulated.Name(host))
			}
		})
	}
}

func TestOneBadDirectionIsEnough(t *testing.T) {
	tree := fabrictest.TwoTiers(t, 4, 2, 2)
	for hop := range 2 * len(tree.Wiring.Cables) {
		slow, lossy := newCluster(tree, uint64(hop)), newCluster(tree, uint64(hop))
		slow.CableSpeed[hop] = 0.5
		expectPhrase(t, slow.expect(t, report.Fail, "slow-link:"+slow.name(hop/2)), "only the direction from")
		lossy.CableLoss[hop] = 0.002
		lossy.expect(t, report.Fail, "packet-loss:"+lossy.name(hop/2))
	}
}

func TestCablesThatNoPathTellsApartAreNamedTogether(t *testing.T) {
	c := newCluster(fabrictest.TwoTiers(t, 2, 2, 4), 1)
	c.slow(c.cableAt("leaf0 port up1"), 0.5)
	r := c.expect(t, report.Fail, "slow-link:leaf0 port up1 - spine1 port down0,leaf1 port up1 - spine1 port down1")
	expectPhrase(t, r, "at least one of these cables")
}

func TestAHostAloneOnItsLeafMayBeTheCableToIt(t *testing.T) {
	c := newCluster(fabrictest.TwoTiers(t, 4, 2, 2), 1)
	c.planner.Hosts = slices.Delete(c.Names(), 0, 1)
	c.Receives = map[int]float64{1: 0.5}
	r := c.expect(t, report.Fail, "slow-link:leaf0 port up1 - spine1 port down0?n0001")
	expectPhrase(t, r, "the own link of n0001")
}

func TestAFewHostsPassWithoutTheCablesThatTheyDoNotUse(t *testing.T) {
	c := newCluster(fabrictest.TwoTiers(t, 4, 2, 2), 1)
	c.planner.Hosts = c.Names()[:4]
	c.slow(c.cableAt("leaf3 port up0"), 0.5)
	expectPhrase(t, c.expect(t, report.Pass), "4 of the 8 cables")
}

func TestAHostThatTheRoutesLackLeavesTheVerdictIncomplete(t *testing.T) {
	c := newCluster(fabrictest.TwoTiers(t, 3, 2, 2), 1)
	c.Hosts++
	c.Path = nil
	c.HostsPerSwitch = 0
	expectPhrase(t, c.expect(t, report.Incomplete), "the cables that lead to n0006")
}

func TestNoCableIsNamedOrPassedWithoutTheTime(t *testing.T) {
	tree := fabrictest.TwoTiers(t, 4, 2, 2)
	outcomes := map[string]bool{}
	for steps := 10; steps < 120; steps += 3 {
		c := newCluster(tree, 1)
		c.planner.Limit = time.Duration(steps) * simulated.StepTime
		c.slow(0, 0.5)
		r := reportOf(c.measure(t))
		expectNoOtherCable(t, r, c.name(0))
		cables := r.Checks[slices.IndexFunc(r.Checks, func(check report.Check) bool { return check.Name == "cables" })]
		outcomes[string(cables.Verdict)] = true
	}
	if got := fmt.Sprint(outcomes); got != "map[fail:true incomplete:true]" {
		t.Errorf("the check of the cables had the outcomes %s", got)
	}
}

// expectNoOtherCable checks that each finding which names cables has the bad one among them, and that no host is bad.
func expectNoOtherCable(t *testing.T, r *report.Report, bad string) {
	t.Helper()
	for _, f := range r.Findings {
		if f.Cables != nil && !slices.Contains(f.Cables, bad) {
			t.Errorf("the bad cable is %s: %v", bad, f)
		}
	}
	if *r.BadHosts != "" {
		t.Errorf("got %s, with the bad hosts %q: %.1500s", r.Verdict, *r.BadHosts, fmt.Sprint(r.Findings))
	}
}

// reroute has the traffic of the tree of TwoTiers take the spines that a function chooses, whatever the routes say.
func (c *cluster) reroute(spines int, spineOf func(src, dst int) int) {
	c.Path = func(src, dst int) []int {
		from, to := src/c.HostsPerSwitch, dst/c.HostsPerSwitch
		if from == to {
			return nil
		}
		spine := spineOf(src, dst)
		return []int{2 * (from*spines + spine), 2*(to*spines+spine) + 1}
	}
}

func TestWrongRoutesBlameNoHealthyCable(t *testing.T) {
	const leaves, spines = 8, 4
	tree := fabrictest.TwoTiers(t, leaves, spines, spines)
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		byHash := random.Perm(tree.Hosts * tree.Hosts)
		cable := random.IntN(leaves * spines)
		// The host that the cable leads to has the cable's own number. Its neighbour's route is through the next spine.
		neighbour := cable/spines*spines + (cable+1)%spines
		swapped := map[int]int{cable: neighbour - cable, neighbour: cable - neighbour}
		for name, spineOf := range map[string]func(src, dst int) int{
			"adaptive":    func(int, int) int { return random.IntN(spines) },
			"hashed":      func(src, dst int) int { return byHash[src*tree.Hosts+dst] % spines },
			"rerouted":    func(_, dst int) int { return (dst + dst/spines) % spines },
			"two entries": func(_, dst int) int { return (dst + swapped[dst]) % spines },
		} {
			t.Run(fmt.Sprint(name, seed), func(t *testing.T) {
				slow, lossy := newCluster(tree, seed), newCluster(tree, seed)
				slow.reroute(spines, spineOf)
				slow.slow(cable, 0.5)
				expectNoOtherCable(t, reportOf(slow.measure(t)), slow.name(cable))
				lossy.reroute(spines, spineOf)
				lossy.lose(cable, 0.002)
				expectNoOtherCable(t, reportOf(lossy.measure(t)), lossy.name(cable))
			})
		}
	}
}

func TestAHealthyTreeWithOtherRoutesIsIncomplete(t *testing.T) {
	c := newCluster(fabrictest.TwoTiers(t, 16, 8, 8), 1)
	c.reroute(8, func(src, dst int) int { return (src*src/3 + dst*dst/5) % 8 })
	expectPhrase(t, c.expect(t, report.Incomplete, "congestion:"), "leave out --routes")
}

// cut lets no pair make contact whose messages or answers cross a cable.
func (c *cluster) cut(cable int) {
	isOfCable := func(hop int) bool { return hop/2 == cable }
	for a := range c.Hosts {
		for b := range a {
			if slices.ContainsFunc(slices.Concat(c.Path(a, b), c.Path(b, a)), isOfCable) {
				c.Cuts = append(c.Cuts, [2]int{a, b})
			}
		}
	}
}

func TestADeadCableIsNamedFromFirstContact(t *testing.T) {
	for _, tree := range smallTrees(t) {
		for cable := range tree.Wiring.Cables {
			c := newCluster(tree, 1)
			c.cut(cable)
			c.expect(t, report.Fail, "unreachable:"+c.name(cable))
		}
	}
}

func TestAFewCutPairsAreNoDeadCable(t *testing.T) {
	c := newCluster(fabrictest.TwoTiers(t, 4, 1, 4), 1)
	c.Cuts = [][2]int{{0, 4}, {1, 8}, {2, 12}}
	c.expect(t, report.Fail, "unreachable:?n[0000,0004]", "unreachable:?n[0001,0008]", "unreachable:?n[0002,0012]")

	c = newCluster(fabrictest.TwoTiers(t, 3, 1, 2), 1)
	c.Cuts = [][2]int{{0, 1}, {0, 2}, {0, 3}, {0, 4}, {0, 5}}
	c.expect(t, report.Fail, "unreachable:n0000")
}

// Here n0000 is beyond the bad cable, and its only neighbour is slow.
func TestAHostIsNotBlamedForItsCableAndItsNeighbour(t *testing.T) {
	c := newCluster(fabrictest.TwoTiers(t, 3, 2, 2), 1)
	c.Sends = map[int]float64{1: 0.5}
	c.Receives = c.Sends
	c.slow(c.cableAt("leaf0 port up0"), 0.5)
	r := reportOf(c.measure(t))
	expectPhrase(t, r, "the cable leaf0 port up0 - spine0 port down0 carries")
	if strings.Contains(*r.BadHosts, "0000") || strings.Contains(*r.GoodHosts, "0001") {
		t.Errorf("the bad hosts are %q, and the good ones %q", *r.BadHosts, *r.GoodHosts)
	}
}

func TestAHostAtTheThresholdIsNotTakenForItsCable(t *testing.T) {
	tree := fabrictest.TwoTiers(t, 3, 3, 3)
	for seed := range uint64(40) {
		c := newCluster(tree, seed)
		c.Receives = map[int]float64{4: 0.88}
		for _, f := range reportOf(c.measure(t)).Findings {
			if f.Cables != nil && !slices.Contains(f.Suspects, "n0004") {
				t.Errorf("seed %d: %v", seed, f)
			}
		}
	}
}

// Round trips that are slow leave no time to clear every cable, and the bad one must be named alone all the same.
func TestALossyCableIsNamedAloneFromFewRoundTrips(t *testing.T) {
	tree := fabrictest.TwoTiers(t, 3, 3, 3)
	for cable := range tree.Wiring.Cables {
		c := newCluster(tree, uint64(cable))
		c.mostTrips = 800
		c.expect(t, report.Fail, c.lose(cable, 0.001))
	}
}

// A host resends packets of its other traffic too, and a busy kernel stalls a round trip now and then.
func TestStrayResendsInLongRoundsBlameNoCable(t *testing.T) {
	tree := fabrictest.TwoTiers(t, 4, 2, 4)
	c := newCluster(tree, 1)
	run := c.measure(t)
	for _, round := range run.Last().Rounds {
		if !round.Purpose.IsForCables() || !catalog.IsRoundTrip(round.Kernel) {
			continue
		}
		round.Hosts = map[int]results.Counters{0: {results.Retransmitted: 4}}
		round.Stalled = map[int]results.Stalled{}
		for team := range round.Src {
			round.Samples[team] = 50000
			round.MaxUs[team] = 5000
			round.Stalled[team] = results.Stalled{Count: 4}
		}
	}
	r := reportOf(run)
	expectPhrase(t, r, "none was slow or lossy")
	expectGood(t, r, c.Names())
}
