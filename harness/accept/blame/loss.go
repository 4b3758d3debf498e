package blame

import (
	"cmp"
	"maps"
	"slices"

	"commbench/harness/stats"
	"commbench/results"
)

// A LossCount is what a pair lost of its small messages.
type LossCount struct {
	// Towards counts the losses on the way to the pair's Src and to its Dst. Again counts those seen in retests.
	Towards [2]int64
	Again   int64
	// Spoilt counts the round trips that stalled for it, the longest of which took WorstUs.
	Spoilt  int64
	WorstUs float64
}

// Total counts both directions.
func (c LossCount) Total() int64 { return c.Towards[0] + c.Towards[1] }

// noteLoss takes a resent packet for a lost one only where a round trip also stalled: the counters cover a host's other traffic too.
func (s *Survey) noteLoss(e Edge, round *results.Measurement, i int, resentBySrc, resentByDst int64) {
	if trips := int64(round.Samples[i]); round.Purpose == results.PurposeLossRetest {
		s.retested[e.Pair()] = true
		s.retestTrips[e.Pair()] += trips
	} else {
		s.surveyTrips[e.Src] += trips
		s.surveyTrips[e.Dst] += trips
		s.allSurveyTrips += trips
	}
	if resentBySrc+resentByDst == 0 {
		s.noteStalls(e, round, i)
		return
	}
	if 1e3*float64(round.MaxUs[i]) <= stats.StallThreshold(1e3*float64(round.MinUs[i])) {
		return
	}
	if e != e.Pair() {
		e, resentBySrc, resentByDst = e.Pair(), resentByDst, resentBySrc
	}
	if s.loss[e] == nil {
		s.loss[e] = &LossCount{}
	}
	s.loss[e].Spoilt += min(resentBySrc+resentByDst, max(1, round.Stalled[i].Count))
	s.loss[e].WorstUs = max(s.loss[e].WorstUs, float64(round.MaxUs[i]))
	s.loss[e].Towards[0] += resentByDst
	s.loss[e].Towards[1] += resentBySrc
	if round.Purpose == results.PurposeLossRetest {
		s.loss[e].Again += resentBySrc + resentByDst
	}
}

// Loss is the reading of lost packets.
type Loss struct {
	Hosts []LossyHost
	// Links lost packets again when retested, and Once did not.
	Links, Once []Edge
	Retest      []Edge
}

// Blames reports whether a host has been shown to lose packets.
func (l Loss) Blames(host int) bool {
	return slices.ContainsFunc(l.Hosts, func(h LossyHost) bool { return h.Host == host })
}

// A LossyHost loses packets with whichever partner.
type LossyHost struct {
	Host, Partners               int
	Towards, From, Spoilt, Trips int64
}

// Lost returns what a pair lost.
func (s *Survey) Lost(e Edge) LossCount { return *s.loss[e.Pair()] }

// Lossy lists the pairs that lost anything. A host also resends the run's own messages to a lossy third one,
// so where repeated losses show what one costs on this fabric, a pair with only far shorter stalls lost nothing.
func (s *Survey) Lossy() []Edge {
	const repeated, farShorter, longUs = 3, 4, 50e3
	leastUs := 0.0
	for _, count := range s.loss {
		if count.Spoilt >= repeated {
			leastUs = max(leastUs, min(longUs, count.WorstUs/farShorter))
		}
	}
	pairs := slices.SortedFunc(maps.Keys(s.loss), compareEdges)
	return slices.DeleteFunc(pairs, func(e Edge) bool { return s.loss[e].WorstUs < leastUs })
}

// A pair is clean if it lost nothing in trips that should have lost this many.
const cleanAt = 7

// judgeLoss takes the hosts with the most lossy partners first, and lets each culprit account for its pairs.
func (s *Survey) judgeLoss(groups []Group) (l Loss) {
	pairs := s.Lossy()
	partners := partnersIn(pairs)
	groupOf, accounted := membership(len(s.Hosts), groups), map[int]bool{}
	for _, host := range slices.SortedFunc(maps.Keys(partners), func(a, b int) int { return cmp.Or(len(partners[b])-len(partners[a]), a-b) }) {
		lossy := slices.DeleteFunc(partners[host], func(p int) bool { return accounted[p] })
		if len(lossy) == 0 {
			continue
		}
		culprit, again := s.lossOf(host, lossy)
		others := s.nearest(host, groupOf, len(s.Hosts), func(p int) bool { return !accounted[p] && p != lossy[0] })
		rate := float64(culprit.Towards+culprit.From) / float64(culprit.Trips)
		clean := slices.ContainsFunc(others, func(p int) bool {
			e := Edge{host, p}.Pair()
			return s.loss[e] == nil && s.retested[e] && rate*float64(s.Trips(e)) >= cleanAt
		})
		retest := s.lossRetests(host, lossy[0], others)
		switch l.Retest = append(l.Retest, retest...); {
		case retest != nil:
			accounted[host] = len(lossy) > 1
		case !clean && len(lossy) > 1 && again > 1:
			accounted[host], l.Hosts = true, append(l.Hosts, culprit)
		}
	}
	for _, e := range pairs {
		switch {
		case accounted[e.Src] || accounted[e.Dst] || slices.Contains(l.Retest, e):
		case s.loss[e].Again > 0:
			l.Links = append(l.Links, e)
		case s.retested[e]:
			l.Once = append(l.Once, e)
		default:
			l.Retest = append(l.Retest, e)
		}
	}
	return l
}

// lossOf sums up a host's losses with these partners, and counts those that lost again in a retest.
func (s *Survey) lossOf(host int, lossy []int) (sum LossyHost, again int) {
	sum = LossyHost{Host: host, Partners: len(lossy)}
	for _, p := range lossy {
		count, own := s.Lost(Edge{host, p}), 0
		if host > p {
			own = 1
		}
		sum.Towards, sum.From, sum.Trips = sum.Towards+count.Towards[own], sum.From+count.Towards[1-own], sum.Trips+s.Trips(Edge{host, p})
		sum.Spoilt += count.Spoilt
		again += int(min(1, count.Again))
	}
	return sum, again
}

// lossRetests tries a host at length with a partner that lost packets, and with two more, those that lost none first.
func (s *Survey) lossRetests(host, lossy int, others []int) (retest []Edge) {
	pair := func(p int) Edge { return Edge{host, p}.Pair() }
	wanted := confirmations
	for _, p := range others {
		if s.retested[pair(p)] {
			wanted--
		}
	}
	if !s.retested[pair(lossy)] {
		retest = append(retest, pair(lossy))
	}
	for _, lost := range []bool{false, true} {
		for _, p := range others {
			if wanted > 0 && !s.retested[pair(p)] && s.Testable(pair(p)) && (s.loss[pair(p)] != nil) == lost {
				wanted, retest = wanted-1, append(retest, pair(p))
			}
		}
	}
	return retest
}
