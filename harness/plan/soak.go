package plan

import "time"

// fewestSoakPasses bounds a pass to that part of the soak.
const fewestSoakPasses = 8

// A Soak repeats a measurement for Duration, unless that is zero. Elapsed is its clock.
type Soak struct {
	Duration time.Duration
	Elapsed  func() time.Duration
}

// Begin starts the soak, and returns a function that says how much of it is left.
func (s Soak) Begin() (left func() time.Duration) {
	if s.Duration == 0 {
		return func() time.Duration { return 0 }
	}
	until := s.Elapsed() + s.Duration
	return func() time.Duration { return until - s.Elapsed() }
}

// StepBudget is the time for one step of a pass that has that many. A pass is as long as all those before it,
// up to a bound. So a soak that is stopped early has covered everything, and a long one has few records.
func (s Soak) StepBudget(left time.Duration, steps int) time.Duration {
	spent := s.Duration - left
	pass := min(spent, s.Duration/fewestSoakPasses)
	return max(time.Millisecond, min(left, pass/time.Duration(steps)))
}
