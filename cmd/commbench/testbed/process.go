package testbed

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/prometheus/procfs"
)

// AnyCode stands for an exit code that is not checked.
const AnyCode = -1

const (
	// These limits only end a test that has hung. They are far above what any command takes on a busy machine.
	longestCommand = 4 * time.Minute
	longestWait    = 3 * time.Minute

	pollInterval = 10 * time.Millisecond
)

// A Process is a command that a test has started. All that it leaves running is killed when the test ends.
type Process struct {
	t              *testing.T
	place          *Place
	words          []string
	command        *exec.Cmd
	stdout, stderr lockedBuffer
	// mark is a variable that all its descendants on this host inherit, and by which they are found.
	mark string
}

// Run starts a command as Start does, and waits for it to end with that exit code.
func (p *Place) Run(code int, line string, more ...string) *Process {
	p.t.Helper()
	return p.Start(line, more...).Wait(code)
}

// Shell runs a script with bash, and waits for it to end with that exit code.
// The built commbench is first on the script's PATH.
func (p *Place) Shell(code int, script string) *Process {
	p.t.Helper()
	path := "PATH=" + filepath.Dir(binary) + ":" + os.Getenv("PATH")
	return p.Run(code, "env", path, "bash", "-c", script)
}

// Start starts a command in a session of its own. The line is split at spaces, and no shell reads it.
// The word commbench in it stands for the built binary. Each of more is one further argument, and is taken as it is.
func (p *Place) Start(line string, more ...string) *Process {
	p.t.Helper()
	words := strings.Fields(line)
	for i, word := range words {
		if word == "commbench" {
			words[i] = cmp.Or(p.binary, binary)
		}
	}
	words = append(words, more...)

	r := &Process{t: p.t, place: p, words: words, mark: fmt.Sprint("TEST_MARK=", time.Now().UnixNano())}
	r.command = p.command(words)
	r.command.Env = append(r.command.Env, r.mark)
	r.command.Stdin = strings.NewReader(p.Stdin)
	r.command.Stdout = &r.stdout
	r.command.Stderr = &r.stderr
	r.command.WaitDelay = time.Second
	r.command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := r.command.Start(); err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(r.killDescendants)
	return r
}

func (r *Process) killDescendants() {
	for _, pid := range r.Descendants() {
		_ = syscall.Kill(pid, syscall.SIGKILL) // It may have ended meanwhile.
	}
}

// Wait waits for the command to end, and ends the test unless it has that exit code.
func (r *Process) Wait(code int) *Process {
	r.t.Helper()
	limit := time.AfterFunc(longestCommand, func() { r.Signal(syscall.SIGKILL) })
	defer limit.Stop()
	_ = r.command.Wait() // The exit code says all that matters.
	if code != AnyCode && r.ExitCode() != code {
		r.t.Fatalf("got %s, want exit status %d\n%s", r.command.ProcessState, code, r)
	}
	return r
}

// WaitUntil waits for something that the command brings about.
func (r *Process) WaitUntil(done func() bool) {
	r.t.Helper()
	deadline := time.Now().Add(longestWait)
	for !done() {
		if time.Now().After(deadline) {
			r.t.Fatalf("what the test waits for has not happened after %s\n%s", longestWait, r)
		}
		time.Sleep(pollInterval)
	}
}

// WaitForText waits until a file in the working folder holds that text.
func (r *Process) WaitForText(file, text string) {
	r.t.Helper()
	r.WaitUntil(func() bool { return strings.Contains(r.place.Read(file), text) })
}

// ExitCode returns the code of a command that has ended.
func (r *Process) ExitCode() int { return r.command.ProcessState.ExitCode() }

// Signal sends a signal to the command alone, if it is still running.
func (r *Process) Signal(signal syscall.Signal) { _ = r.command.Process.Signal(signal) }

// SignalGroup sends a signal to the command's whole process group, as a terminal does.
func (r *Process) SignalGroup(signal syscall.Signal) {
	_ = syscall.Kill(-r.command.Process.Pid, signal)
}

// Stdout returns what the command has printed on standard output so far.
func (r *Process) Stdout() string { return r.stdout.String() }

// Stderr returns what the command has printed on standard error so far.
func (r *Process) Stderr() string { return r.stderr.String() }

// String shows the command and the start of its output, for the message of a failed test.
func (r *Process) String() string {
	return fmt.Sprintf("%q\nstdout:\n%.4000s\nstderr:\n%.4000s", r.words, r.Stdout(), r.Stderr())
}

// Descendants lists the command, if it is running, and every running process that it has started on this host.
func (r *Process) Descendants() []int { return r.descendantsWith() }

func (r *Process) descendantsWith(variables ...string) []int {
	var pids []int
	all, _ := procfs.AllProcs()
	for _, candidate := range all {
		env, _ := candidate.Environ()
		isAbsent := func(variable string) bool { return !slices.Contains(env, variable) }
		if !isAbsent(r.mark) && !slices.ContainsFunc(variables, isAbsent) {
			pids = append(pids, candidate.PID)
		}
	}
	return pids
}

// RankPID returns the process ID of one of the running ranks that commbench has started on this host.
func (r *Process) RankPID(rank int) int {
	r.t.Helper()
	for _, name := range []string{"PMI_RANK", "OMPI_COMM_WORLD_RANK"} {
		if pids := r.descendantsWith(fmt.Sprintf("%s=%d", name, rank), "COMMBENCH_PREPARED=1"); pids != nil {
			return pids[0]
		}
	}
	r.t.Fatalf("rank %d is not running\n%s", rank, r)
	return 0
}

// A lockedBuffer can be read while a command writes to it.
type lockedBuffer struct {
	mutex sync.Mutex
	text  bytes.Buffer
}

func (b *lockedBuffer) Write(text []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.Write(text)
}

func (b *lockedBuffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.String()
}
