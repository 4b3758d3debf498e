// Package plan decides what to launch and measure next. A plan reads the records
// so far and yields plain data, so it can be tested at any size without a cluster.
package plan

import (
	"fmt"
	"iter"
	"slices"
	"time"

	"commbench/results"
)

// A Plan yields launches one by one. Each launch's records are in the run before the next is asked for.
type Plan func(run *results.Run) iter.Seq[Launch]

// A Launch is one start of the ranks.
type Launch struct {
	// Side is the index of the build or setting to start.
	Side   int
	Layout Layout
	// Contact says how thoroughly the ranks try each other first.
	Contact Contact
	// Application runs the user's program in place of our ranks.
	Application bool
	// Steps is read once the launch's Start is in the run; each step's records are there before the next is asked for.
	Steps iter.Seq[Step]
}

// A Layout gives Slots[i] ranks to Hosts[i]. Without hosts, Slots[0] ranks start here.
type Layout struct {
	Hosts []string
	Slots []int
}

// Even gives each host the same number of ranks.
func Even(hosts []string, ppn int) Layout {
	return Layout{hosts, slices.Repeat([]int{ppn}, max(1, len(hosts)))}
}

// Ranks returns the number of ranks.
func (l Layout) Ranks() (ranks int) {
	for _, slots := range l.Slots {
		ranks += slots
	}
	return ranks
}

// Contact describes first contact.
type Contact struct {
	// All tries every pair, however many ranks there are.
	All bool
	// Fine grows the message in small steps, to find the largest that passes.
	Fine bool
	// Patience is how long a silent partner is waited for. Zero means the timeout.
	Patience time.Duration
}

// A Step runs one kernel at one size, on disjoint teams at once.
type Step struct {
	results.Variant
	Purpose  results.Purpose
	Bytes    int64
	Window   int
	Teams    [][]int
	Sampling Sampling
	// Round asks for one Round of all teams, in place of a Point for each.
	Round bool
	// Skip, if set, is recorded, and nothing is run.
	Skip *results.Skip
	// Planned is how many steps the plan expects to yield, for progress. Zero is unknown.
	Planned int `json:"-"`
}

// During describes a step for a message. A nil step is the start of the ranks.
func (s *Step) During() string {
	if s == nil {
		return "while MPI was starting"
	}
	return fmt.Sprintf("during %s at %s", s.Kernel, results.Size(s.Bytes).Text())
}

// slowestMBPerS is the rate below which a large repetition can be taken for a hang.
const slowestMBPerS = 10

// Patience is how long one repetition may take: the timeout, and the time that its data needs on a slow network.
func (s *Step) Patience(timeout time.Duration) time.Duration {
	if s == nil {
		return timeout
	}
	bytes := s.Bytes * int64(max(1, s.Window)*len(s.Teams[0]))
	return timeout + s.Imbalance + time.Duration(bytes/slowestMBPerS)*time.Microsecond
}

// Longest is more than a step with a time budget can take while it makes progress.
func (s *Step) Longest(timeout time.Duration) time.Duration {
	if s == nil {
		return 2 * timeout
	}
	return overrun*s.Sampling.Budget + (Floor+2)*s.Patience(timeout)
}

// Sampling says when a team has repeated enough.
type Sampling struct {
	// Floor is the fewest repetitions, and Cap, unless zero, the most.
	Floor, Cap int64
	// Budget is the time to spend past the floor.
	Budget time.Duration
	// Adaptive stops at half the budget if the median is well known, and overruns it if there are too few samples to know.
	Adaptive bool
}

// Exactly is sampling that takes that many repetitions.
func Exactly(reps int64) Sampling { return Sampling{Floor: reps, Cap: reps} }

const (
	// Floor is the fewest samples of a point: the fewest that give the median an interval.
	Floor = 6
	// enough samples make an interval worth reading, and are waited for up to overrun times the budget.
	enough, overrun = 30, 5
	// longestBatch bounds the time between data checks.
	longestBatch = 100 * time.Millisecond
)

// Next returns the size of the next batch, or 0 to stop. precise says whether the median is known to 1%.
func (s Sampling) Next(taken int64, spent, each time.Duration, precise func() bool) int64 {
	batch := max(1, int64(longestBatch/each))
	if s.Budget > 0 {
		batch = max(1, min(batch, int64(s.Budget/4/each)))
	}
	if spent < s.Budget {
		batch = min(batch, 1+int64((s.Budget-spent)/each))
	}
	if s.Cap > 0 {
		batch = min(batch, s.Cap-taken)
	}
	switch {
	case taken < s.Floor:
		return max(batch, min(s.Floor-taken, int64(longestBatch/each)))
	case !s.Adaptive && spent >= s.Budget:
		return 0
	case s.Adaptive && (spent >= overrun*s.Budget || spent >= s.Budget && taken >= enough || spent >= s.Budget/2 && precise()):
		return 0
	}
	return batch
}

// A Soak repeats a measurement for Duration, unless that is zero, by the clock Elapsed.
type Soak struct {
	Duration time.Duration
	Elapsed  func() time.Duration
}

// begin returns a function that says how much of the soak is left.
func (s Soak) begin() (left func() time.Duration) {
	if s.Duration == 0 {
		return func() time.Duration { return 0 }
	}
	until := s.Elapsed() + s.Duration
	return func() time.Duration { return until - s.Elapsed() }
}

// budget is the time for one of a pass's steps. Passes start short and double, up to an eighth of the soak:
// so one that is stopped early has covered everything, and a long one has few records.
func (s Soak) budget(left time.Duration, steps int) time.Duration {
	return max(time.Millisecond, min(left, min(s.Duration-left, s.Duration/8)/time.Duration(steps)))
}

// Repeat makes the same launch that many times, or until one goes wrong.
func Repeat(launch Launch, steps func(*results.Run) iter.Seq[Step], times int) Plan {
	return func(run *results.Run) iter.Seq[Launch] {
		return func(yield func(Launch) bool) {
			for range times {
				if launch.Steps = steps(run); !yield(launch) || run.Last().Faults != nil {
					return
				}
			}
		}
	}
}
