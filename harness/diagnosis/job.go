// Package diagnosis says why a job makes no progress, from the statuses of its ranks.
//
// A supervisor has every rank's status, and keeps them in a Job. A rank under the user's own launcher has only its
// own, and calls OwnHang. Nothing here reads a clock or starts a process. The judgements return values,
// and wording.go turns those into faults.
package diagnosis

import (
	"slices"
	"time"

	"commbench/harness/plan"
	"commbench/harness/wire"
	"commbench/results"
)

// A Job is what a supervisor has heard from the ranks of one launch.
type Job struct {
	Ranks   []Rank
	Contact plan.Contact
	Timeout time.Duration
	// Step is the one under way, or nil while the ranks start.
	Step *plan.Step
	// Began is when the present wait began. No time before it counts against a rank.
	Began time.Time

	// failures are those of first contact, the first of which came at failed.
	failures map[pair]results.ContactFailure
	failed   time.Time
}

// A Rank is what has been heard from one rank.
type Rank struct {
	// Status is the latest one, and Surroundings came with the first.
	Status       wire.Status
	Surroundings wire.Surroundings

	// heard is when the latest status came. It is zero until the rank has started.
	heard time.Time
	// contacted is set once the rank has said all that it will of first contact.
	contacted bool
	// blocked is the pair whose exchange MPI never let the rank return from, or nil.
	blocked *pair
}

// Note takes in a status that has just arrived.
func (j *Job) Note(status wire.Status, now time.Time) {
	if status.Rank < 0 || status.Rank >= len(j.Ranks) {
		return
	}
	rank := &j.Ranks[status.Rank]
	if rank.heard.IsZero() {
		j.Began = now // a large job is making progress for as long as new ranks appear
	}
	rank.heard = now
	rank.Status = status
	if status.Surroundings != nil {
		rank.Surroundings = *status.Surroundings
	}
	if status.Phase == wire.Idle || status.Blocked {
		rank.contacted = true
	}
	if status.Failure == nil {
		return
	}
	j.noteFailure(*status.Failure, now)
	if status.Blocked {
		rank.blocked = new(pairOf(*status.Failure))
	}
}

// ForgivePause starts every wait afresh, after the supervisor was itself stopped.
// The ranks were not silent in that time: nobody was listening.
func (j *Job) ForgivePause(now time.Time) {
	j.Began = now
	j.failed = now
}

// IsOverdue reports whether the step under way has passed its deadline.
// A step that first tries its own pairs has the time for that too, so that a cut link is named and not just late.
func (j *Job) IsOverdue(now time.Time) bool {
	if j.Step == nil || j.Step.Deadline == 0 || j.ContactFailed() {
		return false
	}
	deadline := j.Step.Deadline
	if j.Contact.Sparse(len(j.Ranks)) {
		deadline += j.Contact.Wait(j.Timeout)
	}
	return now.Sub(j.Began) > deadline
}

// LiveHosts marks the hosts that still gave signs of life when the job hung, and so did not cause that by going down.
func (j *Job) LiveHosts(now time.Time, hostOf []string) map[string]bool {
	alive := map[string]bool{}
	for number, rank := range j.Ranks {
		if now.Sub(rank.heard) < aliveWithin(j.Timeout) {
			alive[hostOf[number]] = true
		}
	}
	return alive
}

// partners returns the other ranks of a rank's team. There are none if the rank has no part in the step.
func partners(step *plan.Step, rank int) []int {
	if step == nil {
		return nil
	}
	for _, team := range step.AllTeams() {
		if i := slices.Index(team, rank); i >= 0 {
			return slices.Concat(team[:i], team[i+1:])
		}
	}
	return nil
}
