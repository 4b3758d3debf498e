package plan

import (
	"fmt"
	"time"

	"commbench/results"
	"commbench/results/words"
)

// DefaultWindow is how many messages a stream keeps in flight, as in OSU's benchmark.
const DefaultWindow = 64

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
	// Round asks for one brief record of all the teams, in place of a point for each.
	Round bool
	// KeepsDelays asks for the time that each team lost to delays too.
	KeepsDelays bool `json:",omitempty"`
	// CheckEach sends messages that each have their own pattern and are checked, and times nothing.
	// Sampling then counts messages.
	CheckEach bool `json:",omitempty"`
	// Turns, if set, takes the place of Bytes and Sampling.
	Turns *Turns `json:",omitempty"`
	// Expected is about how long a repetition takes, going by earlier steps, or 0.
	Expected time.Duration `json:",omitempty"`
	// Warm says that an earlier step has warmed the ranks up for this one.
	Warm bool `json:",omitempty"`
	// Uncounted leaves the hosts' counters unread, since an earlier step has shown that no port carries this one.
	Uncounted bool `json:",omitempty"`
	// Fit, unless zero, is about how long a stream's repetition should take. A far slower team sends less.
	Fit time.Duration `json:",omitempty"`
	// Then has brief steps of the same kernel and team, which run straight after this one unless it has a fault.
	// Their records come with this one's, since a trip through the launcher takes longer than such a step.
	Then []Step `json:",omitempty"`
	// Deadline, unless zero, is the time after which the step is given up, and its launch with it.
	Deadline time.Duration `json:"-"`
	// Skip, if set, is recorded, and nothing is run.
	Skip *results.Skip
	// Summary, if set, is recorded in the same way. It stands for steps that had a Receive.
	Summary *results.Record `json:"-"`
	// Receive, if set, gets the step's records. Only its faults are then kept in the run.
	Receive func([]results.Record) `json:"-"`
	// Planned is how many steps the plan expects to yield, for progress. Zero is unknown.
	Planned int `json:"-"`
}

// InOrder returns the step by itself, and then those that follow it. A nil step has none.
func (s *Step) InOrder() []Step {
	if s == nil {
		return nil
	}
	first := *s
	first.Then = nil
	return append([]Step{first}, s.Then...)
}

// Tasks returns the step's own task, and then its background tasks.
func (s *Step) Tasks() []Task { return append([]Task{s.Task}, s.Background...) }

// AllTeams returns the teams of those tasks, in the same order.
func (s *Step) AllTeams() (teams [][]int) {
	for _, task := range s.Tasks() {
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
	sizes := words.Size(s.Bytes).Text()
	if last := len(s.Then) - 1; last >= 0 && s.Then[last].Bytes != s.Bytes {
		sizes += " to " + words.Size(s.Then[last].Bytes).Text()
	}
	return fmt.Sprintf("during %s at %s", s.Kernel, sizes)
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
	var largest int64
	for _, task := range s.Tasks() {
		largest = max(largest, task.Bytes*int64(max(1, task.Window)))
	}
	onSlowNetwork := time.Duration(largest/slowestMBPerS) * time.Microsecond
	return timeout + s.Imbalance + max(onSlowNetwork, expectedLeeway*s.Expected)
}

// Longest is more than a step with a time budget can take while it makes progress.
func (s *Step) Longest(timeout time.Duration) time.Duration {
	if s == nil {
		return 2 * timeout
	}
	const warmUps = 2
	return overrun*s.Sampling.Budget + (Floor+warmUps)*s.Patience(timeout)
}
