package session

import (
	"context"
	"sync"
	"time"

	"commbench/harness/diagnosis"
	"commbench/harness/plan"
	"commbench/harness/wire"
	"commbench/results"
)

// contactReportWait is how long rank 0 waits for the other ranks' account of a failed first contact.
// Theirs says more than its own, but travels through MPI and may never arrive.
const contactReportWait = time.Second

// Inside runs a session within a job that the user's own launcher started, where there is no supervisor.
// On every rank it is the rank's link. On rank 0 it is also the session's Starter and Job, for a single launch.
type Inside struct {
	config wire.Config
	// describe fills in what a Start says of the launcher.
	describe func(*results.Start)
	steps    chan *plan.Step
	replies  chan []results.Record
	troubles chan *results.Fault
	ended    chan struct{}

	// started is set once the session has waited for the ranks, and healthy once the job has ended well.
	started, healthy bool

	// mutex guards what the rank's watchdog reads: the step under way, and the host of each rank.
	mutex sync.Mutex
	step  *plan.Step
	hosts []string
}

// NewInside makes the link of one rank.
func NewInside(config wire.Config, describe func(*results.Start)) *Inside {
	return &Inside{
		config:   config,
		describe: describe,
		steps:    make(chan *plan.Step, 1),
		replies:  make(chan []results.Record, 1),
		troubles: make(chan *results.Fault, 1),
		ended:    make(chan struct{}),
	}
}

// Next gives rank 0 its next step.
func (in *Inside) Next() *plan.Step { return <-in.steps }

// Reply takes rank 0's records.
func (in *Inside) Reply(records []results.Record) { in.replies <- records }

// Began notes the step that this rank is in. A nil step says that there are no more.
func (in *Inside) Began(step *plan.Step) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	in.step = step
	if step == nil {
		close(in.ended)
	}
}

// Ended is closed once this rank has nothing left to do but MPI_Finalize.
func (in *Inside) Ended() <-chan struct{} { return in.ended }

// Troubles yields what this rank's own watchdog finds wrong.
func (in *Inside) Troubles() <-chan *results.Fault { return in.troubles }

// Report judges this rank's status, since there is no supervisor to do that.
func (in *Inside) Report(status wire.Status) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	fault := in.faultIn(status)
	if fault == nil {
		return
	}
	select {
	case in.troubles <- fault:
	default: // an earlier fault has not been read yet, and one is enough
	}
}

// faultIn returns the fault that a status shows, or nil.
func (in *Inside) faultIn(status wire.Status) *results.Fault {
	if status.Error != "" {
		return status.Fault()
	}
	if status.Failure != nil {
		return diagnosis.OwnContactFault(status)
	}
	if hang, isHung := diagnosis.OwnHang(status, in.step, in.config.Timeout); isHung {
		return hang.OwnFault(status, in.hosts)
	}
	return nil
}

// Start implements Starter.
func (in *Inside) Start(ctx context.Context, _ plan.Launch) (Job, []results.Record) {
	in.started = true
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
func (in *Inside) Close(context.Context) { in.healthy = true }

// Release lets the ranks finish, and reports whether they are in a state to.
// If the session never began, it first waits until they are up. A launcher may wait for ever on a rank that leaves
// before it has joined the job.
func (in *Inside) Release() bool {
	if !in.started {
		_, in.healthy = in.await(context.Background())
	}
	if in.healthy {
		in.steps <- nil
	}
	return in.healthy
}

// await returns rank 0's next records, or the fault that keeps them from coming.
func (in *Inside) await(ctx context.Context) (_ []results.Record, alive bool) {
	select {
	case records := <-in.replies:
		contactFailed := len(records) > 0 && records[0].Contact != nil
		return records, !contactFailed
	case fault := <-in.troubles:
		return in.recordsOf(fault), false
	case <-ctx.Done():
		return nil, false
	}
}

// recordsOf returns the best account of a fault that rank 0 has found.
func (in *Inside) recordsOf(fault *results.Fault) []results.Record {
	if fault.Kind == results.FaultContact {
		select {
		case records := <-in.replies:
			return records
		case <-time.After(contactReportWait):
		}
	}
	return []results.Record{{Fault: fault}}
}
