package conduct

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"
)

var (
	processStart = time.Now()
	errTimeLimit = errors.New("the time limit was reached")
)

// Elapsed returns the time since the process started. Time limits count from then.
func Elapsed() time.Duration { return time.Since(processStart) }

// interruptible returns a context that a signal ends. Under nohup, a hang-up does not end it.
func interruptible() (context.Context, context.CancelFunc) {
	ending := []os.Signal{syscall.SIGINT, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) {
		ending = append(ending, syscall.SIGHUP)
	}
	return signal.NotifyContext(context.Background(), ending...)
}

// surviveClosedPipes makes a write to a closed pipe fail. Otherwise it would end the process, and lose the run.
func surviveClosedPipes() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }
