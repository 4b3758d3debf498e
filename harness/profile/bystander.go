package profile

import (
	"fmt"
	"os/exec"
	"syscall"
	"time"
)

// passedOn are the signals that the command gets when this process does.
var passedOn = []syscall.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGALRM, syscall.SIGXCPU}

// A bystander is an idle process beside the command. A signal that reaches it too came from a terminal, or went to the whole
// process group or Slurm job, and so the command has it already. Given a second, a launcher quits and leaves its ranks.
type bystander struct {
	dismiss func()
	ended   chan struct{}
}

// newBystander returns one that is never signalled if there is no shell to be it.
func newBystander() bystander {
	script := "trap exit"
	for _, s := range passedOn {
		script += fmt.Sprintf(" %d", s)
	}
	b, shell := bystander{func() {}, make(chan struct{})}, exec.Command("/bin/sh", "-c", script+"; read never")
	if input, err := shell.StdinPipe(); err == nil && shell.Start() == nil {
		b.dismiss = func() {
			_ = input.Close() // it then ends
			<-b.ended
		}
		go func() {
			_ = shell.Wait() // how it ended says nothing more
			close(b.ended)
		}()
	}
	return b
}

func (b bystander) wasSignalled() bool {
	select {
	case <-b.ended:
		return true
	case <-time.After(200 * time.Millisecond):
		return false
	}
}
