package allpairs

import (
	"cmp"
	"slices"

	"commbench/harness/stats"
	"commbench/kernels/catalog"
	"commbench/results"
)

// A group is the pairs of one size and locality. Only those can be expected to be alike.
type group struct {
	bytes    int64
	locality results.Locality
	// streams says that each direction was measured by itself, and that the figure of interest is a bandwidth.
	streams bool

	timesUs                []float64
	minUs, medianUs, maxUs float64
	// slowest has a few different pairs, the slowest first.
	slowest []pair
}

// groupsOf returns a run's groups in rising order of size. At each size, the pairs within hosts come first.
func groupsOf(run *results.Run) (groups []*group) {
	for p := range pairsOf(run) {
		i := slices.IndexFunc(groups, func(g *group) bool { return g.has(p) })
		if i < 0 {
			i = len(groups)
			streams := !catalog.IsRoundTrip(p.round.Kernel)
			groups = append(groups, &group{bytes: p.round.Bytes, locality: p.locality(), streams: streams})
		}
		groups[i].add(p)
	}
	for _, g := range groups {
		g.minUs = slices.Min(g.timesUs)
		g.medianUs = stats.Median(g.timesUs)
		g.maxUs = slices.Max(g.timesUs)
	}
	slices.SortFunc(groups, func(a, b *group) int {
		return cmp.Or(cmp.Compare(a.bytes, b.bytes), cmp.Compare(b.locality, a.locality))
	})
	return groups
}

func (g *group) has(p pair) bool { return g.bytes == p.round.Bytes && g.locality == p.locality() }

// add counts a round trip once, although it stands for both directions.
func (g *group) add(p pair) {
	if !g.streams && p.src > p.dst {
		return
	}
	g.timesUs = append(g.timesUs, p.us)
	if len(g.slowest) < slowestShown || p.us > g.slowest[slowestShown-1].us {
		g.addSlow(p)
	}
}

// addSlow keeps only the worst measurement of a pair that was measured several times.
func (g *group) addSlow(p pair) {
	again := slices.IndexFunc(g.slowest, func(known pair) bool { return known.src == p.src && known.dst == p.dst })
	if again >= 0 {
		if p.us <= g.slowest[again].us {
			return
		}
		g.slowest = slices.Delete(g.slowest, again, again+1)
	}
	g.slowest = append(g.slowest, p)
	slices.SortStableFunc(g.slowest, func(a, b pair) int { return cmp.Compare(b.us, a.us) })
	g.slowest = g.slowest[:min(len(g.slowest), slowestShown)]
}

// A networkCost is how many times as long the median pair takes between hosts as within a host.
type networkCost struct {
	bytes int64
	ratio float64
}

// networkCosts compares the localities at each size that has both.
func networkCosts(groups []*group) (costs []networkCost) {
	for i := 1; i < len(groups); i++ {
		within, between := groups[i-1], groups[i]
		if within.bytes == between.bytes {
			costs = append(costs, networkCost{bytes: between.bytes, ratio: between.medianUs / within.medianUs})
		}
	}
	return costs
}
