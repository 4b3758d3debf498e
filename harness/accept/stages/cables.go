package stages

import (
	"slices"
	"time"

	"commbench/harness/accept/cables"
	"commbench/harness/accept/graph"
	"commbench/harness/plan"
	"commbench/results"
)

const (
	// Under a time limit, the cables leave the survey at least the time between these shares and surveyUntil.
	cableCoverUntil  = 0.3
	cableRetestUntil = 0.45
	// The round trips are planned up to cableTripPasses times, since a slow network makes too few in one round.
	cableTripPasses = 8
	// cableRetestPasses bounds how often the suspect cables are asked what they want next.
	// It has room for all the cables of one bad switch.
	cableRetestPasses = 40
	// cableLossBudget has room for a dozen of TCP's timeouts, which tells the rate of loss well enough.
	cableLossBudget = 2500 * time.Millisecond
	// A bad host is shown to the survey with shownPartners, which is what blaming it takes.
	// Slow ones are measured one at a time, so only shownSlowHosts of them are.
	shownPartners  = 2
	shownSlowHosts = 4
)

// A cableStepper yields the steps that test the cables between switches.
type cableStepper struct {
	*stepper
	planner *cables.Planner
}

// testCables comes before the survey, since a bad cable would make the hosts beyond it look bad.
func (s *stepper) testCables() bool {
	if !cables.HasRoutes(s.run) {
		return true
	}
	c := cableStepper{stepper: s, planner: cables.NewPlanner(s.run, &s.survey.Roster, s.hosts)}
	for _, stage := range []func() bool{c.streamAcross, c.tripAcross, c.retestLoss, c.retestSpeed, c.checkRoutes} {
		if !stage() {
			return false
		}
	}
	cables.LeaveOutBad(s.survey, s.run)
	return c.showBadHosts()
}

// showBadHosts measures the hosts that proved bad here again, for the survey, which names hosts.
// Its own rounds may miss them, since they are shorter and leave out the pairs that cross a bad cable.
func (c cableStepper) showBadHosts() bool {
	lossy := c.withNearPartners(c.planner.LossyHosts())
	slow := c.withNearPartners(graph.FirstFew(c.planner.SlowHosts(), shownSlowHosts))
	steps := inRounds(lossy, len(c.hosts), c.lossRetest)
	for _, e := range slow {
		steps = append(steps, c.bandwidthRetest([]graph.Edge{e}), c.bandwidthRetest([]graph.Edge{e.Reverse()}))
	}
	return c.doUntil(cableRetestUntil, steps...)
}

func (c cableStepper) withNearPartners(hosts []int) []graph.Edge {
	noGroups := make([]int, len(c.survey.Hosts))
	var edges []graph.Edge
	for _, host := range hosts {
		isTestable := func(partner int) bool { return c.survey.Testable(graph.Pair(host, partner)) }
		for _, partner := range graph.Nearest(host, noGroups, shownPartners, isTestable) {
			edges = append(edges, graph.Pair(host, partner))
		}
	}
	return c.retestable(edges)
}

// doAll takes a step for each round while there is time, and has the planner read them.
func (c cableStepper) doAll(until float64, rounds [][]graph.Edge, stepOf retestMaker) bool {
	for _, edges := range rounds {
		if !c.doUntil(until, stepOf(edges)) {
			return false
		}
	}
	if len(rounds) > 0 {
		c.planner.Update(c.run)
	}
	return true
}

func (c cableStepper) streams(purpose results.Purpose) retestMaker {
	return func(edges []graph.Edge) plan.Step { return c.streamStep(c.streamTeams(edges), purpose) }
}

func (c cableStepper) streamAcross() bool {
	return c.doAll(cableCoverUntil, c.planner.StreamRounds(), c.streams(results.PurposeCable))
}

func (c cableStepper) trips(edges []graph.Edge) plan.Step {
	return c.tripStep(edges, results.PurposeCable, plan.LossTrips, lossRetestBudget)
}

func (c cableStepper) tripAcross() bool {
	for range cableTripPasses {
		if !c.doAll(cableCoverUntil, c.planner.TripRounds(), c.trips) {
			return false
		}
	}
	return true
}

func (c cableStepper) retestLoss() bool {
	for range cableRetestPasses {
		rounds, trips := c.planner.LossRetests()
		if len(rounds) == 0 {
			break
		}
		retest := func(edges []graph.Edge) plan.Step {
			return c.tripStep(edges, results.PurposeCableRetest, trips, cableLossBudget)
		}
		if !c.doAll(cableRetestUntil, rounds, retest) {
			return false
		}
	}
	return true
}

func (c cableStepper) retestSpeed() bool {
	retest := c.streams(results.PurposeCableRetest)
	if !c.doAll(cableRetestUntil, c.planner.QuickRetests(), retest) {
		return false
	}
	for range cableRetestPasses {
		retests, control := c.planner.Retests()
		if len(retests) == 0 || !c.HasTime(cableRetestUntil) {
			break
		}
		if !c.doAll(cableRetestUntil, slices.Collect(slices.Chunk(retests, 1)), retest) {
			return false
		}
		// The retests count for nothing without their control, so it may run later than they.
		if !c.doAll(retestUntil, [][]graph.Edge{{control}}, c.streams(results.PurposeCableControl)) {
			return false
		}
	}
	return true
}

// checkRoutes measures more paths around the faults, and retests those that prove bad.
func (c cableStepper) checkRoutes() bool {
	trips, streams := c.planner.RouteChecks()
	if trips == nil && streams == nil {
		return true
	}
	if !c.doAll(cableRetestUntil, trips, c.trips) {
		return false
	}
	if !c.doAll(cableRetestUntil, streams, c.streams(results.PurposeCableRetest)) {
		return false
	}
	return c.retestLoss() && c.retestSpeed()
}
