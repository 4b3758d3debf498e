// Package allpairs measures every pair of hosts, and every pair of ranks within a host, and reports how they differ.
// It blames nobody: package accept does that, after it has measured a slow pair again.
//
// plan.go and rounds.go decide what to measure. pairs.go, groups.go and stalls.go judge the records.
// report.go, tables.go and wording.go lay the judgements out.
package allpairs

import (
	"iter"
	"math"
	"slices"
	"time"

	"commbench/harness/plan"
	"commbench/results"
)

// Plan measures every pair of hosts, and every pair of ranks within a host.
type Plan struct {
	Sizes []int64
	// Reps, unless zero, is the exact number of timed repetitions for each pair.
	Reps int64
	// Partners, unless zero, limits how many partners each host meets.
	Partners int
	// Serial runs one pair at a time.
	Serial bool
	// EveryRank pairs all ranks of two hosts, in place of a sample.
	EveryRank bool
	// Launches is how many there will be at least, which share the messages that are each checked. Zero means one.
	Launches int
	plan.Soak
}

// Contact tries every pair first, if every pair of ranks is to be measured and each has a link of its own.
func (p Plan) Contact(layout plan.Layout) plan.Contact {
	oneRankEach := layout.Hosts != nil && len(layout.Hosts) == layout.Ranks()
	return plan.Contact{All: p.Partners == 0 && oneRankEach}
}

// Steps measures the latest launch. A soak begins with an ordinary pass.
func (p Plan) Steps(run *results.Run) iter.Seq[plan.Step] {
	return func(yield func(plan.Step) bool) {
		s := &survey{Plan: p, launch: run.Last(), yield: yield, sizes: slices.Clone(p.Sizes), left: p.Begin()}
		for s.pass() {
			if s.stepsInPass == 0 || len(s.sizes) == 0 || s.left() <= 0 {
				return
			}
			s.soakBudget = p.StepBudget(s.left(), s.stepsInPass)
		}
	}
}

// A survey takes one launch through its pairs. Its methods that return a bool report whether to go on.
type survey struct {
	Plan
	launch *results.Launch
	yield  func(plan.Step) bool
	// sizes has those of the plan's sizes that have not been skipped.
	sizes []int64

	// left says how much of a soak is left.
	left func() time.Duration
	// stepsInPass is how many steps of the first pass timed pairs.
	stepsInPass int
	// soakBudget is the time for each such step in the present pass. It is zero during the first.
	soakBudget time.Duration
}

// do runs a step. After the first pass, it stretches the timed steps to fill the soak, and stops when that ends.
func (s *survey) do(step plan.Step) bool {
	timesPairs := step.Purpose == results.PurposeSurvey
	if s.soakBudget > 0 {
		left := s.left()
		if left <= 0 {
			return false
		}
		if timesPairs {
			step.Sampling.Cap = math.MaxInt32
			step.Sampling.Budget = min(left, s.soakBudget)
		}
	} else if timesPairs {
		s.stepsInPass++
	}
	if !s.yield(step) {
		return false
	}
	return s.launch.Faults == nil
}

// pass measures each pair once.
func (s *survey) pass() bool {
	if !s.measureRounds(s.betweenHosts(s.launch.Start)) {
		return false
	}
	return s.measureRounds(slices.Values(s.withinHosts(s.launch.Start)))
}

// measureRounds measures rounds of one locality. The first round also shows roughly how fast their links are.
func (s *survey) measureRounds(rounds iter.Seq[round]) bool {
	checks := newCheckSchedule(rounds, s.Launches)
	mbPerS := 0.0
	for pairs := range rounds {
		if mbPerS == 0 {
			if !s.do(plan.Calibration(pairs)) {
				return false
			}
			mbPerS = plan.MedianRate(s.launch.Rounds[len(s.launch.Rounds)-1])
		}
		if !s.measureRound(pairs, mbPerS) {
			return false
		}
		if !s.check(checks.takeDue(pairs), checks.share, mbPerS) {
			return false
		}
	}
	return true
}

func (s *survey) measureRound(pairs round, mbPerS float64) bool {
	for _, bytes := range slices.Clone(s.sizes) {
		for _, step := range s.timedSteps(pairs, bytes, mbPerS) {
			step = plan.Budgeted(s.launch.Start, step)
			if !s.do(step) {
				return false
			}
			if step.Skip != nil {
				s.sizes = slices.DeleteFunc(s.sizes, func(size int64) bool { return size == bytes })
				break
			}
		}
	}
	return true
}

// timedSteps measure a round at one size: as a ping-pong, or as a stream each way in turn.
func (p Plan) timedSteps(pairs round, bytes int64, mbPerS float64) (steps []plan.Step) {
	atOnce := len(pairs)
	if p.Serial {
		atOnce = 1
	}
	for some := range slices.Chunk(pairs, atOnce) {
		if bytes <= LatencyUpTo {
			steps = append(steps, p.pingPong(some, bytes))
		} else {
			steps = append(steps, p.stream(some, bytes, mbPerS), p.stream(plan.Reversed(some), bytes, mbPerS))
		}
	}
	return steps
}

func (p Plan) pingPong(pairs round, bytes int64) plan.Step {
	step := plan.PingPongRound(pairs, results.PurposeSurvey, p.sampling(fewestRoundTrips, pingPongBudget))
	step.Bytes = bytes
	return step
}

func (p Plan) stream(pairs round, bytes int64, mbPerS float64) plan.Step {
	messages := windowUs * mbPerS / float64(bytes)
	window := int(max(1, min(plan.DefaultWindow, messages)))
	return plan.StreamRound(pairs, results.PurposeSurvey, bytes, window, p.sampling(fewestWindows, streamBudget))
}

// sampling gives a floor and a budget, unless the user asked for an exact number of repetitions.
func (p Plan) sampling(floor int64, budget time.Duration) plan.Sampling {
	if p.Reps > 0 {
		return plan.Exactly(p.Reps)
	}
	return plan.Sampling{Floor: floor, Budget: budget}
}

// check has some pairs exchange their share of the messages that are each checked.
func (s *survey) check(pairs round, share, mbPerS float64) bool {
	if pairs == nil {
		return true
	}
	pass := plan.IntegrityPass{Share: share}
	for _, bytes := range slices.Sorted(slices.Values(s.sizes)) {
		step := plan.PingPongRound(pairs, "", plan.Sampling{})
		step.Bytes = bytes
		thereAndBack := 2 * float64(bytes)
		step.Expected = time.Duration(thereAndBack/mbPerS) * time.Microsecond
		pass.Steps = append(pass.Steps, step)
	}
	return pass.Run(s.launch, s.do)
}
