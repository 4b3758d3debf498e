package launch

import (
	"fmt"
	"io"
	"os/exec"
	"syscall"
)

// A guard is a shell that ends a launcher if this process is killed. The signal that the kernel then sends
// is not enough: a launcher that is starting up may drop it, and one that waits for a host ignores it.
type guard struct {
	shell *exec.Cmd
	input io.WriteCloser
}

// guardScript reads the launcher's process group, and acts when its input ends.
// The launcher gets the grace to tidy up after the kernel's signal, and its daemons and ranks end when they lose it.
var guardScript = fmt.Sprintf(
	`read -r group || exit; read -r never; for _ in $(seq %d); do kill -0 "-$group" || exit; sleep 0.1; done; `+
		`kill -KILL "-$group"`, grace.Milliseconds()/100)

func newGuard() (*guard, error) {
	shell := exec.Command("/bin/sh", "-c", guardScript)
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	input, err := shell.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := shell.Start(); err != nil {
		return nil, err
	}
	return &guard{shell, input}, nil
}

func (g *guard) watch(group int) { fmt.Fprintln(g.input, group) }

func (g *guard) dismiss() {
	_ = g.shell.Process.Kill() // it may have been killed already
	_ = g.shell.Wait()         // how it ended says nothing
}
