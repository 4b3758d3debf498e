package diagnosis

import (
	"time"

	"commbench/harness/plan"
	"commbench/harness/wire"
)

// A HangKind says what could be seen of a hang.
type HangKind int

// The kinds of hang.
const (
	// NotStarted says that some ranks were never heard from.
	NotStarted HangKind = iota + 1
	// Silent says that some ranks stopped giving signs of life.
	Silent
	// Mutual says that all ranks are alive, and wait for each other.
	Mutual
	// Unexplained says that a rank waits, and cannot see what the others do.
	Unexplained
)

// A Hang is a job's lack of progress, with the ranks that it concerns.
type Hang struct {
	Kind HangKind
	// Step is the one under way, or nil while the ranks start.
	Step *plan.Step
	// Waited is how long there has been no progress.
	Waited time.Duration
	// Waiting ranks are alive and make no progress. Awaited ranks are those that they wait for, as far as is known.
	Waiting, Awaited []int
}

// isStuck reports whether a rank has been without progress for longer than a repetition of the step may take.
func isStuck(withoutProgress time.Duration, step *plan.Step, timeout time.Duration) bool {
	return withoutProgress > step.Patience(timeout)
}

// IsHung reports whether a rank is silent, a measuring rank is stuck, or all ranks are stuck.
// A failed first contact is no hang: it ends by ContactIsOver.
func (j *Job) IsHung(now time.Time) bool {
	if j.ContactFailed() {
		return false
	}
	waited := now.Sub(j.Began)
	allStuck := true
	for i := range j.Ranks {
		rank := &j.Ranks[i]
		if j.silence(rank, now) > j.Timeout {
			return true
		}
		if !isStuck(min(rank.Status.Stuck, waited), j.Step, j.Timeout) {
			allStuck = false
		} else if rank.Status.Phase == wire.Measuring {
			return true
		}
	}
	return allStuck
}

// silence is for how much of the present wait a rank has given no sign of life.
func (j *Job) silence(rank *Rank, now time.Time) time.Duration {
	return min(now.Sub(rank.heard), now.Sub(j.Began))
}

// Hang says who waits for whom in a job that is hung.
func (j *Job) Hang(now time.Time) Hang {
	hang := Hang{Kind: Mutual, Step: j.Step, Waited: j.Timeout}
	var unseen, silent []int
	for number := range j.Ranks {
		rank := &j.Ranks[number]
		switch {
		case rank.heard.IsZero():
			unseen = append(unseen, number)
		case j.silence(rank, now) > silentAfter(j.Timeout):
			silent = append(silent, number)
		case rank.Status.Phase != wire.Idle && rank.Status.Stuck > waitingAfter(j.Timeout):
			hang.Waiting = append(hang.Waiting, number)
		}
	}
	switch {
	case unseen != nil && j.Step == nil:
		hang.Kind = NotStarted
		hang.Awaited = unseen
	case silent != nil:
		hang.Kind = Silent
		hang.Awaited = silent
	}
	return hang
}

// OwnHang judges the status of a rank that has no supervisor, and reports whether the rank should give up.
func OwnHang(status wire.Status, step *plan.Step, timeout time.Duration) (Hang, bool) {
	hang := Hang{Kind: Unexplained, Step: step, Waited: status.Stuck, Waiting: []int{status.Rank}}
	if status.Phase != wire.Idle {
		hang.Awaited = partners(step, status.Rank)
		return hang, isStuck(status.Stuck, step, timeout)
	}
	// An idle rank cannot see the others work. So it gives them far longer than a step with a time budget can take,
	// and waits without limit for a step that has none.
	isBounded := step == nil || step.Sampling.Budget > 0
	return hang, isBounded && status.Stuck > step.Longest(timeout)
}
