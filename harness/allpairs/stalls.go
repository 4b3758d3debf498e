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
	return p.isSmallTripBetweenHosts() && p.traffic.Resent() > 0
}

func (p pair) isSmallTripBetweenHosts() bool {
	return catalog.IsRoundTrip(p.round.Kernel) && p.locality() == results.InterNode
}

// seesResendsBetweenHosts reports whether a counter would show a packet that was lost between hosts.
func seesResendsBetweenHosts(launch *results.Launch) bool {
	return slices.ContainsFunc(transportsOf(launch), func(t transport) bool {
		return t.locality == results.InterNode && t.seesResends
	})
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

// A hostPair is two hosts of a launch, the lower first.
type hostPair struct{ low, high int }

func compareHostPairs(a, b hostPair) int {
	return cmp.Or(cmp.Compare(a.low, b.low), cmp.Compare(a.high, b.high))
}

func (p pair) hosts() hostPair {
	src, dst := p.start.HostOf[p.src], p.start.HostOf[p.dst]
	return hostPair{low: min(src, dst), high: max(src, dst)}
}

// lostTrips counts the round trips that waited for a resent packet, for each pair of hosts that had any.
func lostTrips(lossy []stalledPair) map[hostPair]int64 {
	lost := map[hostPair]int64{}
	for _, p := range lossy {
		lost[p.hosts()] += min(p.Count, p.traffic.Resent())
	}
	return lost
}
