package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/prometheus/procfs"
)

// soaking starts a soak of two seconds, and returns once it has measured something.
func (p *place) soaking(before ...string) *process {
	_ = os.Remove(filepath.Join(p.dir, "run.jsonl"))
	words := strings.Fields("pingpong --mpi mpich --sizes 8,16 --duration 2s --timeout 1s -o run.jsonl")
	r := p.start(slices.Concat(before, []string{binary}, words)...)
	r.until(func() bool { return strings.Contains(p.read("run.jsonl"), `"integrity"`) })
	return r
}

func (r *process) pause(span time.Duration) {
	_ = r.command.Process.Signal(syscall.SIGSTOP)
	time.Sleep(span)
	_ = r.command.Process.Signal(syscall.SIGCONT)
}

func TestARunOutlivesItsSurroundings(t *testing.T) {
	p := oneHost(t)
	r := p.soaking("nohup")
	_ = syscall.Kill(-r.command.Process.Pid, syscall.SIGHUP)
	r.wait(0)

	r = p.soaking()
	r.pause(2500 * time.Millisecond)
	r.wait(0)

	r = p.soaking()
	_ = syscall.Kill(r.descendants("PMI_RANK=1")[0], syscall.SIGHUP)
	r.wait(3).says("SIGHUP", "nohup").avoids("kernel log", "memory runs out")

	for _, folder := range []string{"/no/such/folder", "/proc"} {
		p.run(0, "env TMPDIR="+folder, binary, "pingpong", "--mpi", "mpich", "--sizes", "8", "--hosts", "localhost")
	}
	// The skipped size puts a finding on standard error.
	const run = `"$0" allreduce --mpi mpich --sizes 3,8 --format csv`
	p.run(0, "sh -c", run+" 2>&-", binary).has("bytes", "8")
	p.run(0, "bash -c", "exec 2> >(:); wait $!; "+run, binary).has("bytes", "8")
}

func TestAKilledSupervisorLeavesNoJob(t *testing.T) {
	eachFamily(t, func(p *place, family string) {
		random := rand.New(rand.NewPCG(1, 1))
		var killed []*process
		for range 12 {
			r := p.start(strings.Fields("commbench pingpong --duration 1h --timeout 10m --mpi " + family)...)
			r.until(func() bool { return len(r.descendants("")) > 2 })
			time.Sleep(time.Duration(random.IntN(120)) * time.Millisecond)
			_ = r.command.Process.Kill()
			killed = append(killed, r)
		}
		for _, r := range killed {
			r.wait(-1)
			for deadline := time.Now().Add(20 * time.Second); r.descendants("") != nil && time.Now().Before(deadline); {
				time.Sleep(100 * time.Millisecond)
			}
			r.leftNothing()
		}
	})
}

func TestLimitsHoldForAnApplication(t *testing.T) {
	p := oneHost(t)
	line := "commbench compare --mpi mpich --mpi mpich -n 2 %s -- " + p.compile("mpicc.mpich", data+"ring.c") + " hang"
	p.run(3, fmt.Sprintf(line, "--timeout 2s")).says("had not ended", "after 2s", "hanging").leftNothing()
	p.run(3, fmt.Sprintf(line, "--time-limit 2s")).says("the time limit was reached").leftNothing()
}

func TestTheCounterChangesNothingThatAProgramFinds(t *testing.T) {
	eachFamily(t, func(p *place, family string) {
		for compiler, code := range map[string]int{"mpicc." + family: 0, "gcc": 3} {
			probe := p.compile(compiler, data+"probe.c", "-Wl,--no-as-needed,-z,now")
			plain := p.run(0, "mpiexec."+family+" -n 1", probe).stdout.String()
			r := p.run(code, "commbench profile -- mpiexec."+family+" -n 1", probe)
			if r.stdout.String() != plain || plain == "" {
				p.Errorf("alone it printed %q\n%s", plain, r)
			}
		}
	})
	conda := need(t, "cache/mpi4py")
	oneHost(t).countsRing(conda+"/bin/mpiexec", "-n", "2", conda+"/bin/python", filepath.Join(checkout, data, "ring.py"))
}

func TestProfileOutlivesAPause(t *testing.T) {
	p := oneHost(t)
	ring := p.compile("mpicc.mpich", data+"ring.c")
	// The first pause covers MPI_Init, and the second the whole of the application's life.
	for then, resumes := range map[string]string{"long": "sleep 7", "short": "wait"} {
		script := fmt.Sprintf("kill -STOP $PPID; mpiexec.mpich -n 2 %s %s & %s; kill -CONT $PPID; wait", ring, then, resumes)
		p.countsRing("sh", "-c", script)
	}
}

func TestProfileProvesItsCounterAndItsFile(t *testing.T) {
	p := oneHost(t)
	ring := p.compile("mpicc.mpich", data+"ring.c")
	for name, setUp := range map[string]string{
		"noexec":    `mkdir c1 && mount -t tmpfs -o noexec tmpfs c1 && export XDG_CACHE_HOME=$PWD/c1 TMPDIR=$PWD/c1`,
		"empty":     `mkdir -p c2/commbench && : >"$("$0" profile --prepare c2/commbench)" && export XDG_CACHE_HOME=$PWD/c2`,
		"a space":   `mkdir 'c 3' && export XDG_CACHE_HOME="$PWD/c 3" TMPDIR="$PWD/c 3"`,
		"no folder": `export XDG_CACHE_HOME=/proc/none TMPDIR=/no/such`,
	} {
		t.Log(name)
		p.run(0, "unshare --mount sh -c", setUp+` && exec "$0" profile -- mpiexec.mpich -n 2 "$1"`, binary, ring).
			says("20008 bytes")
	}
	p.run(3, "commbench profile -o /dev/full -- touch ran").says("no space left")
	const full = `mkdir full && mount -t tmpfs -o size=4k tmpfs full && exec "$0" profile -o full/run.jsonl -- touch ran`
	p.run(3, "unshare --mount sh -c", full, binary).says("no space left")
	if _, err := os.Stat(filepath.Join(p.dir, "ran")); err == nil {
		t.Error("the command was run, though its result could not be saved")
	}
}

func TestTheTokenIsInNoArguments(t *testing.T) {
	for _, family := range []string{"mpich", "openmpi"} {
		t.Run(family, func(t *testing.T) {
			p := newLab(t, "2")
			private := t.TempDir()
			p.env = append(p.env, "VCLUSTER_UNSHARED="+private, "XDG_CACHE_HOME="+private)
			ring := p.compile("mpicc."+family, data+"ring.c")
			r := p.start("commbench", "profile", "--", "mpiexec."+family, "-host", "node01,node02", "-n", "2", ring, "hang")
			r.until(func() bool { return strings.Count(r.stderr.String(), "hanging") == 2 })
			var token, arguments string
			all, _ := procfs.AllProcs()
			for _, candidate := range all {
				words, _ := candidate.CmdLine()
				arguments += strings.Join(words, " ")
				env, _ := candidate.Environ()
				for _, variable := range env {
					if value, found := strings.CutPrefix(variable, "COMMBENCH_TOKEN="); found && slices.Contains(env, r.mark) {
						token = value
					}
				}
			}
			if strings.Contains(arguments, token) {
				t.Errorf("the token %q shows", token)
			}
			_ = r.command.Process.Signal(syscall.SIGTERM)
			r.wait(-1).says("20008 bytes")
		})
	}
}
