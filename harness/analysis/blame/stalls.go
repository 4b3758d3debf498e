package blame

import (
	"maps"
	"slices"

	"commbench/harness/stats"
	"commbench/results"
)

// A stallCount is how a pair's small round trips stalled, where no counter showed a packet resent.
type stallCount struct {
	stalls int64
	// worstUs is the longest in the survey, and againUs the longest in a retest.
	worstUs, againUs float64
	// starved says that in that retest the ranks waited for a processor.
	starved bool
}

func (s *Survey) noteStalls(e Edge, round *results.Round, i int) {
	worstUs := float64(round.MaxUs[i])
	if 1e3*worstUs <= stats.StallThreshold(1e3*float64(round.MedianUs[i])) {
		return
	}
	count := s.stalls[e.Pair()]
	count.stalls += max(1, round.Stalled[i].Count)
	if round.Purpose == results.PurposeLossRetest {
		count.againUs, count.starved = max(count.againUs, worstUs), round.Starved[i] > starvedShare
	} else {
		count.worstUs = max(count.worstUs, worstUs)
	}
	s.stalls[e.Pair()] = count
}

// Stalls is the reading of stalls that no counter explains. They are all the sign of loss that some fabrics give.
type Stalls struct {
	Hosts []StallingHost
	// Suspects stalled with several partners, and the pairs in Retest would settle them.
	Suspects []int
	Retest   []Edge
}

// A StallingHost stalls with whichever partner, while those partners do not with each other.
type StallingHost struct {
	Host, Partners int
	Stalls, Trips  int64
	WorstUs        float64
	// Starved says that ranks were waiting for a processor in its retests, which may be the whole cause.
	Starved bool
}

const (
	// A stall stands out when it is this many times the longest round trip of an ordinary pair.
	standsOut = 4
	// ordinaryPair is the quantile of the pairs' longest round trips that stands for the hosts' everyday noise.
	// Of three hosts, only one pair in three is without any given one.
	ordinaryPair = 0.3
	// shortestTellingUs is the least stall that is held against a host. A busy kernel makes shorter ones.
	shortestTellingUs = 10e3
)

// stallBar is the length past which a stall is more than this cluster's noise.
func (s *Survey) stallBar() float64 {
	var worst []float64
	for _, count := range s.stalls {
		worst = append(worst, count.worstUs)
	}
	slices.Sort(worst)
	quiet := s.timedPairs - len(worst)
	if i := int(ordinaryPair*float64(s.timedPairs)) - quiet; i >= 0 && i < len(worst) {
		return max(shortestTellingUs, standsOut*worst[i])
	}
	return shortestTellingUs
}

func (s *Survey) judgeStalls(groups []Group, loss Loss) (st Stalls) {
	bar, groupOf := s.stallBar(), membership(len(s.Hosts), groups)
	var pairs []Edge
	for e, count := range s.stalls {
		if count.worstUs > bar && !loss.Blames(e.Src) && !loss.Blames(e.Dst) {
			pairs = append(pairs, e)
		}
	}
	slices.SortFunc(pairs, compareEdges)
	partners := partnersIn(pairs)
	for _, host := range slices.Sorted(maps.Keys(partners)) {
		// Its witnesses stalled with it, and less with others than it did.
		witnesses := s.nearest(host, groupOf, confirmations, func(p int) bool {
			return slices.Contains(partners[host], p) && len(partners[p]) < len(partners[host])
		})
		if len(witnesses) < confirmations {
			continue
		}
		first, second := Edge{host, witnesses[0]}.Pair(), Edge{host, witnesses[1]}.Pair()
		control := Edge{witnesses[0], witnesses[1]}.Pair()
		// The retests come one after another, and the first that does not fit clears the host.
		for _, e := range []Edge{first, second, control} {
			if !s.retested[e] {
				st.Suspects, st.Retest = append(st.Suspects, host), append(st.Retest, e)
				break
			}
			if stalled := s.stalls[e].againUs > bar; stalled == (e == control) {
				break
			}
			if e == control {
				st.Hosts = append(st.Hosts, s.stallsOf(host, partners[host]))
			}
		}
	}
	return st
}

func (s *Survey) stallsOf(host int, partners []int) StallingHost {
	sum := StallingHost{Host: host, Partners: len(partners)}
	for _, p := range partners {
		e := Edge{host, p}.Pair()
		count := s.stalls[e]
		sum.Stalls += count.stalls
		sum.Trips += s.Trips(e)
		sum.WorstUs = max(sum.WorstUs, count.worstUs, count.againUs)
		sum.Starved = sum.Starved || count.starved
	}
	return sum
}
