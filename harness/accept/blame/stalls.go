package blame

import (
	"cmp"
	"maps"
	"slices"

	"commbench/harness/accept/graph"
	"commbench/harness/accept/survey"
)

// Stalls is the judgement of the stalls that no counter explains. On some fabrics they are the only sign of loss.
type Stalls struct {
	Hosts []StallingHost
	// Suspects stalled more than the other hosts. Retests has the next pair to retest for each of them.
	Suspects []int
	Retests  []graph.Edge
}

// A StallingHost stalls with any partner, while those partners do not stall with each other.
type StallingHost struct {
	Host, Partners int
	Stalls, Trips  int64
	WorstUs        float64
	// Starved says that ranks were waiting for a processor in its retests, which may be the whole cause.
	Starved bool
}

type stallJudge struct {
	*survey.Survey
	groupOf []int
	// allUs has the stalls of every pair outside the retests, sorted.
	allUs  []float64
	stalls Stalls
	// explains marks the hosts that account for their pairs' stalls, or may do so after their retests.
	explains map[int]bool
}

// A stallComparison sets one host's stalls beside those of all the pairs without it.
type stallComparison struct {
	host int
	// Stalls under shortestUs are not counted, on either side.
	shortestUs float64
	// partners are those with which the host had a stall that counts.
	partners    []int
	own, others survey.Tally
}

func (c stallComparison) chance() float64 { return c.own.Chance(c.others) }

// judgeStalls takes the likeliest culprit first, and lets each culprit account for its pairs.
func judgeStalls(s *survey.Survey, groupOf []int, loss Loss) Stalls {
	j := &stallJudge{Survey: s, groupOf: groupOf, explains: map[int]bool{}}
	var pairs []graph.Edge
	for pair, log := range s.Stalls {
		if log.SurveyUs != nil && !loss.Blames(pair.Src) && !loss.Blames(pair.Dst) {
			pairs = append(pairs, pair)
			j.allUs = append(j.allUs, log.SurveyUs...)
		}
	}
	slices.SortFunc(pairs, graph.CompareEdges)
	slices.Sort(j.allUs)

	partners := graph.Partners(pairs)
	chances := map[int]float64{}
	for host := range partners {
		chances[host] = j.compare(host, partners[host]).chance()
	}
	for _, host := range leastLikelyByChance(chances) {
		unexplained := slices.DeleteFunc(partners[host], func(partner int) bool { return j.explains[partner] })
		if len(unexplained) >= confirmations {
			j.judgeHost(j.compare(host, unexplained))
		}
	}
	return j.stalls
}

// leastLikelyByChance orders hosts so that the one which chance explains least comes first.
func leastLikelyByChance(chances map[int]float64) []int {
	return slices.SortedFunc(maps.Keys(chances), func(a, b int) int {
		return cmp.Or(cmp.Compare(chances[a], chances[b]), a-b)
	})
}

func (j *stallJudge) compare(host int, partners []int) stallComparison {
	var worstUs []float64
	for _, partner := range partners {
		worstUs = append(worstUs, slices.Max(j.Stalls[graph.Pair(host, partner)].SurveyUs))
	}
	c := stallComparison{host: host}
	c.shortestUs = max(survey.ShortestStallUs, countedStallShare*upperMedian(worstUs))
	c.own.Trials = float64(j.SurveyTrips[host])
	for _, partner := range partners {
		stalls := c.count(j.Stalls[graph.Pair(host, partner)].SurveyUs)
		if stalls > 0 {
			c.partners = append(c.partners, partner)
			c.own.Events += stalls
		}
	}
	tooShort, _ := slices.BinarySearch(j.allUs, c.shortestUs)
	all := survey.Tally{Events: float64(len(j.allUs) - tooShort), Trials: float64(j.AllSurveyTrips)}
	c.others = all.Minus(c.own)
	return c
}

// count counts the stalls that are long enough.
func (c stallComparison) count(stallsUs []float64) float64 {
	count := 0.0
	for _, us := range stallsUs {
		if us >= c.shortestUs {
			count++
		}
	}
	return count
}

// judgeHost retests a suspect with two of its partners in turn, and then those two with each other as a control.
func (j *stallJudge) judgeHost(c stallComparison) {
	chanceOfAnyHost := c.chance() * float64(len(j.Hosts))
	if len(c.partners) < confirmations || chanceOfAnyHost > stallSuspectChance {
		return
	}
	partners := graph.Nearest(c.host, j.groupOf, confirmations, func(partner int) bool {
		return slices.Contains(c.partners, partner)
	})
	var own survey.Tally
	for _, partner := range partners {
		pair := graph.Pair(c.host, partner)
		if !j.RetestedForLoss(pair) {
			j.askForRetest(c.host, pair)
			return
		}
		retest := j.retestOf(c, pair)
		if retest.Events == 0 {
			return
		}
		own = own.Plus(retest)
	}
	controlPair := graph.Pair(partners[0], partners[1])
	if !j.RetestedForLoss(controlPair) {
		j.askForRetest(c.host, controlPair)
		return
	}
	control := j.retestOf(c, controlPair)
	controlIsCalm := control.Events/control.Trials < stallControlShare*own.Events/own.Trials
	if controlIsCalm && own.Chance(c.others.Plus(control)) < stallBlameChance {
		j.explains[c.host] = true
		j.stalls.Hosts = append(j.stalls.Hosts, j.sumUp(c.host, c.partners))
	}
}

func (j *stallJudge) retestOf(c stallComparison, pair graph.Edge) survey.Tally {
	return survey.Tally{Events: c.count(j.Stalls[pair].RetestUs), Trials: float64(j.RetestTrips[pair])}
}

func (j *stallJudge) askForRetest(suspect int, pair graph.Edge) {
	j.explains[suspect] = true
	j.stalls.Suspects = append(j.stalls.Suspects, suspect)
	j.stalls.Retests = append(j.stalls.Retests, pair)
}

func (j *stallJudge) sumUp(host int, partners []int) StallingHost {
	sum := StallingHost{Host: host, Partners: len(partners)}
	for _, partner := range partners {
		pair := graph.Pair(host, partner)
		log := j.Stalls[pair]
		sum.Stalls += log.Count
		sum.Trips += j.Trips(pair)
		sum.WorstUs = max(sum.WorstUs, slices.Max(slices.Concat(log.SurveyUs, log.RetestUs)))
		sum.Starved = sum.Starved || log.Starved
	}
	return sum
}
