package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"commbench/cmd/commbench/testbed"
)

// ringBytes is how a profile's summary gives the traffic of the ring on two ranks, in any language.
const ringBytes = "20008 bytes"

// countsRing profiles a command that runs the ring on two ranks, and checks every count.
func countsRing(t *testing.T, host *testbed.Place, command ...string) {
	t.Helper()
	host.Run(0, "commbench profile --force -o run.jsonl --", command...)
	run := host.Run(0, "commbench report run.jsonl --format csv")
	run.HasRows("ranks,p2p_messages,p2p_bytes,collective_bytes,total_bytes,partial", "2,20,20000,8,20008,false")
}

func TestProfileLanguages(t *testing.T) {
	testbed.EachFamily(t, func(t *testing.T, family string) {
		host := testbed.OneHost(t)
		launcher := "mpiexec." + family
		for _, binding := range []string{"HEADER", "MODULE", "F08"} {
			inFortran := host.Compile("mpif90."+family, testdata+"ring.F90", "-D"+binding, "-w")
			countsRing(t, host, launcher, "-n", "2", inFortran)
		}
		inCPlusPlus := host.Compile("mpicxx."+family, ringSource, "-w")
		countsRing(t, host, launcher, "-n", "2", inCPlusPlus)

		// Debian's mpi4py is built for Open MPI.
		if family == "openmpi" {
			python := testbed.NeedProgram(t, "/usr/bin/python3")
			countsRing(t, host, launcher, "-n", "2", python, testbed.Source(testdata+"ring.py"))
		}
	})
}

func TestProfileFindsTheRanks(t *testing.T) {
	testbed.EachFamily(t, func(t *testing.T, family string) {
		host := testbed.OneHost(t)
		ring := host.Compile("mpicc."+family, ringSource)
		launcher := "mpiexec." + family
		job := launcher + " -n 2 " + ring

		countsRing(t, host, launcher, "-n", "1", ring, ":", "-n", "1", ring)
		countsRing(t, host, "sh", "-c", "ls >/dev/null && "+job)
		countsRing(t, host, "sh", "-c", testbed.NeedProgram(t, launcher)+" -n 2 "+ring)
		host.Run(0, "commbench profile -- sh -c", job+"; "+job).Says("40016 bytes", "2 MPI jobs")

		// A message of 3 GiB overflows a count of 32 bits.
		host.Run(0, "commbench profile --counts-only -- "+job+" huge").Says(fmt.Sprint(3<<30+20008, " bytes"))
	})
}

func TestProfileLeavesTheApplicationAlone(t *testing.T) {
	const argument = `two  "words" $HOME`
	testbed.EachFamily(t, func(t *testing.T, family string) {
		host := testbed.OneHost(t)
		host.Stdin = "typed\n"
		ring := host.Compile("mpicc."+family, ringSource)
		run := host.Run(7, "commbench profile -o run.jsonl --label nodes==24 -- mpiexec."+family+" -n 2",
			ring, "echo", argument)
		if want := host.Stdin + argument + "\n"; run.Stdout() != want {
			t.Errorf("the application printed %q, want %q", run.Stdout(), want)
		}

		// A spreadsheet would run this label as a formula, so it gets a quote.
		twice := host.Run(0, "commbench report run.jsonl run.jsonl --format csv")
		twice.HasRows("nodes,total_bytes", "'=24,20008", "'=24,20008")
	})
}

func TestProfilePassesEachSignalOnOnce(t *testing.T) {
	const printsSignals = `
		trap 'echo usr1' USR1
		trap 'echo usr2; exit 0' USR2
		echo ready
		while :; do sleep 0.05 & wait $!; done`
	run := testbed.OneHost(t).Start("commbench profile -- sh -c", printsSignals)
	waitForLine := func(line string) {
		run.WaitUntil(func() bool { return strings.HasSuffix(run.Stdout(), line+"\n") })
	}
	waitForLine("ready")
	run.SignalGroup(syscall.SIGUSR1)
	waitForLine("usr1")
	// If the signal were passed on a second time, it would arrive during this pause.
	time.Sleep(300 * time.Millisecond)
	run.Signal(syscall.SIGUSR2)
	run.Wait(3)
	if want := "ready\nusr1\nusr2\n"; run.Stdout() != want {
		t.Errorf("the command printed %q, want %q", run.Stdout(), want)
	}
}

func TestProfileKeepsAnotherPreload(t *testing.T) {
	host := testbed.OneHost(t)
	preload := host.Tamper("mpich")
	host.Env = []string{preload}
	run := host.Run(3, "commbench profile -- mpiexec.mpich -n 1 printenv LD_PRELOAD")
	afterTheCounter := ".so " + strings.TrimPrefix(preload, "LD_PRELOAD=")
	run.Says(afterTheCounter, "no MPI rank was seen")
}

func TestProfileWithoutRanksIsAnError(t *testing.T) {
	const profile = "commbench profile -o run.jsonl --"
	host := testbed.OneHost(t)
	host.Run(3, profile+" ls /").Says("no MPI rank was seen", "usr")
	host.Run(5, profile+" sh -c", "exit 5").Says("status 5")
	host.Run(3, profile, host.Write("crlf", "#!/bin/sh\r\nls\r\n")).Says("carriage return")
	host.Run(3, profile, host.Write("bare", "ls\n")).Says("#!/bin/sh")
	if host.Has("run.jsonl") {
		t.Error("a result was saved, though nothing was counted")
	}
}

func TestProfileWithoutACompiler(t *testing.T) {
	t.Parallel()
	host := testbed.OneHost(t)
	ring := host.Compile("mpicc.mpich", ringSource)
	host.Run(0, "cp", testbed.Binary(), host.Dir)
	withoutCompiler := "env CC=/bin/false XDG_CACHE_HOME=" + host.Path("none")
	profile := withoutCompiler + " ./commbench profile -- mpiexec.mpich -n 2 " + ring

	host.Run(3, profile).Says("--prepare")
	host.Shell(0, "CC='cc -Wall -Wextra -Wno-unused-parameter -Werror' commbench profile --prepare .")
	host.Run(0, profile).Says(ringBytes)
}

func TestProfileKeepsWhatItCan(t *testing.T) {
	testbed.EachFamily(t, func(t *testing.T, family string) {
		host := testbed.OneHost(t)
		job := " -- mpiexec." + family + " -n 2 " + host.Compile("mpicc."+family, ringSource)
		startHanging := func(file string) *testbed.Process {
			run := host.Start("commbench profile -o "+file+job, "hang")
			run.WaitUntil(func() bool { return strings.Contains(run.Stderr(), "hanging") })
			return run
		}

		host.Run(9, "commbench profile -o abort.jsonl"+job, "abort").Says("rank 1 called MPI_Abort")

		terminated := startHanging("term.jsonl")
		terminated.Signal(syscall.SIGTERM)
		terminated.Wait(testbed.AnyCode)

		// A killed commbench can save nothing more, so the test waits until the file has the counts of both ranks.
		killed := startHanging("kill.jsonl")
		const reduced = `"name":"MPI_Allreduce"`
		killed.WaitUntil(func() bool { return strings.Count(host.Read("kill.jsonl"), reduced) == 2 })
		killed.Signal(syscall.SIGKILL)
		killed.Wait(testbed.AnyCode)

		all := host.Run(0, "commbench report abort.jsonl term.jsonl kill.jsonl --format csv")
		all.HasRows("total_bytes,partial", "20008,true", "20008,true", "20008,true")
	})
}

func TestProfileSync(t *testing.T) {
	testbed.EachFamily(t, func(t *testing.T, family string) {
		host := testbed.OneHost(t)
		ring := host.Compile("mpicc."+family, ringSource)
		run := host.Run(0, "commbench profile --sync --curve 2us,10GB/s -- mpiexec."+family+" -n 2", ring, "late")
		run.Says("rank 1 on", "in MPI_Allreduce at", "of that, waiting", "bound by waiting")

		// A process that lacks the counter must not leave the others waiting in a barrier.
		if family == "openmpi" {
			run = host.Run(0, "commbench profile --sync -- mpiexec.openmpi -n 1", ring, "spawn")
			run.Says("the processes that it spawned never reported")
		} else {
			run = host.Run(0, "commbench profile --sync -- mpiexec.mpich -n 1 "+ring+" : -n 1 env -u LD_PRELOAD "+ring)
			run.Says("rank 1 never reported", "--sync was left off", "10004 bytes")
		}
	})
}

func TestTheCounterChangesNothingThatAProgramFinds(t *testing.T) {
	testbed.EachFamily(t, func(t *testing.T, family string) {
		host := testbed.OneHost(t)
		// The program that gcc builds has no MPI, so its profile sees no rank.
		for compiler, code := range map[string]int{"mpicc." + family: 0, "gcc": 3} {
			probe := host.Compile(compiler, testdata+"probe.c", "-Wl,--no-as-needed,-z,now")
			printsTheSameProfiled(t, host, code, "mpiexec."+family+" -n 1 "+probe)
		}
	})

	conda := testbed.NeedCached(t, "mpi4py")
	script := testbed.Source(testdata + "ring.py")
	countsRing(t, testbed.OneHost(t), conda+"/bin/mpiexec", "-n", "2", conda+"/bin/python", script)
}

// printsTheSameProfiled runs a job alone, and then under profile, which must end with that code.
func printsTheSameProfiled(t *testing.T, host *testbed.Place, code int, job string) {
	t.Helper()
	alone := host.Run(0, job).Stdout()
	profiled := host.Run(code, "commbench profile -- "+job)
	if alone == "" || profiled.Stdout() != alone {
		t.Errorf("without the counter, the program printed %q\n%s", alone, profiled)
	}
}

func TestProfileOutlivesAPause(t *testing.T) {
	t.Parallel()
	// The script's parent is commbench. It stays stopped while the application starts, and until a command has ended.
	const pausesItsParent = "kill -STOP $PPID; mpiexec.mpich -n 2 %s %s & %s; kill -CONT $PPID; wait"
	host := testbed.OneHost(t)
	ring := host.Compile("mpicc.mpich", ringSource)
	duringInit := fmt.Sprintf(pausesItsParent, ring, "long", "sleep 7")
	countsRing(t, host, "sh", "-c", duringInit)
	duringTheWholeRun := fmt.Sprintf(pausesItsParent, ring, "short", "wait")
	countsRing(t, host, "sh", "-c", duringTheWholeRun)
}

func TestProfileProvesItsCounterAndItsFile(t *testing.T) {
	t.Parallel()
	host := testbed.OneHost(t)
	ring := host.Compile("mpicc.mpich", ringSource)
	// The scripts get commbench as $0, and the ring as $1.
	runWithOwnMounts := func(code int, script string) *testbed.Process {
		t.Helper()
		return host.Run(code, "unshare --mount sh -ec", script, testbed.Binary(), ring)
	}

	setUpOf := map[string]string{
		"a cache that forbids running code": `
			mkdir c1
			mount -t tmpfs -o noexec tmpfs c1
			export XDG_CACHE_HOME=$PWD/c1 TMPDIR=$PWD/c1`,
		"an empty counter in the cache": `
			mkdir -p c2/commbench
			: >"$("$0" profile --prepare c2/commbench)"
			export XDG_CACHE_HOME=$PWD/c2`,
		"a cache with a space in its name": `
			mkdir 'c 3'
			export XDG_CACHE_HOME="$PWD/c 3" TMPDIR="$PWD/c 3"`,
		"no cache and no temporary folder": `
			export XDG_CACHE_HOME=/proc/none TMPDIR=/no/such`,
	}
	for name, setUp := range setUpOf {
		t.Log(name)
		runWithOwnMounts(0, setUp+`; exec "$0" profile -- mpiexec.mpich -n 2 "$1"`).Says(ringBytes)
	}

	const onAFullDisk = `
		mkdir full
		mount -t tmpfs -o size=4k tmpfs full
		exec "$0" profile -o full/run.jsonl -- touch ran`
	host.Run(3, "commbench profile -o /dev/full -- touch ran").Says("no space left")
	runWithOwnMounts(3, onAFullDisk).Says("no space left")
	if host.Has("ran") {
		t.Error("the command was run, though its result could not be saved")
	}
}

func TestNoSharedFolder(t *testing.T) {
	const copiesOnHosts = "/tmp/commbench.*"
	testbed.EachFamily(t, func(t *testing.T, family string) {
		lab := testbed.NewLab(t, "2")
		ring := lab.Compile("mpicc."+family, ringSource)
		private := lab.UnsharedFolder()
		lab.Run(0, "cp", testbed.Binary(), private)
		lab.Env = append(lab.Env, "XDG_CACHE_HOME="+private)
		commbench := private + "/commbench"
		before, _ := filepath.Glob(copiesOnHosts)

		run := lab.Run(0, commbench+" pingpong --sizes 8 --hosts node01,node02 --format csv --mpi", family)
		run.HasRows("locality", "intra-node", "inter-node")

		betweenHosts := "mpiexec." + family + " -host node01,node02 -n 2 " + ring
		commands := [][]string{
			strings.Fields(betweenHosts),
			{"sh", "-c", betweenHosts},
			{"sh", "-c", "/usr/bin/" + betweenHosts},
		}
		for _, command := range commands {
			run = lab.Run(0, commbench+" profile --sync --", command...)
			run.Says(ringBytes, "20.0 kB between them", "eth0 ")
			run.DoesNotSay("ld.so")
		}

		withinAHost := "mpiexec." + family + " -host node01:2 -n 2 " + ring
		run = lab.Run(0, commbench+" profile -- sh -c", withinAHost+"; "+betweenHosts)
		run.Says("20.0 kB within hosts and 20.0 kB between them")

		if family == "openmpi" {
			// The counter cannot be brought to a program that is named only in a file.
			fromAFile := "mpiexec.openmpi --app " + lab.Write("apps", "-host node02:2 -n 2 "+ring+"\n")
			run = lab.Run(0, commbench+" profile -- sh -c", fromAFile+"; "+betweenHosts)
			run.Says("the counts are partial", "did not show where its program is")
		}

		if after, _ := filepath.Glob(copiesOnHosts); len(after) > len(before) {
			t.Errorf("folders were left behind: %v", after)
		}
	})
}
