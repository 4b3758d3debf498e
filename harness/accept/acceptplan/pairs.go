package acceptplan

import (
	"cmp"
	"slices"
	"time"

	"commbench/harness/accept/graph"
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
		step := plan.Calibration(s.streamTeams(pairsOf(s.hosts, round)))
		step.Fit = streamTime
		if !s.do(step) {
			return false
		}
		if latest := s.latestRound(); latest != nil {
			s.mbPerS = max(s.mbPerS, plan.MedianRate(latest))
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

// A schedule lists the rounds of a survey, and the small round trips that a pair makes in each.
type schedule struct {
	rounds []int
	trips  int64
	budget time.Duration
}

func (s *stepper) schedule() schedule {
	const allPartners = 0
	all := schedule{rounds: plan.Screen(len(s.hosts), allPartners), trips: surveyTrips, budget: surveyTripBudget}
	if s.Quick {
		all = schedule{rounds: plan.Screen(len(s.hosts), quickPartners), trips: quickTrips, budget: quickTripBudget}
	}
	shares := min(len(all.rounds), mostTripShares)
	return schedule{rounds: all.rounds, trips: all.trips / int64(shares), budget: all.budget / time.Duration(shares)}
}

// surveyPairs measures the pairs that no earlier launch has measured.
// Under a time limit, it gives every host a partner, and then measures as many pairs as fit.
func (s *stepper) surveyPairs() bool {
	schedule := s.schedule()
	roundsForEveryHost := len(plan.Screen(len(s.hosts), 1))
	roundsForFewPartners := len(plan.Screen(len(s.hosts), quickPartners))
	for done, round := range schedule.rounds {
		if done >= roundsForEveryHost && !s.hasTime(surveyUntil) {
			break
		}
		if !s.surveyRound(round, schedule) {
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
	return s.measureBestPairAlone(pairsOf(s.hosts, schedule.rounds[0]))
}

func (s *stepper) surveyRound(round int, schedule schedule) bool {
	edges := slices.DeleteFunc(pairsOf(s.hosts, round), func(e graph.Edge) bool {
		return s.survey.Covered(e) || s.isSkipped(e)
	})
	if len(edges) == 0 {
		return true
	}
	latency := s.tripStep(edges, results.PurposeSurvey, schedule.trips, schedule.budget)
	latency.Planned = stepsPerRound*len(schedule.rounds) + otherSteps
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
	best := slices.MaxFunc(edges, func(a, b graph.Edge) int {
		return cmp.Compare(s.survey.MBPerS(a), s.survey.MBPerS(b))
	})
	alone := []graph.Edge{best}
	return s.do(s.bandwidthRetest(alone), s.latencyRetest(alone))
}
