package session

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"commbench/harness/plan"
	"commbench/harness/wire"
	"commbench/results"
	"commbench/results/words"
)

// Inside joins a session to the ranks that it is itself one of, where the user's own launcher started them.
// On rank 0 it is the session's Starter and Job; on every rank it is the rank's link. It has no second launch to give.
type Inside struct {
	config wire.Config
	// describe fills in what a Start says of the launcher.
	describe func(*results.Start)
	steps    chan *plan.Step
	replies  chan []results.Record
	troubles chan *results.Fault
	ended    chan struct{}

	// met is set once the ranks have been waited for, and sound once the job has ended well.
	met, sound bool

	mutex sync.Mutex
	step  *plan.Step
	hosts []string
}

// NewInside makes the link of one rank.
func NewInside(config wire.Config, describe func(*results.Start)) *Inside {
	return &Inside{
		config: config, describe: describe,
		steps: make(chan *plan.Step, 1), replies: make(chan []results.Record, 1), troubles: make(chan *results.Fault, 1), ended: make(chan struct{}),
	}
}

// Next gives rank 0 its next step.
func (in *Inside) Next() *plan.Step { return <-in.steps }

// Reply takes rank 0's records.
func (in *Inside) Reply(records []results.Record) { in.replies <- records }

// Began notes the step that this rank is in.
func (in *Inside) Began(step *plan.Step) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if in.step = step; step == nil {
		close(in.ended)
	}
}

// Ended is closed once this rank has nothing left to do but MPI_Finalize.
func (in *Inside) Ended() <-chan struct{} { return in.ended }

// Troubles yields what this rank's own watchdog finds wrong.
func (in *Inside) Troubles() <-chan *results.Fault { return in.troubles }

// Report judges this rank's status, since there is no supervisor to.
func (in *Inside) Report(status wire.Status) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	me := fmt.Sprintf("rank %d on %s", status.Rank, status.Host)
	const alone = "Started alone, with --hosts, 'commbench accept' finds the fault and goes on around it"
	var fault *results.Fault
	switch {
	case status.Error != "":
		fault = status.Fault()
	case status.Failure != nil:
		fault = &results.Fault{Kind: results.FaultContact, Message: fmt.Sprintf("%s got no answer from rank %d (largest message that passed: %d bytes). %s",
			me, status.Failure.A+status.Failure.B-status.Rank, status.Failure.Passed, alone)}
	case status.Phase != wire.Idle && status.Stuck > in.step.Patience(in.config.Timeout):
		others := "the other ranks"
		if in.step != nil {
			for _, team := range in.step.Teams {
				if i := slices.Index(team, status.Rank); i >= 0 {
					others = words.NameRanks(slices.Delete(slices.Clone(team), i, i+1), in.hosts)
				}
			}
		}
		fault = &results.Fault{Kind: results.FaultHang, Message: fmt.Sprintf("%s waited %s for %s %s. Check whether a rank was stopped or a link failed. %s",
			me, status.Stuck.Round(time.Second), others, in.step.During(), alone)}
	// An idle rank cannot see the others work, so it gives them far longer than any step of bounded length takes.
	case status.Phase == wire.Idle && (in.step == nil || in.step.Sampling.Budget > 0) && status.Stuck > in.step.Longest(in.config.Timeout):
		fault = &results.Fault{Kind: results.FaultHang, Message: fmt.Sprintf("%s waited %s for the other ranks %s. Check whether a rank was stopped or a link failed. %s",
			me, status.Stuck.Round(time.Second), in.step.During(), alone)}
	default:
		return
	}
	select {
	case in.troubles <- fault:
	default:
	}
}

// Start implements Starter.
func (in *Inside) Start(ctx context.Context, _ plan.Launch) (Job, []results.Record) {
	in.met = true
	records, alive := in.await(ctx)
	if !alive {
		return nil, records
	}
	start := records[0].Start
	in.describe(start)
	in.mutex.Lock()
	defer in.mutex.Unlock()
	in.hosts = start.RankHosts()
	return in, records
}

// Do implements Job.
func (in *Inside) Do(ctx context.Context, step plan.Step) ([]results.Record, bool) {
	in.steps <- &step
	return in.await(ctx)
}

// Close implements Job. The ranks stay until Release, so that no launcher ends rank 0 before it has reported.
func (in *Inside) Close(context.Context) { in.sound = true }

// Release lets the ranks finish, and reports whether they are in a state to.
// If the session never began, they are first met and sent away, since a launcher may wait for ever on a rank that does not join.
func (in *Inside) Release() bool {
	if !in.met {
		_, in.sound = in.await(context.Background())
	}
	if in.sound {
		in.steps <- nil
	}
	return in.sound
}

func (in *Inside) await(ctx context.Context) ([]results.Record, bool) {
	select {
	case records := <-in.replies:
		return records, len(records) == 0 || records[0].Contact == nil
	case fault := <-in.troubles:
		// The other ranks' word on a failed contact says more than this one's, if it can get through.
		if fault.Kind == results.FaultContact {
			select {
			case records := <-in.replies:
				return records, false
			case <-time.After(time.Second):
			}
		}
		return []results.Record{{Fault: fault}}, false
	case <-ctx.Done():
		return nil, false
	}
}
