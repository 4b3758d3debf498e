// Package plan decides what to launch and measure next. A plan reads the records
// so far and yields plain data, so it can be tested at any size without a cluster.
package plan

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"time"

	"commbench/results"
	"commbench/results/words"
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
	// Screen begins with many small messages, which a host that loses packets by the percent cannot get through.
	Screen bool
	// Patience is how long a silent partner is waited for. Zero means the timeout.
	Patience time.Duration
}

// Wait returns how long a silent partner is waited for, under a timeout.
func (c Contact) Wait(timeout time.Duration) time.Duration {
	return min(cmp.Or(c.Patience, timeout), timeout)
}

// A Task runs one kernel at one size, on disjoint teams at once.
type Task struct {
	results.Variant
	Bytes int64
	// Window is how many messages a stream keeps in flight.
	Window int
	Teams  [][]int
}

// A Step measures its task.
type Step struct {
	Task
	// Background tasks run on other ranks, again and again, until the step's own task has ended.
	// Their data is checked, and they are not timed.
	Background []Task `json:",omitempty"`
	Purpose    results.Purpose
	Sampling   Sampling
	// Round asks for one Round of all teams, in place of a Point for each.
	Round bool
	// CheckEach sends messages that each have their own pattern and are checked, and times nothing.
	// Sampling then counts messages.
	CheckEach bool `json:",omitempty"`
	// Turns, if set, takes the place of Bytes and Sampling.
	Turns *Turns `json:",omitempty"`
	// Expected is about how long a repetition takes, by earlier steps, or 0. Warm says that it has been warmed up for.
	Expected time.Duration `json:",omitempty"`
	Warm     bool          `json:",omitempty"`
	// Fit, unless zero, is about how long a stream's repetition should take. A far slower team sends less.
	Fit time.Duration `json:",omitempty"`
	// Deadline, unless zero, is the time after which the step is given up, and its launch with it.
	Deadline time.Duration `json:"-"`
	// Skip, if set, is recorded, and nothing is run.
	Skip *results.Skip
	// Planned is how many steps the plan expects to yield, for progress. Zero is unknown.
	Planned int `json:"-"`
}

// AllTeams returns the teams of the step's own task, and then those of its background tasks.
func (s *Step) AllTeams() [][]int {
	teams := slices.Clone(s.Teams)
	for _, task := range s.Background {
		teams = append(teams, task.Teams...)
	}
	return teams
}

// Turns times each of a few sizes in turn, Count times over, with Reps repetitions each time.
type Turns struct {
	Sizes       []int64
	Count, Reps int
}

// During describes a step for a message. A nil step is the start of the ranks.
func (s *Step) During() string {
	if s == nil {
		return "while MPI was starting"
	}
	return fmt.Sprintf("during %s at %s", s.Kernel, words.Size(s.Bytes).Text())
}

const (
	// slowestMBPerS is the rate below which a large message can be taken for a hang.
	slowestMBPerS = 10
	// A repetition may take this many times what was expected of it.
	expectedLeeway = 3
)

// Patience is how long one repetition may take: the timeout, and the time that its data needs.
// The size of the team does not come into it, except through what its earlier repetitions really took.
func (s *Step) Patience(timeout time.Duration) time.Duration {
	if s == nil {
		return timeout
	}
	onSlowNetwork := time.Duration(s.Bytes*int64(max(1, s.Window))/slowestMBPerS) * time.Microsecond
	return timeout + s.Imbalance + max(onSlowNetwork, expectedLeeway*s.Expected)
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
	// Enough repetitions are waited for up to overrun times the budget.
	Enough int64 `json:",omitempty"`
	// Limit, unless zero, is the time after which one repetition will do, whatever the floor.
	Limit time.Duration `json:",omitempty"`
}

// Exactly is sampling that takes that many repetitions.
func Exactly(reps int64) Sampling { return Sampling{Floor: reps, Cap: reps} }

const (
	// Floor is the fewest samples of a point: the fewest that give the median an interval.
	Floor = 6
	// Enough samples make an interval worth reading, and are waited for up to overrun times the budget.
	Enough, overrun = 30, 4
	// longestBatch bounds the time between data checks.
	longestBatch = 100 * time.Millisecond
	// firstBatch is how many repetitions a batch may have, however few came before it.
	firstBatch = 8
)

// Progress is how far a team has got in a step.
type Progress struct {
	// Taken repetitions count, and took Spent. Made ones include the warm-up.
	Taken, Made int64
	Spent       time.Duration
	// Each is the time of a repetition in the latest batch.
	Each time.Duration
}

// Next returns the size of the next batch, or 0 to stop. A batch cannot be stopped, and stalls can make it
// a thousand times longer than the last one suggests. So it has no more repetitions than all before it.
func (s Sampling) Next(p Progress) int64 {
	each := max(p.Each, p.Spent/time.Duration(max(1, p.Taken)), 1)
	longest := max(1, min(int64(longestBatch/each), max(firstBatch, p.Made)))
	wanted := s.Floor - p.Taken
	if p.Spent < s.Budget {
		wanted = max(wanted, 1+int64((s.Budget-p.Spent)/each))
	}
	if p.Taken < s.Enough && p.Spent < overrun*s.Budget {
		wanted = max(wanted, min(s.Enough-p.Taken, 1+int64((overrun*s.Budget-p.Spent)/each)))
	}
	if s.Cap > 0 {
		wanted = min(wanted, s.Cap-p.Taken)
	}
	if s.Limit > 0 && p.Taken > 0 && p.Spent > s.Limit {
		return 0
	}
	return max(0, min(wanted, longest))
}

// A Soak repeats a measurement for Duration, unless that is zero, by the clock Elapsed.
type Soak struct {
	Duration time.Duration
	Elapsed  func() time.Duration
}

// Begin returns a function that says how much of the soak is left.
func (s Soak) Begin() (left func() time.Duration) {
	if s.Duration == 0 {
		return func() time.Duration { return 0 }
	}
	until := s.Elapsed() + s.Duration
	return func() time.Duration { return until - s.Elapsed() }
}

// StepBudget is the time for one of a pass's steps. Passes start short and double, up to an eighth of the soak:
// so one that is stopped early has covered everything, and a long one has few records.
func (s Soak) StepBudget(left time.Duration, steps int) time.Duration {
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

// DefaultWindow is how many messages a stream keeps in flight, as in OSU's benchmark.
const DefaultWindow = 64
