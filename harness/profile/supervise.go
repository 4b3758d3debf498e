package profile

import (
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

// passedOn are the signals that the command gets when this process does.
var passedOn = []syscall.Signal{
	syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM,
	syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGALRM, syscall.SIGXCPU,
}

const (
	// The pause between saves grows by one part in savePauseDivisor of the run so far.
	// A short run is then saved soon, and a long one is not written again and again.
	shortestSavePause = time.Second
	longestSavePause  = 5 * time.Minute
	savePauseDivisor  = 10
	// queuedSignals leaves room for those that arrive while an earlier one is handled.
	queuedSignals = 16
	// signalExitBase is what a shell adds to a signal's number, to make the exit code of a command that it ended.
	signalExitBase = 128
)

// supervise runs a command, passes signals on to it, and returns its exit code.
// It refreshes and saves the counts at each signal. It also saves them now and then, since a kill gives no warning.
func supervise(command *exec.Cmd, refresh, save func()) (int, error) {
	signals := catchSignals()
	witness := newBystander()
	defer func() { witness.dismiss() }()

	began := time.Now()
	if err := command.Start(); err != nil {
		return 0, explainStartFailure(command.Path, err)
	}
	ended := make(chan struct{})
	go func() {
		_ = command.Wait() // ProcessState says how it ended
		close(ended)
	}()

	for {
		pause := min(shortestSavePause+time.Since(began)/savePauseDivisor, longestSavePause)
		select {
		case <-ended:
			return exitCodeOf(command.ProcessState), nil
		case received := <-signals:
			refresh()
			if witness.wasSignalled() {
				witness = newBystander()
			} else {
				_ = command.Process.Signal(received) // it may have just ended
			}
		case <-time.After(pause):
		}
		save()
	}
}

// catchSignals leaves alone the signals that are ignored, as under nohup, so that the command ignores them too.
func catchSignals() <-chan os.Signal {
	signals := make(chan os.Signal, queuedSignals)
	for _, s := range passedOn {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	return signals
}

func exitCodeOf(process *os.ProcessState) int {
	status, _ := process.Sys().(syscall.WaitStatus)
	if status.Signaled() {
		return signalExitBase + int(status.Signal())
	}
	return status.ExitStatus()
}
