package main

import (
	"fmt"
	"math/rand/v2"
	"syscall"
	"testing"
	"time"

	"github.com/prometheus/procfs"

	"commbench/cmd/commbench/testbed"
)

func TestRunsThatAreCutShort(t *testing.T) {
	const (
		pingpong = "commbench pingpong --sizes 8,64M --reps 50000 --timeout 2s -o run.jsonl --format csv"
		when     = " during pingpong at 64 MiB, while rank 0"
	)
	cases := []struct {
		signal syscall.Signal
		// toRank sends the signal to rank 1, and not to commbench.
		toRank bool
		phrase string
	}{
		{signal: syscall.SIGKILL, toRank: true, phrase: "was killed by SIGKILL" + when},
		{signal: syscall.SIGSTOP, toRank: true, phrase: "gave no sign of life for 2s" + when},
		{signal: syscall.SIGINT, phrase: "What had finished is kept"},
	}
	for _, c := range cases {
		t.Run(c.signal.String(), func(t *testing.T) {
			testbed.EachFamily(t, func(t *testing.T, family string) {
				host := testbed.OneHost(t)
				run := host.Start(pingpong, "--mpi", family)
				run.WaitForText("run.jsonl", `"measurement"`)
				if c.toRank {
					waitForLargeBuffers(run)
					signalRank(t, run, c.signal)
				} else {
					run.Signal(c.signal)
				}
				run.Wait(3)
				run.HasRows("bytes", "8")
				run.Says(c.phrase)
				run.LeftNoProcess()
				host.Run(0, "commbench report run.jsonl --format csv").HasRows("bytes", "8")
			})
		})
	}
}

// waitForLargeBuffers waits until rank 1 holds two buffers of 64 MiB, which shows that it has begun that size.
func waitForLargeBuffers(run *testbed.Process) {
	const bothBuffers = 2 * 64 << 20
	pid := run.RankPID(1)
	run.WaitUntil(func() bool { return residentBytes(pid) > bothBuffers })
}

// residentBytes is 0 for a process that has ended.
func residentBytes(pid int) uint64 {
	process, err := procfs.NewProc(pid)
	if err != nil {
		return 0
	}
	status, err := process.NewStatus()
	if err != nil {
		return 0
	}
	return status.VmRSS
}

// signalRank sends a signal to rank 1.
func signalRank(t *testing.T, run *testbed.Process, signal syscall.Signal) {
	t.Helper()
	if err := syscall.Kill(run.RankPID(1), signal); err != nil {
		t.Fatal(err)
	}
}

// startSoak starts a soak of two seconds, and returns once it has measured something.
// The wrapper, unless it is empty, is a command that runs commbench.
func startSoak(host *testbed.Place, wrapper string) *testbed.Process {
	host.Remove("run.jsonl")
	run := host.Start(wrapper + " commbench pingpong --mpi mpich --sizes 8,16 --duration 2s --timeout 1s -o run.jsonl")
	run.WaitForText("run.jsonl", `"integrity"`)
	return run
}

func TestARunOutlivesItsSurroundings(t *testing.T) {
	host := testbed.OneHost(t)

	// The terminal hangs up.
	run := startSoak(host, "nohup")
	run.SignalGroup(syscall.SIGHUP)
	run.Wait(0)

	// commbench is paused for longer than its timeout.
	run = startSoak(host, "")
	run.Signal(syscall.SIGSTOP)
	time.Sleep(2500 * time.Millisecond)
	run.Signal(syscall.SIGCONT)
	run.Wait(0)

	// Without nohup, a hang-up does end a rank, and the advice fits that cause.
	run = startSoak(host, "")
	signalRank(t, run, syscall.SIGHUP)
	run.Wait(3)
	run.Says("SIGHUP", "nohup")
	run.DoesNotSay("kernel log", "memory runs out")

	// There is no temporary folder, or one that cannot be written to.
	for _, folder := range []string{"/no/such/folder", "/proc"} {
		host.Run(0, "env TMPDIR="+folder+" commbench pingpong --mpi mpich --sizes 8 --hosts localhost")
	}

	// Standard error is closed, or is a pipe that nobody reads. The size that is skipped puts a finding there.
	const warns = "commbench allreduce --mpi mpich --sizes 3,8 --format csv"
	host.Shell(0, warns+" 2>&-").HasRows("bytes", "8")
	host.Shell(0, "exec 2> >(:); wait $!; "+warns).HasRows("bytes", "8")
}

func TestAKilledSupervisorLeavesNoJob(t *testing.T) {
	const (
		tries = 12
		// The kills are spread over the time in which the ranks start.
		latestKillMs = 120
		timeToEnd    = 20 * time.Second
	)
	testbed.EachFamily(t, func(t *testing.T, family string) {
		host := testbed.OneHost(t)
		random := rand.New(rand.NewPCG(1, 1))
		var killed []*testbed.Process
		for range tries {
			run := host.Start("commbench pingpong --duration 1h --timeout 10m --mpi", family)
			run.WaitUntil(func() bool { return len(run.Descendants()) > 2 })
			time.Sleep(time.Duration(random.IntN(latestKillMs)) * time.Millisecond)
			run.Signal(syscall.SIGKILL)
			killed = append(killed, run)
		}
		for _, run := range killed {
			run.Wait(testbed.AnyCode)
			deadline := time.Now().Add(timeToEnd)
			for run.Descendants() != nil && time.Now().Before(deadline) {
				time.Sleep(100 * time.Millisecond)
			}
			run.LeftNoProcess()
		}
	})
}

func TestARollCallNamesTheDeadWithFewLaunchers(t *testing.T) {
	const hosts = 48
	lab := testbed.NewLab(t, fmt.Sprint(hosts))
	lab.Do("kill node07")
	lab.Do("kill node41")
	testbed.EachFamily(t, func(t *testing.T, family string) {
		counting := lab.Write("mpiexec", "#!/bin/sh\necho >>launchers\nexec mpiexec."+family+` "$@"`)
		lab.Remove("launchers")
		run := lab.Run(3, fmt.Sprintf("commbench barrier --hosts node[01-%d] --timeout 5s", hosts),
			"--mpi", family, "--launcher", counting)
		run.Says("node[07,41] is unreachable")
		run.LeftNoProcess()
		// There are the job, 8 groups, the 6 hosts of two groups, and each dead host again.
		if launchers := len(lab.Read("launchers")); launchers > 1+8+2*6+2 {
			t.Errorf("%d launchers were started", launchers)
		}
	})
}
