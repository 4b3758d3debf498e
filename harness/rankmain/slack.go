package rankmain

import (
	"time"

	"golang.org/x/sys/unix"
)

// Go's monitor thread wakes every 20 us for a while after each long call, and takes the core from a timed loop.
// The runtime has no setting for that. But Linux lets a thread's timers be late by its timer slack, which lasts
// through exec and passes to new threads. So a rank is started with a large slack, which the runtime's threads keep.
// The main thread then takes back the default, and the threads that MPI starts inherit that.
const (
	// runtimeSlack is as long as the monitor sleeps in an idle program.
	runtimeSlack = 10 * time.Millisecond
	// defaultSlack stands for the slack that the process was started with.
	defaultSlack = 0
)

// setTimerSlack sets the calling thread's timer slack.
func setTimerSlack(slack time.Duration) {
	_ = unix.Prctl(unix.PR_SET_TIMERSLACK, uintptr(slack), 0, 0, 0) // it takes any value
}
