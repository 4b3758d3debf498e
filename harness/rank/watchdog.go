package rank

import (
	"sync"
	"time"

	"commbench/harness/host"
	"commbench/harness/wire"
	"commbench/kernels"
	"commbench/results"
)

// A watchdog reports a rank's progress without MPI, from a goroutine that wakes at least four times a timeout.
type watchdog struct {
	link   Link
	config wire.Config

	mutex  sync.Mutex
	status wire.Status
	// advanced is when the rank last made progress, and woke is when the watchdog last looked.
	advanced, woke time.Time
	// repetitions is what the timing loop had counted then.
	repetitions uint64
	// calling is the conversation of first contact that is inside MPI, and entered is since when.
	calling *results.ContactFailure
	entered time.Time
}

func patience(config wire.Config) time.Duration { return config.Contact.Wait(config.Timeout) }

// watch reports that the rank has started, and goes on reporting.
func watch(number int, config wire.Config, link Link, freeShm *int64) *watchdog {
	status := wire.Status{Rank: number, Host: host.Name(), Phase: wire.Starting}
	w := &watchdog{link: link, config: config, status: status, advanced: time.Now(), woke: time.Now()}
	first := w.status
	first.Surroundings = &wire.Surroundings{Addresses: host.Addresses(), FreeShm: freeShm}
	link.Report(first)
	go func() {
		for range time.Tick(min(config.Timeout/4, patience(config)/2)) {
			link.Report(w.look(time.Now(), kernels.Progress()))
		}
	}()
	return w
}

// look returns the rank's status, given how many repetitions the timing loop has counted.
func (w *watchdog) look(now time.Time, repetitions uint64) wire.Status {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	// Time in which this process was stopped, as in a suspended job, was not spent waiting for others.
	wasStopped := now.Sub(w.woke) > w.config.Timeout/2+time.Second
	w.woke = now
	if repetitions != w.repetitions || wasStopped {
		w.repetitions = repetitions
		w.advanced = now
	}
	status := w.status
	status.Stuck = now.Sub(w.advanced)
	if w.calling != nil && now.Sub(w.entered) > patience(w.config) {
		status.Failure = w.calling
		status.Blocked = true
	}
	return status
}

func (w *watchdog) locked(change func()) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	change()
}

func (w *watchdog) renumber(rank int) { w.locked(func() { w.status.Rank = rank }) }

// enter notes progress into a phase.
func (w *watchdog) enter(phase wire.Phase) {
	w.locked(func() {
		w.status.Phase = phase
		w.advanced = time.Now()
	})
}

// call notes which conversation is inside MPI, or nil for none.
func (w *watchdog) call(conversation *results.ContactFailure) {
	if conversation != nil {
		conversation = new(*conversation)
	}
	w.locked(func() {
		w.calling = conversation
		w.entered = time.Now()
	})
}

// tell reports at once.
func (w *watchdog) tell(failure *results.ContactFailure) {
	var status wire.Status
	w.locked(func() { status = w.status })
	status.Failure = failure
	w.link.Report(status)
}
