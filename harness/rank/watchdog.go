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
	link Link

	mutex    sync.Mutex
	status   wire.Status
	advanced time.Time
	// calling is the conversation of first contact that is inside MPI, and entered is since when.
	calling *results.ContactFailure
	entered time.Time
}

func patience(config wire.Config) time.Duration { return config.Contact.Wait(config.Timeout) }

func watch(number int, config wire.Config, link Link, freeShm *int64) *watchdog {
	w := &watchdog{link: link, advanced: time.Now(), status: wire.Status{Rank: number, Host: host.Name(), Phase: wire.Starting}}
	first := w.status
	first.Surroundings = &wire.Surroundings{Addresses: host.Addresses(), FreeShm: freeShm}
	link.Report(first)
	go func() {
		var progress uint64
		woke := time.Now()
		for range time.Tick(min(config.Timeout/4, patience(config)/2)) {
			w.mutex.Lock()
			// Time in which this process was stopped, as in a suspended job, was not spent waiting for others.
			paused := time.Since(woke) > config.Timeout/2+time.Second
			woke = time.Now()
			if now := kernels.Progress(); now != progress || paused {
				progress, w.advanced = now, time.Now()
			}
			status := w.status
			status.Stuck = time.Since(w.advanced)
			if w.calling != nil && time.Since(w.entered) > patience(config) {
				status.Failure, status.Blocked = w.calling, true
			}
			w.mutex.Unlock()
			link.Report(status)
		}
	}()
	return w
}

func (w *watchdog) locked(change func()) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	change()
}

func (w *watchdog) renumber(rank int) { w.locked(func() { w.status.Rank = rank }) }

// enter notes progress into a phase.
func (w *watchdog) enter(phase wire.Phase) {
	w.locked(func() { w.status.Phase, w.advanced = phase, time.Now() })
}

// call notes which conversation is inside MPI, or nil for none.
func (w *watchdog) call(conversation *results.ContactFailure) {
	if conversation != nil {
		conversation = new(*conversation)
	}
	w.locked(func() { w.calling, w.entered = conversation, time.Now() })
}

// tell reports at once.
func (w *watchdog) tell(failure *results.ContactFailure) {
	var status wire.Status
	w.locked(func() { status = w.status })
	status.Failure = failure
	w.link.Report(status)
}
