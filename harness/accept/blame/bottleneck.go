package blame

import (
	"math"
	"slices"

	"commbench/harness/accept/graph"
	"commbench/harness/accept/survey"
	"commbench/harness/stats"
)

// A Bottleneck is a shared uplink that no topology names.
// Streams between its hosts and the rest slowed each other down, and hardly any other streams did.
type Bottleneck struct {
	Hosts []int
	// MBPerS is what those streams carried together.
	MBPerS float64
	// IsPlain says that most of those streams were slow.
	IsPlain bool
	// Peers are two sets of other hosts, of one size, to compare it with. They are nil if the others are too few,
	// or if it was congested so seldom that its peers may have been spared by chance.
	Peers [2][]int
	// Loads has, for each Direction, the most that its hosts carried with nothing else running, or 0.
	// PeersMBPerS is the same for the streams from one set of peers to the other.
	Loads       [len(Directions)]float64
	PeersMBPerS float64
}

// IsComparable reports whether it has peers. Without enough other hosts for two more switches, it may be the link
// between the only two switches, which is the fabric's design.
func (b *Bottleneck) IsComparable() bool { return b.Peers[0] != nil }

// IsRetested reports whether the hosts and their peers have been measured with nothing else running.
func (b *Bottleneck) IsRetested() bool {
	return b.Loads[Sending] > 0 && b.Loads[Receiving] > 0 && b.PeersMBPerS > 0
}

// IsSlow reports whether the retests confirmed it.
func (b *Bottleneck) IsSlow() bool { return b.carriesUnder(slowBottleneck) }

// IsDoubtful reports whether the retests left a doubt.
func (b *Bottleneck) IsDoubtful() bool { return b.carriesUnder(slowUplink) }

// carriesUnder compares its better direction with its peers. Static routes seldom make both directions slow.
func (b *Bottleneck) carriesUnder(share float64) bool {
	return b.IsRetested() && max(b.Loads[Sending], b.Loads[Receiving]) < share*b.PeersMBPerS
}

// MayHideBottleneck reports whether a slow uplink could lie elsewhere than between the known groups. Groups that were
// guessed from the latencies may be mere noise, so they count only if one of them has proved to have a slow uplink.
func (d *Diagnosis) MayHideBottleneck(uplinks []Uplink) bool {
	isKnown := func(u Uplink) bool { return u.Group.Name != "" || u.Loads[Sending].Slow || u.Loads[Receiving].Slow }
	return d.Bandwidth.Islands == nil && !slices.ContainsFunc(uplinks, isKnown)
}

// HasCongestion reports whether some round had several streams that were slow, and that no culprit explains.
func HasCongestion(s *survey.Survey, d *Diagnosis) bool {
	isCongested := func(s sample) bool { return s.level < math.Log(congestedShare) }
	return slices.ContainsFunc(s.Concurrent, func(flows []survey.Flow) bool {
		samples := d.samplesOf(flows)
		return len(samples)-len(slices.DeleteFunc(samples, isCongested)) >= confirmations
	})
}

// samplesOf leaves out the streams that were slow for a known cause.
func (d *Diagnosis) samplesOf(flows []survey.Flow) []sample {
	var samples []sample
	for _, flow := range flows {
		_, isSlowLink := slices.BinarySearchFunc(d.Bandwidth.Links, flow.Edge, graph.CompareEdges)
		if !d.IsCulprit(flow.Src) && !d.IsCulprit(flow.Dst) && !isSlowLink {
			share := min(1, flow.MBPerS/d.Bandwidth.Typical)
			samples = append(samples, sample{Edge: flow.Edge, level: math.Log(share)})
		}
	}
	return samples
}

// FindBottleneck returns the bottleneck that explains the congested streams, or nil.
func FindBottleneck(s *survey.Survey, d *Diagnosis) *Bottleneck {
	if !HasCongestion(s, d) {
		return nil
	}
	samples := d.samplesOf(slices.Concat(s.Concurrent...))
	split, fromSlowest := findPartitions(samples, len(s.Hosts))
	if !split.standsOut(samples) {
		split = fromSlowest
	}
	inside, outside := split.sides(hostsOf(samples))
	if !split.standsOut(samples) || len(inside) < confirmations {
		return nil
	}
	slowCrossing, _ := split.slowShares(samples)
	b := &Bottleneck{Hosts: inside, IsPlain: slowCrossing >= plainShare}
	totals := congestedTotals(split, s.Concurrent, d.Bandwidth.Typical)
	b.MBPerS = stats.Median(totals)
	if len(totals) >= min(fewestCongestedRounds+len(inside), enoughCongestedRounds) {
		b.choosePeers(outside, samples, len(s.Hosts))
		b.readRetests(s.BottleneckFlows)
	}
	return b
}

func hostsOf(samples []sample) []int {
	var hosts []int
	for _, s := range samples {
		hosts = append(hosts, s.Src, s.Dst)
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}

// congestedTotals lists what the streams from one side to the other carried together, each time they were congested.
func congestedTotals(split *partition, rounds [][]survey.Flow, typical float64) []float64 {
	var totals []float64
	for _, flows := range rounds {
		for _, fromInside := range []bool{true, false} {
			var streams, mbPerS float64
			for _, flow := range flows {
				if split.isCrossedBy(flow.Edge) && split.inside[flow.Src] == fromInside {
					streams++
					mbPerS += flow.MBPerS
				}
			}
			if mbPerS < slowBandwidth*typical*streams {
				totals = append(totals, mbPerS)
			}
		}
	}
	return totals
}

func (b *Bottleneck) has(host int) bool {
	_, found := slices.BinarySearch(b.Hosts, host)
	return found
}

// choosePeers divides the other hosts where their own streams were slowest, which is between their switches if those
// have uplinks as narrow as the suspect's. If that leaves one side too small, it takes the two ends of the list.
func (b *Bottleneck) choosePeers(others []int, samples []sample, hosts int) {
	fewest := max(confirmations, int(math.Ceil(smallestPeerShare*float64(len(b.Hosts)))))
	if len(others) < 2*fewest {
		return
	}
	first, second := others[:len(others)/2], others[len(others)/2:]
	samples = slices.DeleteFunc(samples, func(s sample) bool { return b.has(s.Src) || b.has(s.Dst) })
	if split, _ := findPartitions(samples, hosts); split.crossing.mean() < math.Log(bottleneckShare) {
		if smaller, larger := split.sides(others); len(smaller) >= fewest {
			first, second = smaller, larger
		}
	}
	size := min(len(b.Hosts), len(first))
	b.Peers = [2][]int{first[:size], second[len(second)-size:]}
}

func (b *Bottleneck) readRetests(flows []survey.Flow) {
	for _, flow := range flows {
		switch {
		case b.has(flow.Src):
			b.Loads[Sending] = max(b.Loads[Sending], flow.MBPerS)
		case b.has(flow.Dst):
			b.Loads[Receiving] = max(b.Loads[Receiving], flow.MBPerS)
		default:
			b.PeersMBPerS = max(b.PeersMBPerS, flow.MBPerS)
		}
	}
}
