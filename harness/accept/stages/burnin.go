package stages

import (
	"slices"
	"time"

	"commbench/harness/accept/blame"
	"commbench/harness/accept/graph"
	"commbench/harness/accept/schedule"
	"commbench/harness/accept/watch"
	"commbench/harness/plan"
	"commbench/kernels/catalog"
	"commbench/results"
)

const (
	// The other stages make way for a pass of the watch after longestIdle, so that a spell is seen during them too.
	longestIdle = 1500 * time.Millisecond
	// watchTripBudget is a pass's time for small round trips.
	watchTripBudget = 150 * time.Millisecond
	// The passes go round watchPartners for each host. The watch remembers what is usual with each of them.
	watchPartners = 15
	// One pass in passesPerCheck is followed by checked messages, and one in passesPerLoad by load on all hosts.
	passesPerCheck = 4
	passesPerLoad  = 16
	// The burn-in ends after mostWrongData wrong messages that no host explains. More would add nothing.
	mostWrongData = 64
)

// A watching is the burn-in within one launch.
type watching struct {
	*watch.Launch
	// hosts are in the order of their switches.
	hosts  []int
	passes int
	// corrupt marks the hosts that damage data.
	corrupt map[int]bool
}

// beginWatch needs the streams to have been sized.
func (s *stepper) beginWatch() bool {
	if s.Watcher == nil {
		return true
	}
	groups := blame.TopologyGroups(s.survey)
	if groups == nil {
		groups = s.diagnose().Bandwidth.Islands
	}
	s.watching = &watching{hosts: s.hostsBySwitch(), corrupt: map[int]bool{}}
	s.watching.Launch = s.Watcher.On(watch.Bench{
		Rail:     s.run.Rail,
		Roster:   &s.survey.Roster,
		Start:    s.run.Last().Start,
		GroupOf:  graph.Membership(len(s.survey.Hosts), groups),
		Trips:    s.watchTrips,
		Streams:  func(edges []graph.Edge) plan.Step { return s.trialStream(edges, results.PurposeWatch) },
		IsUsable: s.isWatchable,
		Yield:    s.yield,
	})
	return true
}

func (s *stepper) watchTrips(edges []graph.Edge, isRetest bool) plan.Step {
	if isRetest {
		return s.lossRetest(edges)
	}
	return s.tripStep(edges, results.PurposeWatch, 0, watchTripBudget)
}

func (s *stepper) isWatchable(e graph.Edge) bool {
	return s.survey.Testable(e) && !s.watching.corrupt[e.Src] && !s.watching.corrupt[e.Dst]
}

// watchIfDue makes a pass, if this is a burn-in and the other stages have kept it waiting.
func (s *stepper) watchIfDue() bool {
	return s.watching == nil || s.Watcher.Idle() < longestIdle || s.watchPass()
}

// watchPass gives every second pass to the neighbours, whose streams share no cable.
func (s *stepper) watchPass() bool {
	w := s.watching
	w.passes++
	const neighbourRounds = 2
	rounds := schedule.RoundsFor(len(w.hosts), watchPartners)
	round := w.passes / 2 % min(neighbourRounds, len(rounds))
	if others := graph.Without(rounds, []int{0, 1}); w.passes%2 == 0 && len(others) > 0 {
		round = others[w.passes/2%len(others)]
	}
	edges := s.watchable(schedule.Pairs(w.hosts, round))
	if len(edges) > 0 && !w.Pass(edges) {
		return false
	}
	edges = s.pairsOfLeftOver(edges)
	return len(edges) == 0 || w.Pass(edges)
}

// pairsOfLeftOver finds a near partner for each host that a round has left out, as with an odd number of hosts.
func (s *stepper) pairsOfLeftOver(round []graph.Edge) []graph.Edge {
	wasMeasured := graph.Partners(round)
	isTaken := map[int]bool{}
	var edges []graph.Edge
	for _, host := range s.watching.hosts {
		if wasMeasured[host] != nil || isTaken[host] || s.watching.corrupt[host] {
			continue
		}
		isFree := func(other int) bool { return !isTaken[other] && s.isWatchable(graph.Pair(host, other)) }
		for _, partner := range graph.Nearest(host, s.watching.GroupOf, 1, isFree) {
			isTaken[host], isTaken[partner] = true, true
			edges = append(edges, graph.Pair(host, partner))
		}
	}
	return edges
}

func (s *stepper) watchable(edges []graph.Edge) []graph.Edge {
	return slices.DeleteFunc(edges, func(e graph.Edge) bool { return !s.isWatchable(e) })
}

// endWatch records what the watch has seen so far. A launch that is the last one first watches until the time is up.
func (s *stepper) endWatch() bool {
	if s.watching == nil {
		return true
	}
	for s.WatchesToEnd && s.Elapsed() < s.Duration && s.excluded == nil && s.canWatch() {
		wrongBefore := s.watching.WrongData
		if !s.watchPass() || !s.stress() {
			return false
		}
		if s.watching.WrongData > wrongBefore && !s.dropCorruptHosts() {
			return false
		}
		for _, name := range s.Watcher.Unfit() {
			if s.CanRelaunch && s.survey.Present[s.survey.Index(name)] {
				s.excluded = append(s.excluded, name)
			}
		}
	}
	return s.watching.Flush()
}

func (s *stepper) canWatch() bool {
	return s.watching.WrongData < mostWrongData && len(s.watching.hosts)-len(s.watching.corrupt) >= 2
}

// stress now and then checks messages one by one, and loads the whole fabric.
func (s *stepper) stress() bool {
	w := s.watching
	var steps []plan.Step
	if w.passes%passesPerCheck == 0 {
		round := w.passes / passesPerCheck % min(watchPartners, plan.Rounds(len(w.hosts)))
		edges := s.watchable(schedule.Pairs(w.hosts, round))
		steps = append(steps, s.checkWindows(edges, plan.CheckedMessages))
		steps[0].Sampling.Budget = watchTripBudget
	}
	if w.passes%passesPerLoad == 0 {
		hosts := slices.DeleteFunc(slices.Clone(w.hosts), func(host int) bool { return w.corrupt[host] })
		steps = append(steps, s.loadStep(catalog.Alltoall, s.loadTeams(hosts), quickLoadBudget))
	}
	for _, step := range steps {
		if len(step.Teams) > 0 && !w.Do(step) {
			return false
		}
	}
	return true
}

func (s *stepper) dropCorruptHosts() bool {
	// The time limit was for the first stages.
	s.Limit = 0
	if !s.recheckData() {
		return false
	}
	for _, host := range s.judgeCorruption().Hosts {
		s.watching.corrupt[host] = true
	}
	return true
}
