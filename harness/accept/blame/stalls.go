package blame

import (
	"cmp"
	"maps"
	"slices"

	"commbench/harness/stats"
	"commbench/results"
)

const (
	// shortestTellingUs is the least stall that is held against a host. A busy kernel makes shorter ones.
	shortestTellingUs = 10e3
	// A host is retested if chance would give so many stalls to one of the hosts in under suspectChance of all runs,
	// and blamed if it would then give the retests' in under blameChance.
	suspectChance, blameChance = 0.3, 1e-3
	// The partners of a culprit stall with each other at under this share of its rate.
	controlShare = 0.25
)

// A stallLog has the longest stalls of a pair's small round trips, where no counter showed a packet resent.
type stallLog struct {
	// surveyUs and retestUs have a few from each measurement. count includes the others.
	surveyUs, retestUs []float64
	count              int64
	// starved says that in a retest the ranks waited for a processor.
	starved bool
}

func (s *Survey) noteStalls(e Edge, round *results.Measurement, i int) {
	worstUs := float64(round.MaxUs[i])
	if worstUs < shortestTellingUs || 1e3*worstUs <= stats.StallThreshold(1e3*float64(round.MedianUs[i])) {
		return
	}
	longest := []float64{worstUs}
	for k, slow := range round.Stalled[i].Worst {
		if k > 0 {
			longest = append(longest, float64(slow.Ns)/1e3)
		}
	}
	log := s.stalls[e.Pair()]
	log.count += max(1, round.Stalled[i].Count)
	if round.Purpose == results.PurposeLossRetest {
		log.retestUs = append(log.retestUs, longest...)
		log.starved = round.Starved[i] > starvedShare
	} else {
		log.surveyUs = append(log.surveyUs, longest...)
	}
	s.stalls[e.Pair()] = log
}

// Stalls is the reading of stalls that no counter explains. They are all the sign of loss that some fabrics give.
type Stalls struct {
	Hosts []StallingHost
	// Suspects stalled more than others, and the pairs in Retest would settle them.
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

func above(barUs float64, stallsUs []float64) (count float64) {
	for _, us := range stallsUs {
		if us >= barUs {
			count++
		}
	}
	return count
}

// A stallCase sets one host's stalls beside those of all pairs without it.
type stallCase struct {
	host     int
	partners []int
	// barUs is half of the host's usual stall. Shorter ones are not counted, on either side.
	barUs       float64
	own, others tally
}

// stallCaseOf counts a host's stalls with these partners. allUs has every pair's from the survey, sorted.
func (s *Survey) stallCaseOf(host int, partners []int, allUs []float64) stallCase {
	var worstUs []float64
	for _, p := range partners {
		worstUs = append(worstUs, slices.Max(s.stalls[Edge{host, p}.Pair()].surveyUs))
	}
	c := stallCase{host: host, barUs: max(shortestTellingUs, stats.Upper(worstUs, 0.5)/2)}
	for _, p := range partners {
		if stalls := above(c.barUs, s.stalls[Edge{host, p}.Pair()].surveyUs); stalls > 0 {
			c.partners = append(c.partners, p)
			c.own.events += stalls
		}
	}
	shorter, _ := slices.BinarySearch(allUs, c.barUs)
	c.own.trials = float64(s.surveyTrips[host])
	c.others = tally{float64(len(allUs)-shorter) - c.own.events, float64(s.allSurveyTrips) - c.own.trials}
	return c
}

func (s *Survey) judgeStalls(groups []Group, loss Loss) (st Stalls) {
	var pairs []Edge
	var allUs []float64
	for e, log := range s.stalls {
		if log.surveyUs != nil && !loss.Blames(e.Src) && !loss.Blames(e.Dst) {
			pairs, allUs = append(pairs, e), append(allUs, log.surveyUs...)
		}
	}
	slices.SortFunc(pairs, compareEdges)
	slices.Sort(allUs)
	partners, chances := partnersIn(pairs), map[int]float64{}
	for host := range partners {
		c := s.stallCaseOf(host, partners[host], allUs)
		chances[host] = c.own.chance(c.others)
	}
	// The likeliest culprit comes first, and accounts for its pairs.
	accounted, groupOf := map[int]bool{}, membership(len(s.Hosts), groups)
	likelier := func(a, b int) int { return cmp.Or(cmp.Compare(chances[a], chances[b]), a-b) }
	for _, host := range slices.SortedFunc(maps.Keys(partners), likelier) {
		rest := slices.DeleteFunc(partners[host], func(p int) bool { return accounted[p] })
		if len(rest) < confirmations {
			continue
		}
		c := s.stallCaseOf(host, rest, allUs)
		if len(c.partners) < confirmations || c.own.chance(c.others)*float64(len(s.Hosts)) > suspectChance {
			continue
		}
		witnesses := s.nearest(host, groupOf, confirmations, func(p int) bool { return slices.Contains(c.partners, p) })
		retest, guilty := s.retryStalls(c, witnesses[0], witnesses[1])
		accounted[host] = retest != nil || guilty
		if retest != nil {
			st.Suspects, st.Retest = append(st.Suspects, host), append(st.Retest, *retest)
		} else if guilty {
			st.Hosts = append(st.Hosts, s.stallsOf(host, c.partners))
		}
	}
	return st
}

// retryStalls holds a suspect to its retests: one with each witness, and one of the witnesses with each other.
// It returns the next that is wanted, or else whether they show the suspect guilty.
func (s *Survey) retryStalls(c stallCase, first, second int) (next *Edge, guilty bool) {
	retest := func(e Edge) tally { return tally{above(c.barUs, s.stalls[e].retestUs), float64(s.retestTrips[e])} }
	var own tally
	for _, witness := range []int{first, second} {
		e := Edge{c.host, witness}.Pair()
		if !s.retested[e] {
			return &e, false
		}
		if retest(e).events == 0 {
			return nil, false
		}
		own = own.plus(retest(e))
	}
	between := Edge{first, second}.Pair()
	if !s.retested[between] {
		return &between, false
	}
	control := retest(between)
	calm := control.events/control.trials < controlShare*own.events/own.trials
	return nil, calm && own.chance(c.others.plus(control)) < blameChance
}

func (s *Survey) stallsOf(host int, partners []int) StallingHost {
	sum := StallingHost{Host: host, Partners: len(partners)}
	for _, p := range partners {
		e := Edge{host, p}.Pair()
		log := s.stalls[e]
		sum.Stalls += log.count
		sum.Trips += s.Trips(e)
		sum.WorstUs = max(sum.WorstUs, slices.Max(slices.Concat(log.surveyUs, log.retestUs)))
		sum.Starved = sum.Starved || log.starved
	}
	return sum
}
