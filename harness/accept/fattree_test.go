package accept_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"commbench/harness/fabric/fabrictest"
	"commbench/harness/fabric/simulated"
	"commbench/results"
	"commbench/results/report"
)

// A placement puts the hosts of an acceptance on the leaves of a fabric, which has more places than that, or as many.
type placement struct {
	// placeOf has each host's place. The places fill the leaves in order.
	placeOf       []int
	placesPerLeaf int
}

func inOrder(places, perLeaf int) placement {
	p := placement{placesPerLeaf: perLeaf}
	for place := range places {
		p.placeOf = append(p.placeOf, place)
	}
	return p
}

func (p placement) shuffled(seed uint64) placement {
	p.placeOf = slices.Clone(p.placeOf)
	rand.New(rand.NewPCG(seed, 1)).Shuffle(len(p.placeOf), func(a, b int) {
		p.placeOf[a], p.placeOf[b] = p.placeOf[b], p.placeOf[a]
	})
	return p
}

// thinned keeps that share of the hosts, as a job's allocation does.
func (p placement) thinned(share float64, seed uint64) placement {
	p.placeOf = p.shuffled(seed).placeOf[:int(share*float64(len(p.placeOf)))]
	slices.Sort(p.placeOf)
	return p
}

func (p placement) leafOf(host int) int { return p.placeOf[host] / p.placesPerLeaf }

func (p placement) leaves() []results.Group {
	leaves := make([]results.Group, 1+slices.Max(p.placeOf)/p.placesPerLeaf)
	for host := range p.placeOf {
		leaf := &leaves[p.leafOf(host)]
		leaf.Name = fmt.Sprint("leaf", p.leafOf(host))
		leaf.Hosts = append(leaf.Hosts, simulated.Name(host))
	}
	return leaves
}

// fabric has paths between places. The latency between leaves is farFactor times that within one.
func (p placement) fabric(path func(src, dst int) []int, farFactor float64, seed uint64) *fabric {
	return &fabric{
		Hosts: len(p.placeOf),
		Seed:  seed,
		Path:  func(src, dst int) []int { return path(p.placeOf[src], p.placeOf[dst]) },
		Latency: func(src, dst int) float64 {
			if p.leafOf(src) == p.leafOf(dst) {
				return 1
			}
			return farFactor
		},
	}
}

// A treeTrial is one way to test a fat tree. Each seed gives another.
type treeTrial struct {
	placement
	quick, topology bool
	farFactor       float64
	seed            uint64
}

func (trial treeTrial) judge(t *testing.T, tree *fabrictest.Tree, plant func(*fabric)) *report.Report {
	t.Helper()
	f := trial.fabric(tree.Path, trial.farFactor, trial.seed)
	plant(f)
	var switches []results.Group
	if trial.topology {
		switches = trial.leaves()
	}
	run := measureOn(t, f, planner{Quick: trial.quick, Limit: 10 * time.Minute}, switches)
	return reportOf(run)
}

// forEachTrial tests fat trees of 512 hosts that the real OpenSM has routed, without telling the acceptance the routes.
func forEachTrial(t *testing.T, test func(*testing.T, *fabrictest.Tree, treeTrial)) {
	t.Helper()
	shapes := map[string]fabrictest.Shape{
		"non-blocking":  {Leaves: 32, Spines: 8, HostsPerLeaf: 16},
		"2 to 1 minhop": {Leaves: 32, Spines: 4, HostsPerLeaf: 16, Engine: "minhop"},
		"4 to 1":        {Leaves: 16, Spines: 4, HostsPerLeaf: 32},
	}
	for name, shape := range shapes {
		tree := fabrictest.FatTree(t, shape)
		for seed := range *trialCount {
			all := inOrder(tree.Hosts, shape.HostsPerLeaf)
			order := []string{"in order", "shuffled", "half", "an eighth"}[seed%4]
			placements := []placement{all, all.shuffled(seed), all.thinned(0.5, seed), all.thinned(0.125, seed)}
			trial := treeTrial{
				placement: placements[seed%4],
				topology:  seed/4%2 == 0,
				farFactor: []float64{1, 1.6}[seed/8%2],
				quick:     seed%7 != 0,
				seed:      seed,
			}
			title := fmt.Sprintf("%s,%s,topology=%t,far=%g,quick=%t,seed=%d",
				name, order, trial.topology, trial.farFactor, trial.quick, seed)
			t.Run(title, func(t *testing.T) { test(t, tree, trial) })
		}
	}
}

// Sixteen trials have each placement with and without a topology, at both latencies.
var trialCount = flag.Uint64("trials", 16, "the trials on each fat tree")

func TestAHealthyFatTreePassesWithItsCollisions(t *testing.T) {
	forEachTrial(t, func(t *testing.T, tree *fabrictest.Tree, trial treeTrial) {
		expect(t, trial.judge(t, tree, func(*fabric) {}), report.Pass)
	})
}

func TestCollisionsHideNoSlowHost(t *testing.T) {
	forEachTrial(t, func(t *testing.T, tree *fabrictest.Tree, trial treeTrial) {
		slow := rand.New(rand.NewPCG(trial.seed, 2)).Perm(len(trial.placeOf))[:4]
		r := trial.judge(t, tree, func(f *fabric) {
			f.Sends = factors{slow[0]: 0.5, slow[1]: 0.8, slow[3]: 0.05}
			f.Receives = factors{slow[0]: 0.5, slow[2]: 0.7}
		})
		var want []string
		for _, host := range slow {
			want = append(want, "slow-host:"+simulated.Name(host))
		}
		expect(t, r, report.Fail, want...)
	})
}
