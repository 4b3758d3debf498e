package blame

import (
	"cmp"
	"maps"
	"slices"

	"commbench/harness/accept/graph"
	"commbench/harness/accept/survey"
)

// Loss is the judgement of lost packets.
type Loss struct {
	// Pairs lists all the pairs that lost packets, whatever the cause.
	Pairs []graph.Edge
	Hosts []LossyHost
	// Links lost packets again in a retest, and no host explains that.
	Links []graph.Edge
	// Once has the pairs that lost none in their retest.
	Once []graph.Edge
	// Retests lists the pairs that should make many more round trips.
	Retests []graph.Edge
	// TripsToRepeat is how many it would take for each of them to be sure to lose a packet again.
	TripsToRepeat float64
}

// Blames reports whether a host has been shown to lose packets.
func (l Loss) Blames(host int) bool {
	return slices.ContainsFunc(l.Hosts, func(h LossyHost) bool { return h.Host == host })
}

// A LossyHost loses packets with any partner.
type LossyHost struct {
	Host, Partners int
	// ResentTo and ResentBy count the packets that were sent again to it, and by it.
	ResentTo, ResentBy int64
	// Stalled of its Trips round trips waited for such a packet.
	Stalled, Trips int64

	// confirmedBy counts the partners with which it lost packets in a retest.
	confirmedBy int
}

type lossJudge struct {
	*survey.Survey
	groupOf []int
	loss    Loss
	// explains marks the hosts that account for their lossy pairs, or may do so after their retests.
	explains map[int]bool
	// retestedWith lists, for each host, the partners with which it has had a long retest.
	retestedWith map[int][]int
}

// judgeLoss takes the hosts with the most lossy partners first, and lets each culprit account for its pairs.
func judgeLoss(s *survey.Survey, groupOf []int) Loss {
	j := &lossJudge{Survey: s, groupOf: groupOf, explains: map[int]bool{}}
	j.retestedWith = graph.Partners(slices.Collect(maps.Keys(s.RetestTrips)))
	j.loss.Pairs = lossyPairs(s)
	partners := graph.Partners(j.loss.Pairs)
	mostPartnersFirst := func(a, b int) int { return cmp.Or(len(partners[b])-len(partners[a]), a-b) }
	for _, host := range slices.SortedFunc(maps.Keys(partners), mostPartnersFirst) {
		unexplained := slices.DeleteFunc(partners[host], func(partner int) bool { return j.explains[partner] })
		if len(unexplained) > 0 {
			j.judgeHost(host, unexplained)
		}
	}
	asked := map[graph.Edge]bool{}
	for _, pair := range j.loss.Retests {
		asked[pair] = true
	}
	for _, pair := range j.loss.Pairs {
		if !asked[pair] {
			j.judgeLink(pair)
		}
	}
	j.loss.TripsToRepeat = j.tripsToRepeat()
	return j.loss
}

// tripsToRepeat takes a pair's loss to be that of its lossier end, over all of that host's round trips.
func (j *lossJudge) tripsToRepeat() float64 {
	lost := map[int]float64{}
	trips := map[int]float64{}
	for _, pair := range j.loss.Pairs {
		lost[pair.Src] += float64(j.Losses[pair].Stalled)
		lost[pair.Dst] += float64(j.Losses[pair].Stalled)
	}
	for pair, retested := range j.RetestTrips {
		trips[pair.Src] += float64(retested)
		trips[pair.Dst] += float64(retested)
	}
	rateOf := func(host int) float64 { return lost[host] / (trips[host] + float64(j.SurveyTrips[host])) }
	most := 0.0
	for _, pair := range j.loss.Retests {
		most = max(most, expectedForClean/max(rateOf(pair.Src), rateOf(pair.Dst)))
	}
	return most
}

// lossyPairs lists the pairs that lost packets. A host also resends the run's own messages to a lossy third host.
// So where repeated losses show how long one stalls on this fabric, a pair with far shorter stalls lost nothing.
func lossyPairs(s *survey.Survey) []graph.Edge {
	shortestUs := 0.0
	for _, count := range s.Losses {
		if count.Stalled >= repeatedLosses {
			shortestUs = max(shortestUs, min(certainLossUs, count.WorstUs/shorterThanLoss))
		}
	}
	pairs := slices.SortedFunc(maps.Keys(s.Losses), graph.CompareEdges)
	return slices.DeleteFunc(pairs, func(pair graph.Edge) bool { return s.Losses[pair].WorstUs < shortestUs })
}

func (j *lossJudge) judgeHost(host int, lossyPartners []int) {
	first := lossyPartners[0]
	others := slices.DeleteFunc(slices.Clone(j.retestedWith[host]), func(partner int) bool {
		return j.explains[partner] || partner == first
	})
	if retests := j.retestsOf(host, first, confirmations-len(others)); retests != nil {
		j.loss.Retests = append(j.loss.Retests, retests...)
		j.explains[host] = len(lossyPartners) >= confirmations
		return
	}
	suspect := j.sumUp(host, lossyPartners)
	if suspect.confirmedBy >= confirmations && !j.hasCleanPartner(suspect, others) {
		j.loss.Hosts = append(j.loss.Hosts, suspect)
		j.explains[host] = true
	}
}

// retestsOf lists what a suspect still needs: a retest with a partner that lost packets, and with that many others.
// Of the others, those that have lost none come first, since they could clear it.
func (j *lossJudge) retestsOf(host, lossyPartner, others int) []graph.Edge {
	var retests []graph.Edge
	if pair := graph.Pair(host, lossyPartner); !j.RetestedForLoss(pair) {
		retests = append(retests, pair)
	}
	for _, wantClean := range []bool{true, false} {
		partners := graph.Nearest(host, j.groupOf, others, func(partner int) bool {
			pair := graph.Pair(host, partner)
			isNew := !j.explains[partner] && partner != lossyPartner && !j.RetestedForLoss(pair)
			return isNew && j.Testable(pair) && (j.Losses[pair] == nil) == wantClean
		})
		for _, partner := range partners {
			retests = append(retests, graph.Pair(host, partner))
		}
		others -= len(partners)
	}
	return retests
}

func (j *lossJudge) sumUp(host int, lossyPartners []int) LossyHost {
	sum := LossyHost{Host: host, Partners: len(lossyPartners)}
	for _, partner := range lossyPartners {
		pair := graph.Pair(host, partner)
		count := j.Losses[pair]
		towardsHost := count.TowardsDst
		if host == pair.Src {
			towardsHost = count.TowardsSrc
		}
		sum.ResentTo += towardsHost
		sum.ResentBy += count.Total() - towardsHost
		sum.Stalled += count.Stalled
		sum.Trips += j.Trips(pair)
		if survey.LostAgain(count.InRetests, j.RetestTrips[pair]) {
			sum.confirmedBy++
		}
	}
	return sum
}

// hasCleanPartner reports whether a suspect lost nothing in a retest that was long enough to show its rate of loss.
func (j *lossJudge) hasCleanPartner(suspect LossyHost, partners []int) bool {
	lossRate := float64(suspect.ResentTo+suspect.ResentBy) / float64(suspect.Trips)
	return slices.ContainsFunc(partners, func(partner int) bool {
		pair := graph.Pair(suspect.Host, partner)
		expected := lossRate * float64(j.Trips(pair))
		return j.Losses[pair] == nil && expected >= expectedForClean
	})
}

func (j *lossJudge) judgeLink(pair graph.Edge) {
	switch {
	case j.explains[pair.Src] || j.explains[pair.Dst]:
	case survey.LostAgainAlone(j.Losses[pair].InRetests, j.RetestTrips[pair]):
		j.loss.Links = append(j.loss.Links, pair)
	case j.RetestedForLoss(pair):
		j.loss.Once = append(j.loss.Once, pair)
	default:
		j.loss.Retests = append(j.loss.Retests, pair)
	}
}
