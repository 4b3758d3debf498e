package launch

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"

	"commbench/harness/plan"
)

// grace is how long a launcher has to tidy up after SIGTERM. One that waits for an unreachable host ignores it.
const grace = 2 * time.Second

// A process is a running launcher.
type process struct {
	command  *exec.Cmd
	hostfile *os.File
	guard    *guard
	stdin    io.WriteCloser
	// lines has both streams, and is closed when they end.
	lines  chan line
	exited chan struct{}
	ended  time.Time
}

type line struct {
	text   []byte
	stdout bool
}

// start runs a program on a layout, in a session of its own: Ctrl-C is ours to handle, and ssh must not ask for a password.
func (s *Side) start(layout plan.Layout, own bool, program ...string) (*process, error) {
	adoptOrphans()
	p := &process{lines: make(chan line, 1024), exited: make(chan struct{})}
	if err := p.launch(s, layout, own, program); err != nil {
		p.release()
		return nil, err
	}
	return p, nil
}

func (p *process) launch(s *Side, layout plan.Layout, own bool, program []string) (err error) {
	if p.hostfile, err = inMemory(s.hostfile(layout)); err != nil {
		return err
	}
	if p.guard, err = newGuard(); err != nil {
		return err
	}
	p.command = s.command(layout, fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), p.hostfile.Fd()), own, program...)
	p.command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGTERM}
	if p.stdin, err = p.command.StdinPipe(); err != nil {
		return err
	}
	var readers sync.WaitGroup
	for _, stream := range []*io.Writer{&p.command.Stdout, &p.command.Stderr} {
		reader, writer, err := os.Pipe()
		if err != nil {
			return err
		}
		defer writer.Close()
		*stream = writer
		readers.Go(func() { p.read(reader, stream == &p.command.Stdout) })
	}
	if err = p.command.Start(); err != nil {
		return err
	}
	p.guard.watch(p.command.Process.Pid)
	go func() {
		readers.Wait()
		close(p.lines)
	}()
	go func() {
		_ = p.command.Wait() // ProcessState has it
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

func (p *process) release() {
	if p.guard != nil {
		p.guard.dismiss()
	}
	_ = p.hostfile.Close() // it was only read from
}

func (p *process) read(stream *os.File, stdout bool) {
	defer stream.Close()
	for reader := bufio.NewReaderSize(stream, 64<<10); ; {
		text, _, err := reader.ReadLine()
		if err != nil {
			return
		}
		p.lines <- line{bytes.Clone(text), stdout}
	}
}

// drain passes on the lines that are still to come from a launcher that has exited, or is about to.
func (p *process) drain(take func(line)) {
	for deadline := time.After(300 * time.Millisecond); ; {
		select {
		case l, more := <-p.lines:
			if !more {
				return
			}
			take(l)
		case <-deadline:
			return
		}
	}
}

// wait passes lines on until the launcher exits, and reports whether it did before done.
func (p *process) wait(done <-chan struct{}, take func(line)) bool {
	for lines := p.lines; ; {
		select {
		case l, more := <-lines:
			if !more {
				lines = nil
				continue
			}
			take(l)
		case <-p.exited:
			p.drain(take)
			return true
		case <-done:
			return false
		}
	}
}

// stop ends the launcher, if it still runs. What it leaves behind is for sweep.
func (p *process) stop() {
	go func() {
		for range p.lines {
			continue
		}
	}()
	_ = p.command.Process.Signal(syscall.SIGTERM)
	select {
	case <-p.exited:
	case <-time.After(grace):
		_ = p.command.Process.Kill()
		<-p.exited
	}
	p.release()
}

// adoptOrphans makes this process the parent of whatever a dying launcher leaves. It returns
// the children that it had before, which are the shell's, such as a process substitution.
var adoptOrphans = sync.OnceValue(func() []int {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	return children()
})

// children asks the kernel first, since reading every process takes milliseconds and there is seldom a child.
func children() (pids []int) {
	if unix.Waitid(unix.P_ALL, 0, nil, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil) == unix.ECHILD {
		return nil
	}
	all, _ := procfs.AllProcs()
	for _, candidate := range all {
		if stat, err := candidate.Stat(); err == nil && stat.PPID == os.Getpid() {
			pids = append(pids, candidate.PID)
		}
	}
	return pids
}

// sweep kills what stopped launchers left, generation by generation. No launcher may be running.
func sweep() {
	for deadline := time.Now().Add(grace); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		orphans := slices.DeleteFunc(children(), func(pid int) bool { return slices.Contains(adoptOrphans(), pid) })
		if len(orphans) == 0 {
			return
		}
		for _, pid := range orphans {
			_ = unix.Kill(pid, unix.SIGKILL)
			_, _ = unix.Wait4(pid, nil, unix.WNOHANG, nil)
		}
	}
}
