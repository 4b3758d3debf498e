package launch

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"commbench/harness/plan"
	"commbench/harness/wire"
	"commbench/results"
)

// A job is one launch under supervision.
type job struct {
	supervisor *Supervisor
	side       *Side
	launch     plan.Launch
	process    *process

	stdout, stderr wire.Reader
	noise          *noise
	ranks          []rankState
	// step is the one under way, or nil during the start.
	step  *plan.Step
	began time.Time
	// ferried is how much of the binary had gone out at the last look.
	ferried int64

	reply []results.Record
	// refusal is the first error that a rank gave, or that reading them did.
	refusal *results.Fault
	exits   []exit
	// failures are those of first contact, the first of which came at failed.
	failures map[[2]int]results.ContactFailure
	failed   time.Time
}

type rankState struct {
	wire.Status
	heard        time.Time
	surroundings wire.Surroundings
	// contacted is set once the rank is through with first contact, and blocked if MPI never let it be.
	contacted bool
	blocked   *results.ContactFailure
}

type exit struct {
	rank, status int
	host         string
}

// Do implements session.Job.
func (j *job) Do(ctx context.Context, step plan.Step) ([]results.Record, bool) {
	j.step = &step
	// A launcher that no longer reads must not block us, and await notices it.
	go func() { _ = json.NewEncoder(j.process.stdin).Encode(step) }()
	return j.await(ctx)
}

// Close implements session.Job. All has been measured by now, so a library that hangs in MPI_Finalize is soon ended, without a word.
func (j *job) Close(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, min(j.supervisor.Timeout, 2*time.Second+time.Duration(len(j.ranks))*20*time.Millisecond))
	defer cancel()
	go func() { _, _ = fmt.Fprintln(j.process.stdin, "null") }()
	j.process.wait(ctx.Done(), j.take)
	j.noise.close(j.supervisor.Log)
	j.process.stop()
	sweep()
}

// The supervisor looks at its ranks every lookEvery.
// A look that comes pausedAfter late shows that it was itself stopped.
const lookEvery, pausedAfter = 100 * time.Millisecond, 500 * time.Millisecond

// forgivePause starts every wait afresh. The ranks were not silent: nobody was listening.
func (j *job) forgivePause() {
	j.began = time.Now()
	if j.failures != nil {
		j.failed = j.began
	}
}

// overdue reports whether the step under way has passed its deadline.
func (j *job) overdue() bool {
	return j.step != nil && j.step.Deadline > 0 && time.Since(j.began) > j.step.Deadline
}

// await returns rank 0's next records. If none come, it ends the job and returns why.
func (j *job) await(ctx context.Context) (records []results.Record, alive bool) {
	j.began, j.reply = time.Now(), nil
	ticker, looked := time.NewTicker(lookEvery), time.Now()
	defer ticker.Stop()
	exited := false
	for lines, over := j.process.lines, false; !over; {
		select {
		case l, more := <-lines:
			if !more {
				lines = nil
			} else if j.take(l); j.reply != nil {
				// What a step measured stays last, and a launch's Start first.
				complaints := j.noise.flush(j.supervisor.Log)
				if j.step == nil {
					return append(j.reply, complaints...), true
				}
				return append(complaints, j.reply...), true
			}
		case <-ticker.C:
			if time.Since(looked) > lookEvery+min(pausedAfter, j.supervisor.Timeout/2) {
				j.forgivePause()
			}
			looked = time.Now()
			// Copying the binary to many hosts takes as long as it takes.
			if ferry := j.supervisor.ferry; ferry != nil && ferry.Sent() != j.ferried {
				j.ferried, j.began = ferry.Sent(), time.Now()
			}
			over = j.refusal != nil || j.exits != nil || j.contactIsOver() || j.hung() || j.overdue()
		case <-j.process.exited:
			over, exited = true, true
		case <-ctx.Done():
			over = true
		}
	}
	if exited || j.exits != nil {
		j.process.drain(j.take)
	}
	ended, overdue := time.Now(), j.overdue() && !j.hung()
	j.process.stop()
	sweep()
	if ctx.Err() != nil {
		return nil, false
	}
	records = j.diagnose(ctx, exited, overdue, ended)
	sweep()
	return records, false
}

func (j *job) take(l line) {
	reader := &j.stderr
	if l.stdout {
		reader = &j.stdout
	}
	message, noise, err := reader.Line(l.text)
	_, exitText, isExit := bytes.Cut(noise, []byte(exitMarker))
	switch {
	case err != nil && l.stdout:
		j.refusal = cmp.Or(j.refusal, &results.Fault{Kind: results.FaultLaunch, Message: err.Error()})
	case err != nil: // a sign of life was lost, and another will come
	case isExit:
		var e exit
		if _, err := fmt.Sscan(string(exitText), &e.rank, &e.status, &e.host); err == nil {
			j.exits = append(j.exits, e)
		}
	case message == nil:
		j.noise.add(string(noise))
	case message.Status != nil:
		j.note(*message.Status)
	default:
		j.reply = message.Records
	}
}

func (j *job) note(status wire.Status) {
	if status.Error != "" {
		j.refusal = cmp.Or(j.refusal, status.Fault())
	}
	if status.Rank < 0 || status.Rank >= len(j.ranks) {
		return
	}
	rank := &j.ranks[status.Rank]
	if rank.heard.IsZero() {
		j.began = time.Now() // a large job is making progress for as long as new ranks appear
	}
	rank.Status, rank.heard = status, time.Now()
	if status.Surroundings != nil {
		rank.surroundings = *status.Surroundings
	}
	rank.contacted = rank.contacted || status.Phase == wire.Idle || status.Blocked
	if status.Failure == nil {
		return
	}
	if j.failures == nil {
		j.failures, j.failed = map[[2]int]results.ContactFailure{}, time.Now()
	}
	if j.failures[[2]int{status.Failure.A, status.Failure.B}] = *status.Failure; status.Blocked {
		rank.blocked = status.Failure
	}
}

// contactIsOver reports whether first contact has failed, and every rank has had its say or the time for it.
func (j *job) contactIsOver() bool {
	if j.failures == nil {
		return false
	}
	allHeard := !slices.ContainsFunc(j.ranks, func(r rankState) bool { return !r.contacted })
	return allHeard || time.Since(j.failed) > j.launch.Contact.Wait(j.supervisor.Timeout)
}

// silent reports whether a rank had given no sign of life for that long.
func (j *job) silent(rank rankState, at time.Time, span time.Duration) bool {
	return at.Sub(rank.heard) > span && at.Sub(j.began) > span
}

// hung reports whether a rank is silent, a busy rank is stuck, or all are.
func (j *job) hung() bool {
	now, timeout := time.Now(), j.supervisor.Timeout
	limit, allStuck := j.step.Patience(timeout), true
	for _, rank := range j.ranks {
		stuck := min(rank.Stuck, now.Sub(j.began)) > limit
		if j.failures == nil && (j.silent(rank, now, timeout) || stuck && rank.Phase == wire.Measuring) {
			return true
		}
		allStuck = allStuck && stuck
	}
	return allStuck && j.failures == nil
}
