package process

import (
	"maps"
	"os/exec"
	"strconv"
	"syscall"
	"testing"
)

// shell starts a script, whose $0 is the path of the hostfile.
func shell(t *testing.T, script string) *Process {
	t.Helper()
	p, err := Start("n1\n", func(hostfile string) *exec.Cmd { return exec.Command("sh", "-c", script, hostfile) })
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// Run with -race: the readers of a launcher that never started must not meet its clearing up.
func TestALauncherThatCannotStart(t *testing.T) {
	for range 20 {
		if _, err := Start("", func(string) *exec.Cmd { return exec.Command("/no/such/launcher") }); err == nil {
			t.Fatal("it started")
		}
	}
	if left := children(); left != nil {
		t.Errorf("the guards %v are left", left)
	}
}

func TestALauncherReadsItsHostsAndIsHeardOnBothStreams(t *testing.T) {
	p := shell(t, `cat "$0"; echo complaint >&2; exit 3`)
	defer p.Stop()
	isStdout := map[string]bool{}
	exited := p.Wait(t.Context().Done(), func(line Line) { isStdout[string(line.Text)] = line.Stdout })
	if !exited || p.State().ExitCode() != 3 || !maps.Equal(isStdout, map[string]bool{"n1": true, "complaint": false}) {
		t.Error(exited, p.State(), isStdout)
	}
}

func killedBy(p *Process) syscall.Signal { return p.State().Sys().(syscall.WaitStatus).Signal() }

func TestStopKillsOnlyALauncherThatIgnoresSIGTERM(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]syscall.Signal{
		`echo ready; exec sleep 60`:               syscall.SIGTERM,
		`trap '' TERM; echo ready; exec sleep 60`: syscall.SIGKILL,
	} {
		p := shell(t, script)
		<-p.Lines()
		p.Stop()
		if killedBy(p) != want {
			t.Errorf("%s: %s", script, p.State())
		}
	}
}

func TestSweepKillsWhatLeftTheLaunchersSession(t *testing.T) {
	p := shell(t, `setsid sh -c 'sleep 60 & echo $!; wait' &`)
	grandchild, _ := strconv.Atoi(string((<-p.Lines()).Text))
	if !p.Wait(t.Context().Done(), func(Line) {}) {
		t.Error("the open streams hid the launcher's exit")
	}
	p.Stop()
	if syscall.Kill(grandchild, 0) != nil {
		t.Fatal("there was nothing to sweep")
	}
	Sweep()
	if syscall.Kill(grandchild, 0) == nil || children() != nil {
		t.Error("a process is left")
	}
}

func TestAGuardWhoseInputEndsKillsTheLauncher(t *testing.T) {
	t.Parallel()
	p := shell(t, `exec sleep 60`)
	defer p.Stop()
	p.guard.input.Close()
	<-p.Exited()
	if killedBy(p) != syscall.SIGKILL {
		t.Error(p.State())
	}
}
