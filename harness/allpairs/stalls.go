package allpairs

import (
	"cmp"
	"maps"
	"slices"

	"commbench/kernels/catalog"
	"commbench/results"
)

// A stalledPair had repetitions far beyond its median.
type stalledPair struct {
	pair
	results.Stalled
	// traffic is what the counters of its two hosts, and of the switch, showed meanwhile.
	traffic results.Traffic
}

// stalledPairs lists a run's, with the longest stall first.
func stalledPairs(run *results.Run) (pairs []stalledPair) {
	for start, round := range surveyRounds(run) {
		for _, index := range slices.Sorted(maps.Keys(round.Stalled)) {
			p := pairAt(start, round, index)
			pairs = append(pairs, stalledPair{pair: p, Stalled: round.Stalled[index], traffic: p.ownTraffic()})
		}
	}
	slices.SortStableFunc(pairs, func(a, b stalledPair) int { return cmp.Compare(b.Worst[0].Ns, a.Worst[0].Ns) })
	return pairs
}

// ownTraffic leaves out the counters of the hosts of the round's other pairs.
func (p pair) ownTraffic() results.Traffic {
	src, dst := p.start.HostOf[p.src], p.start.HostOf[p.dst]
	return results.Traffic{
		Hosts:  map[int]results.Counters{src: p.round.Hosts[src], dst: p.round.Hosts[dst]},
		Switch: p.round.Switch,
	}
}

// typicalUs is the median of whole repetitions, which is what a stall is held against.
func (p stalledPair) typicalUs() float64 { return float64(p.round.MedianUs[p.index]) }

// lostPackets reports whether small messages, which fill no queue, were lost between the two hosts.
func (p stalledPair) lostPackets() bool {
	return catalog.IsRoundTrip(p.round.Kernel) && p.locality() == results.InterNode && p.traffic.Resent() > 0
}

// splitByLoss tells the pairs that lost small messages from those that only stalled.
func splitByLoss(pairs []stalledPair) (lossy, others []stalledPair) {
	for _, p := range pairs {
		if p.lostPackets() {
			lossy = append(lossy, p)
		} else {
			others = append(others, p)
		}
	}
	return lossy, others
}
