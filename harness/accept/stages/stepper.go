// Package stages yields the steps of one launch of an acceptance. It surveys the pairs of hosts, retests what the
// judges suspect, and loads the fabric.
package stages

import (
	"slices"
	"time"

	"commbench/harness/accept/blame"
	"commbench/harness/accept/graph"
	"commbench/harness/accept/survey"
	"commbench/harness/accept/watch"
	"commbench/harness/plan"
	"commbench/results"
)

// A Clock tells how much of a time limit has passed. A Limit of zero is none.
type Clock struct {
	Limit   time.Duration
	Elapsed func() time.Duration
}

// HasTime reports whether less than a share of the time limit has passed.
func (c Clock) HasTime(share float64) bool {
	return c.Limit == 0 || float64(c.Elapsed()) < share*float64(c.Limit)
}

// Settings say how a launch is measured.
type Settings struct {
	Clock
	// Quick gives each host a few partners, in place of all.
	Quick bool
	// CanRelaunch says that the launch may end early, to be made again without some hosts.
	CanRelaunch bool
	// Patience is how long a healthy network may keep a rank waiting. If it is zero, the steps have no deadline.
	Patience time.Duration
	// OnlyRetests says that the hosts have been measured, and are back only to settle a doubt.
	OnlyRetests bool

	// Watcher is set in a burn-in, which lasts until Duration has elapsed.
	Watcher  *watch.Watcher
	Duration time.Duration
	// WatchesToEnd says that this launch goes on until then, and OnlyWatches that it does nothing else.
	WatchesToEnd, OnlyWatches bool
}

// Run yields the steps of the run's latest launch. It returns the hosts without which that should be made again.
func Run(settings Settings, run *results.Run, yield func(plan.Step) bool) (excluded []string) {
	s := newStepper(settings, run, yield)
	s.runStages()
	return s.excluded
}

// A stepper yields the steps of one launch. Each of its methods that takes steps reports whether to go on.
type stepper struct {
	Settings
	run    *results.Run
	survey *survey.Survey
	yield  func(plan.Step) bool

	// hosts are this launch's, as the survey numbers them.
	hosts []int
	// ranks has, for each host, the ranks that stream. All hosts have the same number.
	ranks map[int][]int
	// mbPerS is the rough bandwidth of a link. A stream's bytes and window are chosen to suit it.
	mbPerS float64
	bytes  int64
	window int

	// diagnosis is the latest one, and is of that revision of the survey.
	diagnosis         *blame.Diagnosis
	diagnosedRevision int

	// skipped marks the hosts that are so bad that the survey goes on without them.
	skipped       map[int]bool
	interruptions int
	// excluded has the hosts for which the launch ends early, to be made again without them.
	excluded []string
	// watching is set in a burn-in, once the streams have been sized.
	watching *watching
}

func newStepper(settings Settings, run *results.Run, yield func(plan.Step) bool) *stepper {
	s := &stepper{
		Settings: settings,
		run:      run,
		survey:   survey.Read(run),
		yield:    yield,
		ranks:    map[int][]int{},
		skipped:  map[int]bool{},
	}
	start := run.Last().Start
	ranksByHost := start.RanksByHost()
	streams := MostStreams
	for _, ranks := range ranksByHost {
		streams = min(streams, len(ranks))
	}
	for i, ranks := range ranksByHost {
		host := s.survey.Index(start.Hosts[i].Name)
		s.hosts = append(s.hosts, host)
		s.ranks[host] = ranks[:streams]
	}
	slices.Sort(s.hosts)
	s.hosts = slices.Compact(s.hosts)
	return s
}

func (s *stepper) runStages() {
	if len(s.hosts) < 2 {
		return
	}
	stages := []func() bool{s.calibrate, s.beginWatch}
	switch {
	case s.OnlyWatches:
	case s.OnlyRetests:
		stages = append(stages, s.testCables, s.retest)
	default:
		stages = append(stages, s.testCables, s.surveyPairs, s.retest, s.retestChanges, s.findMildFaults, s.checkData)
		stages = append(stages, s.clusterStages()...)
	}
	stages = append(stages, s.endWatch)
	for _, stage := range stages {
		if !stage() {
			return
		}
	}
}

// clusterStages are those that a single rail leaves out. The hosts around a focus are too few to load an uplink.
func (s *stepper) clusterStages() []func() bool {
	switch {
	case s.run.Rail != "":
		return nil
	case s.isFocused():
		return []func() bool{s.measureQuietLatency, s.loadAll, s.measureWhole}
	}
	return []func() bool{s.measureQuietLatency, s.loadUplinks, s.searchBottleneck, s.loadAll, s.measureWhole}
}

func (s *stepper) limits() results.Limits { return s.run.Header.Acceptance.Limits }

func (s *stepper) isFocused() bool { return s.run.Header.Acceptance.Focus != nil }

// do yields the steps that have teams, and adds their records to the survey.
func (s *stepper) do(steps ...plan.Step) bool {
	for _, step := range steps {
		if len(step.Teams) == 0 {
			continue
		}
		// How long a loaded uplink takes is not known beforehand.
		loadsUplink := step.Purpose == results.PurposeUplink || step.Purpose == results.PurposeBottleneck
		if step.Round && s.Patience > 0 && !loadsUplink {
			step.Deadline = s.Patience + deadlineBudgets*step.Sampling.Budget
		}
		if !s.watchIfDue() || !s.yield(step) {
			return false
		}
	}
	s.survey.Update(s.run)
	return true
}

// doUntil is like do, but leaves the steps out once that share of the time limit has passed.
func (s *stepper) doUntil(share float64, steps ...plan.Step) bool {
	if !s.HasTime(share) {
		return true
	}
	return s.do(steps...)
}

// doEachUntil looks at the time before each step.
func (s *stepper) doEachUntil(share float64, steps []plan.Step) bool {
	for _, step := range steps {
		if !s.doUntil(share, step) {
			return false
		}
	}
	return true
}

// diagnose judges the survey, unless it is as it was the last time. The Uplinks may then be out of date.
func (s *stepper) diagnose() blame.Diagnosis {
	if s.diagnosis == nil || s.diagnosedRevision != s.survey.Revision {
		s.diagnosis = new(blame.Diagnose(s.survey, s.limits()))
		s.diagnosedRevision = s.survey.Revision
	}
	return *s.diagnosis
}

// healthy returns those of some hosts that are in this launch and are not culprits.
func (s *stepper) healthy(d *blame.Diagnosis, hosts []int) []int {
	return slices.DeleteFunc(slices.Clone(hosts), func(host int) bool {
		return !s.survey.Present[host] || d.IsCulprit(host)
	})
}

func (s *stepper) isSkipped(e graph.Edge) bool {
	return s.skipped[e.Src] || s.skipped[e.Dst] || s.survey.IsLeftOut(e)
}

// streamTeams makes a team of each edge, with all the streams of both hosts.
func (s *stepper) streamTeams(edges []graph.Edge) [][]int {
	var teams [][]int
	for _, e := range edges {
		teams = append(teams, slices.Concat(s.ranks[e.Src], s.ranks[e.Dst]))
	}
	return teams
}

// firstRankTeams makes a team of each edge, with one rank of each host.
func (s *stepper) firstRankTeams(edges []graph.Edge) [][]int {
	var teams [][]int
	for _, e := range edges {
		teams = append(teams, []int{s.ranks[e.Src][0], s.ranks[e.Dst][0]})
	}
	return teams
}

// pooledPurposes are those of the streams that are judged many together, so that each needs few repetitions.
var pooledPurposes = []results.Purpose{
	results.PurposeSurvey, results.PurposeCrowd, results.PurposeTrial, results.PurposeControl, results.PurposeWatch,
}

// streamStep measures the bandwidth from the first half of each team to its second half.
func (s *stepper) streamStep(teams [][]int, purpose results.Purpose) plan.Step {
	sampling := plan.Sampling{Floor: fewestStreamReps, Cap: mostStreamReps, Budget: streamBudget, Limit: streamLimit}
	if s.Quick || slices.Contains(pooledPurposes, purpose) {
		sampling.Cap = fewestStreamReps
	}
	step := plan.StreamRound(teams, purpose, s.bytes, s.window, sampling)
	step.Fit = streamTime
	return step
}

// streamBothWays measures one direction of each team, and then the other.
func (s *stepper) streamBothWays(teams [][]int, purpose results.Purpose) []plan.Step {
	return []plan.Step{s.streamStep(teams, purpose), s.streamStep(plan.Reversed(teams), purpose)}
}

// tripStep makes small round trips between the first ranks of each edge's hosts.
func (s *stepper) tripStep(edges []graph.Edge, purpose results.Purpose, trips int64, budget time.Duration) plan.Step {
	sampling := plan.Sampling{Floor: plan.Floor, Cap: trips, Budget: budget, Limit: budget + tripOverrun}
	return plan.PingPongRound(s.firstRankTeams(edges), purpose, sampling)
}

// bytesIn returns about how much a link carries in that time.
func (s *stepper) bytesIn(duration time.Duration) int64 {
	return int64(s.mbPerS * float64(duration.Microseconds()))
}
