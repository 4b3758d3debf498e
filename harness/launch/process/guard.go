package process

import (
	"fmt"
	"io"
	"os/exec"
	"syscall"
	"time"
)

// A guard is a shell that ends a launcher if this process is killed. The signal that the kernel then sends
// is not enough: a launcher that is starting up may drop it, and one that waits for a host ignores it.
type guard struct {
	shell *exec.Cmd
	input io.WriteCloser
}

// guardPoll is how often a guard looks whether the launcher has ended.
const guardPoll = 100 * time.Millisecond

// guardScript reads the launcher's process group, and then waits until its input ends, as it does when this process
// dies. The launcher gets the grace to tidy up after the kernel's signal. Its daemons and ranks end when they lose it.
var guardScript = fmt.Sprintf(`
read -r group || exit
read -r never
for _ in $(seq %d); do
	kill -0 "-$group" || exit
	sleep %g
done
kill -KILL "-$group"`, int(grace/guardPoll), guardPoll.Seconds())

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
	return &guard{shell: shell, input: input}, nil
}

// watch tells the guard which process group to end.
func (g *guard) watch(group int) { fmt.Fprintln(g.input, group) }

func (g *guard) dismiss() {
	_ = g.shell.Process.Kill() // it may have been killed already
	_ = g.shell.Wait()         // how it ended says nothing
}
