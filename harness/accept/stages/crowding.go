package stages

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"commbench/harness/accept/blame"
	"commbench/harness/accept/graph"
	"commbench/harness/accept/schedule"
	"commbench/harness/plan"
	"commbench/results"
)

// measureCrowdedPairsAlone takes a few edges in the middle of a round that crossed the fabric. If they are far quicker
// alone, the streams of the survey shared cables, and a healthy link is better than most of them showed.
func (s *stepper) measureCrowdedPairsAlone(round []graph.Edge) bool {
	edges := slices.DeleteFunc(round, func(e graph.Edge) bool { return s.survey.MBPerS(e) == 0 || s.isSkipped(e) })
	slices.SortStableFunc(edges, s.compareBandwidths)
	candidates := graph.FirstFew(edges[len(edges)/2:], mostCrowdingControls)
	best := s.survey.Bandwidths.Best()
	for _, e := range candidates {
		if !blame.WantsCrowdingControl(s.survey, s.survey.MBPerS(e), best) {
			break
		}
		if !s.do(s.bandwidthRetest([]graph.Edge{e})) {
			return false
		}
	}
	return true
}

func (s *stepper) compareBandwidths(a, b graph.Edge) int {
	return cmp.Compare(s.survey.MBPerS(a), s.survey.MBPerS(b))
}

// joinPieces measures new pairs, a few at a time, until most hosts are joined by pairs that had their full bandwidth.
// That is needed where the hosts are not listed in the order of their switches, so that all the pairs of the survey
// shared cables. What then stays apart is little enough to be retested one pair at a time.
func (s *stepper) joinPieces() bool {
	pieces := s.pieces()
	if len(pieces) <= manyPieces {
		return true
	}
	random := newRandom()
	atOnce := max(smallestBatch, len(s.hosts)/hostsPerJoiningPair)
	fruitless := 0
	for pass := 0; pass < mostJoiningPasses && len(pieces) > fewPieces && fruitless < mostFruitlessPasses; pass++ {
		edges := s.retestable(edgesBetween(pieces, pass, random))
		for _, round := range schedule.Disjoint(edges, atOnce) {
			if !s.doUntil(batchesUntil, s.streamBothWays(s.streamTeams(round), results.PurposeRetest)...) {
				return false
			}
		}
		before := len(pieces)
		pieces = s.pieces()
		fruitless++
		if len(pieces) < before {
			fruitless = 0
		}
	}
	return true
}

// newRandom gives the same numbers each time, so that a cluster always gets the same plan.
func newRandom() *rand.Rand { return rand.New(rand.NewPCG(0, 0)) }

// pieces lists the sets of this launch's hosts that are joined by good bandwidths, the largest first.
func (s *stepper) pieces() [][]int {
	var pieces [][]int
	for _, piece := range s.diagnose().Bandwidth.Pieces {
		hosts := slices.DeleteFunc(slices.Clone(piece.Hosts), func(host int) bool {
			return !s.survey.Present[host] || s.skipped[host]
		})
		if len(hosts) > 0 {
			pieces = append(pieces, hosts)
		}
	}
	return pieces
}

// edgesBetween leads an edge from each piece but the largest to another piece. Even passes draw any host, which mostly
// finds the large pieces. Odd passes draw any piece, which lets the small ones behind a slow uplink find each other.
func edgesBetween(pieces [][]int, pass int, random *rand.Rand) []graph.Edge {
	anyOf := func(hosts []int) int { return hosts[random.IntN(len(hosts))] }
	all := slices.Concat(pieces...)
	var edges []graph.Edge
	for _, piece := range pieces[1:] {
		partner := anyOf(all)
		if pass%2 == 1 {
			partner = anyOf(pieces[random.IntN(len(pieces))])
		}
		if _, isOwn := slices.BinarySearch(piece, partner); !isOwn {
			edges = append(edges, graph.Edge{Src: anyOf(piece), Dst: partner})
		}
	}
	return edges
}

// searchBottleneck looks for a slow uplink where no topology is known. Half of the hosts stream to the other half,
// in several ways, and a set of hosts that then stands out is measured against the others.
func (s *stepper) searchBottleneck() bool {
	d := new(s.diagnose())
	hosts := s.healthy(d, s.hosts)
	if len(hosts) < blame.FewestHostsForBottleneck || !d.MayHideBottleneck(s.judgeUplinks(d)) {
		return true
	}
	random := newRandom()
	for round := range mostCrowdRounds {
		if round == fewestCrowdRounds && !blame.HasCongestion(s.survey, d) {
			return true
		}
		if round == searchingCrowdRounds && blame.FindBottleneck(s.survey, d) == nil {
			return true
		}
		edges := slices.DeleteFunc(halfToHalf(hosts, round, random), s.isSkipped)
		if !s.doUntil(uplinksUntil, s.streamStep(s.streamTeams(edges), results.PurposeCrowd)) {
			return false
		}
	}
	return s.confirmBottleneck(blame.FindBottleneck(s.survey, d))
}

// halfToHalf has half of the hosts send to the others, in a random order. The senders are neighbours, so that they
// fill their uplinks. They begin at another host in each round, and the first rounds go once around the list.
func halfToHalf(hosts []int, round int, random *rand.Rand) []graph.Edge {
	first := round * len(hosts) / fewestCrowdRounds
	if round >= fewestCrowdRounds {
		first = random.IntN(len(hosts))
	}
	ring := slices.Concat(hosts[first:], hosts[:first])
	senders, receivers := ring[:len(ring)/2], ring[len(ring)/2:]
	edges := make([]graph.Edge, len(senders))
	for i, partner := range random.Perm(len(receivers))[:len(senders)] {
		edges[i] = graph.Edge{Src: senders[i], Dst: receivers[partner]}
	}
	return edges
}

// confirmBottleneck loads a suspect uplink both ways, and as many other hosts likewise, with nothing else running.
func (s *stepper) confirmBottleneck(bottleneck *blame.Bottleneck) bool {
	if bottleneck == nil || !bottleneck.IsComparable() {
		return true
	}
	for i := range bottleneckRetests {
		peers := bottleneck.Peers[i%len(bottleneck.Peers)]
		steps := s.streamBothWays(s.teamOf(bottleneck.Hosts, peers), results.PurposeBottleneck)
		control := s.teamOf(bottleneck.Peers[0], bottleneck.Peers[1])
		if i%2 == 1 {
			control = plan.Reversed(control)
		}
		if !s.doUntil(uplinksUntil, append(steps, s.streamStep(control, results.PurposeBottleneck))...) {
			return false
		}
	}
	return true
}
