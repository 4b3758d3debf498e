package stages

import (
	"slices"
	"time"

	"commbench/harness/accept/blame"
	"commbench/harness/accept/graph"
	"commbench/harness/accept/schedule"
	"commbench/harness/plan"
	"commbench/results"
)

// For the progress bar: each round of the survey has a step for latency and one for each direction's bandwidth,
// and the other stages have about otherSteps.
const (
	stepsPerRound = 3
	otherSteps    = 8
)

// calibrate sizes the streams to the links, and shows which port of each host carries the bytes.
func (s *stepper) calibrate() bool {
	for _, round := range plan.Screen(len(s.hosts), calibrationPartners) {
		step := plan.Calibration(s.streamTeams(schedule.Pairs(s.hosts, round)))
		step.Fit = streamTime
		if !s.do(step) {
			return false
		}
	}
	// A burn-in keeps the size of its streams, even if it has to start again during a spell.
	launches := s.run.Launches
	if !s.OnlyWatches {
		launches = launches[len(launches)-1:]
	}
	for _, launch := range launches {
		for _, round := range launch.Rounds {
			if round.Purpose == results.PurposeCalibrate {
				s.mbPerS = max(s.mbPerS, plan.MedianRate(round))
			}
		}
	}
	streams := len(s.ranks[s.hosts[0]])
	perStream := s.bytesIn(streamTime) / int64(streams)
	s.bytes = plan.PowerOfTwo(perStream, smallestStreamed, largestStreamed)
	s.window = int(max(1, min(plan.DefaultWindow, perStream/s.bytes)))
	return true
}

func (s *stepper) latestRound() *results.Measurement {
	rounds := s.run.Last().Rounds
	if len(rounds) == 0 {
		return nil
	}
	return rounds[len(rounds)-1]
}

// A surveyPlan lists the rounds of a survey, and the small round trips that a pair makes in each.
type surveyPlan struct {
	rounds []int
	trips  int64
	budget time.Duration
}

func (s *stepper) planSurvey() surveyPlan {
	const allPartners = 0
	partners := allPartners
	all := surveyPlan{trips: surveyTrips, budget: surveyTripBudget}
	if s.Quick {
		partners = quickPartners
		all = surveyPlan{trips: quickTrips, budget: quickTripBudget}
	}
	all.rounds = schedule.RoundsFor(len(s.hosts), partners)
	shares := min(len(all.rounds), mostTripShares)
	return surveyPlan{rounds: all.rounds, trips: all.trips / int64(shares), budget: all.budget / time.Duration(shares)}
}

// surveyPairs measures the pairs that no earlier launch has measured.
// Under a time limit, it gives every host a partner, and then measures as many pairs as fit.
func (s *stepper) surveyPairs() bool {
	planned := s.planSurvey()
	hosts := s.hostsBySwitch()
	roundsForEveryHost := len(plan.Screen(len(s.hosts), 1))
	roundsForFewPartners := len(plan.Screen(len(s.hosts), quickPartners))
	for done, round := range planned.rounds {
		if done >= roundsForEveryHost && !s.HasTime(surveyUntil) {
			break
		}
		if !s.surveyRound(schedule.Pairs(hosts, round), planned) {
			return false
		}
		// A slow host can be told from a slow link or uplink once every host has had a few partners.
		if done+1 != roundsForFewPartners {
			continue
		}
		if !s.settleSevereSlowness() {
			return false
		}
	}
	return s.surveyLeftOutHosts(planned) &&
		s.surveyScatteredIslands(hosts, planned) &&
		s.measureBestPairAlone(schedule.Pairs(hosts, planned.rounds[0])) &&
		s.measureCrowdedPairsAlone(schedule.Pairs(hosts, schedule.FarRound(len(hosts)))) &&
		s.surveyAcrossTiers(hosts, planned) &&
		s.joinPieces()
}

// hostsBySwitch orders the hosts so that those of each switch in the user's topology are neighbours.
func (s *stepper) hostsBySwitch() []int {
	groupOf := graph.Membership(len(s.survey.Hosts), blame.TopologyGroups(s.survey))
	return slices.SortedStableFunc(slices.Values(s.hosts), func(a, b int) int { return groupOf[a] - groupOf[b] })
}

// surveyScatteredIslands measures all the pairs of a small cluster, if it seems to have groups with slow links between
// them, and a quick survey has left those in pieces.
func (s *stepper) surveyScatteredIslands(hosts []int, planned surveyPlan) bool {
	if !s.Quick || len(hosts) >= largeCluster {
		return true
	}
	if pieces := s.pieces(); len(pieces) <= fewPieces || len(pieces[1]) < 2 {
		return true
	}
	for round := range plan.Rounds(len(hosts)) {
		if s.HasTime(surveyUntil) && !s.surveyRound(schedule.Pairs(hosts, round), planned) {
			return false
		}
	}
	return true
}

// surveyAcrossTiers measures more latencies wherever neighbours seem to be on different switches. One disturbed
// latency could otherwise split a switch in two, and the streams between its halves would pass for those of an uplink.
func (s *stepper) surveyAcrossTiers(hosts []int, planned surveyPlan) bool {
	if s.survey.Switches != nil {
		return true
	}
	groupOf := graph.Membership(len(s.survey.Hosts), s.diagnose().Groups)
	var edges []graph.Edge
	for i := 1; i < len(hosts); i++ {
		if groupOf[hosts[i-1]] == groupOf[hosts[i]] {
			continue
		}
		bridge := graph.Pair(hosts[max(0, i-2)], hosts[min(i+1, len(hosts)-1)])
		if s.survey.Trips(bridge) == 0 {
			edges = append(edges, bridge)
		}
	}
	for _, round := range schedule.Disjoint(s.retestable(edges), len(hosts)) {
		if !s.doUntil(batchesUntil, s.tripStep(round, results.PurposeSurvey, planned.trips, planned.budget)) {
			return false
		}
	}
	return true
}

// surveyLeftOutHosts finds another partner for each host whose pairs all crossed a known fault, such as a bad cable.
func (s *stepper) surveyLeftOutHosts(planned surveyPlan) bool {
	groupOf := graph.Membership(len(s.survey.Hosts), blame.TopologyGroups(s.survey))
	var edges []graph.Edge
	for _, host := range s.hosts {
		if s.survey.SurveyTrips[host] > 0 {
			continue
		}
		isUsable := func(partner int) bool {
			return s.survey.Present[partner] && !s.isSkipped(graph.Pair(host, partner))
		}
		for _, partner := range graph.Nearest(host, groupOf, 1, isUsable) {
			edges = append(edges, graph.Pair(host, partner))
		}
	}
	for _, round := range schedule.Disjoint(edges, len(s.hosts)) {
		if !s.surveyRound(round, planned) {
			return false
		}
	}
	return true
}

func (s *stepper) surveyRound(edges []graph.Edge, planned surveyPlan) bool {
	edges = slices.DeleteFunc(edges, func(e graph.Edge) bool {
		return s.survey.Covered(e) || s.isSkipped(e)
	})
	if len(edges) == 0 {
		return true
	}
	latency := s.tripStep(edges, results.PurposeSurvey, planned.trips, planned.budget)
	latency.Planned = stepsPerRound*len(planned.rounds) + otherSteps
	if !s.do(latency) {
		return false
	}
	if !s.settleSevereLoss() {
		return false
	}
	edges = slices.DeleteFunc(edges, s.isSkipped)
	return s.do(s.streamBothWays(s.streamTeams(edges), results.PurposeSurvey)...)
}

// measureBestPairAlone shows what the cluster can do, for any limit that it is judged by now or later.
func (s *stepper) measureBestPairAlone(edges []graph.Edge) bool {
	alone := []graph.Edge{slices.MaxFunc(edges, s.compareBandwidths)}
	return s.do(s.bandwidthRetest(alone), s.latencyRetest(alone))
}
