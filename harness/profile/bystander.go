package profile

import (
	"fmt"
	"io"
	"os/exec"
	"time"
)

// bystanderPatience is how long a shell may take to end after a signal.
const bystanderPatience = 200 * time.Millisecond

// A bystander is an idle shell beside the command, which ends at any of the signals that are passed on.
// A signal that reaches it too came from a terminal, or went to the whole process group or Slurm job. The command then
// has that signal already, and must not get it twice: at a second one, a launcher quits and leaves its ranks running.
type bystander struct {
	// input is nil if no shell could be started. Such a bystander is never signalled.
	input io.Closer
	ended chan struct{}
}

func newBystander() bystander {
	script := "trap exit"
	for _, s := range passedOn {
		script += fmt.Sprintf(" %d", s)
	}
	shell := exec.Command("/bin/sh", "-c", script+"; read never")
	input, err := shell.StdinPipe()
	if err != nil {
		return bystander{}
	}
	if err := shell.Start(); err != nil {
		return bystander{}
	}

	ended := make(chan struct{})
	go func() {
		_ = shell.Wait() // how it ended says nothing more
		close(ended)
	}()
	return bystander{input: input, ended: ended}
}

func (b bystander) wasSignalled() bool {
	select {
	case <-b.ended:
		return true
	case <-time.After(bystanderPatience):
		return false
	}
}

// dismiss ends the shell, and waits for it.
func (b bystander) dismiss() {
	if b.input == nil {
		return
	}
	_ = b.input.Close() // the shell ends when its input does
	<-b.ended
}
