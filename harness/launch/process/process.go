// Package process runs a launcher, passes on what it prints, and sees to it that nothing of it is left.
//
// Three things do that. Stop ends the launcher, even one that ignores SIGTERM. Sweep kills what the launcher
// left behind. And a guard ends the launcher if this process is itself killed.
package process

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// grace is how long a launcher has to tidy up after SIGTERM. One that waits for an unreachable host ignores it.
	grace = 2 * time.Second
	// drainFor bounds the wait for a launcher's last lines, since a process that it left may hold its streams open.
	drainFor = 300 * time.Millisecond
	// queuedLines lets the ranks go on printing while nobody reads, as between two steps.
	queuedLines = 1024
	// longestLine bounds the memory that a line takes. A longer one comes in pieces.
	longestLine = 64 << 10
)

// A Process is a running launcher.
type Process struct {
	// Stdin is the launcher's standard input, which it passes on to rank 0.
	Stdin io.WriteCloser

	command  *exec.Cmd
	hostfile *os.File
	guard    *guard
	lines    chan Line
	exited   chan struct{}
	ended    time.Time
}

// A Line is one line of a launcher's standard output or standard error.
type Line struct {
	Text   []byte
	Stdout bool
}

// Start runs a launcher. makeCommand is given the path of a file that holds hosts.
// The launcher gets a session of its own, since Ctrl-C is ours to handle, and ssh must not ask for a password.
func Start(hosts string, makeCommand func(hostfile string) *exec.Cmd) (*Process, error) {
	adoptOrphans()
	p := &Process{lines: make(chan Line, queuedLines), exited: make(chan struct{})}
	if err := p.start(hosts, makeCommand); err != nil {
		p.release()
		return nil, err
	}
	return p, nil
}

func (p *Process) start(hosts string, makeCommand func(hostfile string) *exec.Cmd) (err error) {
	p.hostfile, err = inMemory(hosts)
	if err != nil {
		return err
	}
	p.guard, err = newGuard()
	if err != nil {
		return err
	}
	p.command = makeCommand(fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), p.hostfile.Fd()))
	p.command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGTERM}
	p.Stdin, err = p.command.StdinPipe()
	if err != nil {
		return err
	}

	// With pipes of our own, waiting for the launcher does not wait for whatever else holds its streams open.
	var readers sync.WaitGroup
	for _, stream := range []*io.Writer{&p.command.Stdout, &p.command.Stderr} {
		reader, writer, err := os.Pipe()
		if err != nil {
			return err
		}
		defer writer.Close()
		*stream = writer
		isStdout := stream == &p.command.Stdout
		readers.Go(func() { p.read(reader, isStdout) })
	}

	if err := p.command.Start(); err != nil {
		return err
	}
	p.guard.watch(p.command.Process.Pid)
	go func() {
		readers.Wait()
		close(p.lines)
	}()
	go func() {
		_ = p.command.Wait() // State says how it ended
		p.ended = time.Now()
		close(p.exited)
	}()
	return nil
}

// inMemory returns a file that needs no folder, so a run does not depend on TMPDIR and leaves nothing there.
func inMemory(content string) (*os.File, error) {
	descriptor, err := unix.MemfdCreate("hosts", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(descriptor), "hosts")
	_, err = file.WriteString(content)
	return file, err
}

func (p *Process) release() {
	if p.guard != nil {
		p.guard.dismiss()
	}
	_ = p.hostfile.Close() // it is not kept
}

func (p *Process) read(stream *os.File, isStdout bool) {
	defer stream.Close()
	reader := bufio.NewReaderSize(stream, longestLine)
	for {
		text, _, err := reader.ReadLine()
		if err != nil {
			return
		}
		p.lines <- Line{Text: bytes.Clone(text), Stdout: isStdout}
	}
}

// Lines yields the lines of both streams, and is closed when they end.
func (p *Process) Lines() <-chan Line { return p.lines }

// Exited is closed when the launcher has exited.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// State says how a launcher that has exited ended.
func (p *Process) State() *os.ProcessState { return p.command.ProcessState }

// Ended says when a launcher that has exited did so.
func (p *Process) Ended() time.Time { return p.ended }

// Drain passes on the lines that are still to come from a launcher that has exited, or is about to.
func (p *Process) Drain(take func(Line)) {
	deadline := time.After(drainFor)
	for {
		select {
		case line, more := <-p.lines:
			if !more {
				return
			}
			take(line)
		case <-deadline:
			return
		}
	}
}

// Wait passes lines on until the launcher exits, and reports whether it did so before done was closed.
func (p *Process) Wait(done <-chan struct{}, take func(Line)) bool {
	lines := p.lines
	for {
		select {
		case line, more := <-lines:
			if !more {
				lines = nil
				continue
			}
			take(line)
		case <-p.exited:
			p.Drain(take)
			return true
		case <-done:
			return false
		}
	}
}

// Stop ends the launcher, if it still runs. What it leaves behind is for Sweep.
func (p *Process) Stop() {
	// A launcher that prints as it ends must not block on a full pipe.
	go func() {
		for range p.lines {
			continue
		}
	}()
	_ = p.command.Process.Signal(syscall.SIGTERM) // it may have exited already
	select {
	case <-p.exited:
	case <-time.After(grace):
		_ = p.command.Process.Kill()
		<-p.exited
	}
	p.release()
}
