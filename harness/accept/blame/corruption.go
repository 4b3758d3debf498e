package blame

import (
	"slices"

	"commbench/harness/accept/graph"
	"commbench/harness/accept/survey"
	"commbench/results"
)

// Corruption is the judgement of data that arrived wrong.
type Corruption struct {
	// Hosts had wrong data with several partners, and far more of it than the other hosts.
	Hosts []int
	// Retests lists the pairs whose messages should be checked at length.
	Retests []graph.Edge
	// Checked counts, for each host, the messages that it received and found right, one by one.
	Checked []int64
}

type corruptionJudge struct {
	survey    *survey.Survey
	integrity *survey.Integrity
	// enough is how many right messages make a whole retest.
	enough float64
	// wrongWith lists, for each host, the partners with which it had wrong data.
	wrongWith  map[int][]int
	corruption Corruption
	// noGroups puts every host in no group.
	noGroups []int
}

// JudgeCorruption names the hosts that damage data. A pair counts as retested once it has had enough right messages.
func JudgeCorruption(s *survey.Survey, run *results.Run, enough int64) Corruption {
	integrity := s.ReadIntegrity(run)
	j := &corruptionJudge{survey: s, integrity: integrity, enough: float64(enough)}
	j.noGroups = graph.Membership(len(s.Hosts), nil)
	j.corruption.Checked = integrity.Right
	j.wrongWith = graph.Partners(pairsWithWrongData(integrity))

	chances := map[int]float64{}
	for host := range j.wrongWith {
		own := integrity.Hosts[host]
		chances[host] = own.Chance(integrity.All.Minus(own))
	}
	// The likeliest culprit comes first, and accounts for its pairs.
	involved := leastLikelyByChance(chances)
	for _, host := range involved {
		chanceOfAnyHost := chances[host] * float64(len(s.Hosts))
		if len(j.unexplained(host)) >= confirmations && chanceOfAnyHost < corruptionChance {
			j.corruption.Hosts = append(j.corruption.Hosts, host)
		}
	}
	for _, host := range involved {
		partners := j.unexplained(host)
		if len(partners) > 0 && !j.isCulprit(host) {
			j.askForRetests(host, partners)
		}
	}
	return j.corruption
}

func pairsWithWrongData(integrity *survey.Integrity) []graph.Edge {
	var pairs []graph.Edge
	for pair, tally := range integrity.Pairs {
		if tally.Events > 0 {
			pairs = append(pairs, pair)
		}
	}
	slices.SortFunc(pairs, graph.CompareEdges)
	return pairs
}

func (j *corruptionJudge) isCulprit(host int) bool { return slices.Contains(j.corruption.Hosts, host) }

// unexplained lists the partners with which a host had wrong data, and which are not culprits themselves.
func (j *corruptionJudge) unexplained(host int) []int {
	return slices.DeleteFunc(slices.Clone(j.wrongWith[host]), j.isCulprit)
}

// askForRetests asks for the pairs that would show whether a host is the cause of its wrong data with some partners.
func (j *corruptionJudge) askForRetests(host int, wrongWith []int) {
	neighbours := graph.Nearest(host, j.noGroups, recheckPartners, func(partner int) bool {
		return j.survey.Testable(graph.Pair(host, partner)) && !j.isCulprit(partner)
	})
	for _, partner := range neighbours {
		if !slices.Contains(wrongWith, partner) {
			j.askUnlessSettled(graph.Pair(host, partner), j.enough)
		}
	}
	if len(wrongWith) < confirmations {
		return
	}
	j.askUnlessSettled(graph.Pair(wrongWith[0], wrongWith[1]), controlLength*j.enough)
	for _, partner := range wrongWith[:confirmations] {
		j.askUnlessSettled(graph.Pair(host, partner), j.enough)
	}
}

// askUnlessSettled asks for a retest of a pair. One without wrong data is settled by that many right messages.
// One with wrong data is settled once its rate is known well enough.
func (j *corruptionJudge) askUnlessSettled(pair graph.Edge, rightMessages float64) {
	tally := j.integrity.Pairs[pair]
	settled := tally.Trials >= rightMessages
	if tally.Events > 0 {
		settled = tally.Events >= enoughWrong || tally.Trials >= enoughWrong*j.enough
	}
	if !settled {
		j.corruption.Retests = append(j.corruption.Retests, pair)
	}
}
