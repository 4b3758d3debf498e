package curves

import (
	"cmp"
	"slices"

	"commbench/results"
	"commbench/results/words"
)

// A Stall is one repetition far beyond its size's typical time.
type Stall struct {
	Where CurveSize
	results.Slow
}

// StallsOf lists the stalls that were kept, the longest first.
func StallsOf(where []CurveSize) (stalls []Stall) {
	for _, s := range where {
		for _, p := range s.Points {
			for _, slow := range p.Slowest {
				if s.IsStall(slow.Ns) {
					stalls = append(stalls, Stall{Where: s, Slow: slow})
				}
			}
		}
	}
	slices.SortStableFunc(stalls, func(a, b Stall) int { return cmp.Compare(b.Ns, a.Ns) })
	return stalls
}

// Totals adds up some sizes of measured curves.
type Totals struct {
	Stalls, Samples int64
	// resent of all the packets had to be sent again.
	resent, packets int64
}

// TotalsOf adds up some sizes of measured curves.
func TotalsOf(where []CurveSize) Totals {
	var t Totals
	for _, s := range where {
		t.Stalls += s.Stalls
		t.Samples += s.Count
		t.resent += s.Traffic.Resent()
		for _, counters := range s.Traffic.Hosts {
			t.packets += packetsSent(counters)
		}
	}
	return t
}

// packetsSent is the highest of a host's counts of packets. Their sum would count a TCP segment again at its port.
func packetsSent(counters results.Counters) (packets int64) {
	for key, rise := range counters {
		_, name := results.SplitCounter(key)
		if key == results.Segments || name == results.TxPackets {
			packets = max(packets, rise)
		}
	}
	return packets
}

// hostsOf names the hosts of some sizes, each once.
func hostsOf(where []CurveSize) (hosts []string) {
	for _, s := range where {
		hosts = words.Distinct(append(hosts, s.Hosts()...))
	}
	return hosts
}

// stalledWithoutLoss lists the sizes whose stalls no lost packet accounts for.
// On the curves of the blind ones, a lost packet would not have shown.
func stalledWithoutLoss(curves []*Curve) (cleared, blind []CurveSize) {
	for _, c := range curves {
		stalled := SizesWhere([]*Curve{c}, func(s CurveSize) bool { return s.Stalls > 0 && !s.lostPackets() })
		if c.SeesResends() {
			cleared = append(cleared, stalled...)
		} else {
			blind = append(blind, stalled...)
		}
	}
	return cleared, blind
}

// A starvedRank waited for a processor for a share of a step.
type starvedRank struct {
	start *results.Start
	rank  int
	share float32
}

// mostStarved finds the rank that waited longest for a processor, if any waited long enough to matter.
func mostStarved(where []CurveSize) (worst starvedRank, found bool) {
	for _, s := range where {
		for _, p := range s.Points {
			for i, member := range p.Members {
				if member.Starved > worst.share {
					worst = starvedRank{start: s.Start, rank: p.Team[i], share: member.Starved}
				}
			}
		}
	}
	return worst, worst.share > notableStarved
}
