package plan

import "time"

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
	// Floor is the fewest samples of a point, which is the fewest that give the median an interval.
	Floor = 6
	// Enough samples make an interval worth reading. They are waited for up to overrun times the budget.
	Enough  = 30
	overrun = 4
	// longestBatch bounds the time between two checks of the data.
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
// a thousand times longer than the last one suggests. So it has no more repetitions than all those before it.
func (s Sampling) Next(p Progress) int64 {
	pastLimit := s.Limit > 0 && p.Spent > s.Limit
	if pastLimit && p.Taken > 0 {
		return 0
	}
	meanSoFar := p.Spent / time.Duration(max(1, p.Taken))
	each := max(p.Each, meanSoFar, 1)
	largest := min(int64(longestBatch/each), max(firstBatch, p.Made))
	return max(0, min(s.wanted(p, each), max(1, largest)))
}

// wanted returns how many more repetitions are wanted, if each takes that long.
func (s Sampling) wanted(p Progress, each time.Duration) int64 {
	untilSpent := func(budget time.Duration) int64 {
		if p.Spent >= budget {
			return 0
		}
		return 1 + int64((budget-p.Spent)/each)
	}
	forFloor := s.Floor - p.Taken
	forEnough := min(s.Enough-p.Taken, untilSpent(overrun*s.Budget))
	wanted := max(forFloor, forEnough, untilSpent(s.Budget))
	if s.Cap > 0 {
		return min(wanted, s.Cap-p.Taken)
	}
	return wanted
}
