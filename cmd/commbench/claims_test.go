package main

import (
	"slices"
	"strings"
	"testing"

	"commbench/results/report"
)

// tamperOpenMPI is as tamper, for Open MPI's ranks.
func (p *place) tamperOpenMPI() string {
	return "LD_PRELOAD=" + p.compile("mpicc.openmpi", "scripts/tamper.c", "-Werror", "-shared", "-fPIC")
}

// Each command misses this fault once in 200 runs at most, so it gets a second try. The scorecard counts the misses.
func TestRareWrongData(t *testing.T) {
	p := oneHost(t)
	flip := " --mpi mpich --format json --env TAMPER_FLIP=1000 --env TAMPER_RANK=0 --env " + p.tamper()
	for _, command := range []string{
		"pingpong", "pingpong --sizes 1M", "bandwidth", "allpairs -n 2", "allreduce -n 2", "alltoall -n 2",
	} {
		r := p.run(-1, "commbench "+command+flip)
		if r.command.ProcessState.Success() {
			r = p.run(1, "commbench "+command+flip)
		}
		if !slices.Contains(r.kinds(), report.Corruption) {
			t.Error(r)
		}
	}
	p.run(0, "commbench pingpong --mpi mpich --sizes 8").says("Every one of 5401 further messages", "1 message in 1803")
	p.run(0, "commbench allpairs --mpi mpich -n 2 --sizes 8").says("Each rank checked 5401 messages")
}

func TestAcceptNamesTheHostThatSpoilsData(t *testing.T) {
	p := newLab(t, "6", "100mbit")
	p.run(1, acceptSix+" --quick --env TAMPER_FLIP=700 --env TAMPER_HOST=node04 --env", p.tamperOpenMPI()).
		fails("corruption:node04")
}

func TestStallsCountWithoutACounter(t *testing.T) {
	p := newLab(t, "6", "100mbit")
	p.run(1, acceptSix+" --env TAMPER_STALL=500:200 --env TAMPER_HOST=node02 --env", p.tamperOpenMPI()).
		fails("stall:node02")
}

func TestGrossFaults(t *testing.T) {
	for plant, want := range map[string]string{
		"lose node03 300":        "packet-loss:node03",
		"lose node01 2000":       "packet-loss:node01",
		"slow node02 1mbit":      "slow-host:node02",
		"slow-rx node06 100kbit": "slow-host:node06",
	} {
		t.Run(plant, func(t *testing.T) {
			p := newLab(t, "6", "100mbit")
			p.lab(strings.Fields(plant)...)
			p.run(1, acceptSix).fails(want).says("5 passed, 1 failed").leftNothing()
		})
	}
}

func TestAGrossFaultThatBeginsMidRun(t *testing.T) {
	p := newLab(t, "6", "100mbit")
	r := p.start(strings.Fields(acceptSix)...)
	r.until(func() bool { return strings.Contains(p.read("run.jsonl"), `"survey"`) })
	p.lab("lose", "node05", "2500")
	r.wait(1).fails("packet-loss:node05").says("5 passed, 1 failed")
}

func TestAPlantedStepIsFoundToTheByte(t *testing.T) {
	p := oneHost(t)
	line := "commbench pingpong --mpi mpich --sizes 1..64K --format json --env " + p.tamper()
	// A delay of every message hides the library's own steps.
	for delays, want := range map[string][]int64{
		"3000:50000,999999:100000": {3001}, "999999:50000": nil, "3000:100000,999999:50000": nil,
	} {
		var got []int64
		for _, f := range p.run(0, line+" --env TAMPER_DELAY="+delays).report().Findings {
			if f.Kind == report.Step {
				got = append(got, f.Bytes)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: steps at %v, want %v", delays, got, want)
		}
	}
}

func TestOneAddressOnEveryHost(t *testing.T) {
	p := newLab(t, "4", "100mbit")
	bridges := func(hosts ...string) {
		for _, host := range hosts {
			p.lab(host, "ip link add name docker0 up type veth peer name end; ip link set end up; "+
				"ip address add 172.17.0.1/16 dev docker0")
		}
	}
	bridges("node01", "node02", "node03", "node04")
	const accept = "commbench accept --quick --hosts node[01-04] --format json"
	const cure = "OMPI_MCA_btl_tcp_if_exclude=lo,docker0"
	if r := p.run(1, accept).says("172.17.0.1", cure); len(r.report().Findings) != 1 {
		t.Error(r)
	}
	p.run(3, "commbench pingpong --hosts node01,node02 --timeout 3s").says("172.17.0.1", cure)
	p.run(0, accept+" --env "+cure)
	// The address is then harmless, and must not be blamed for something else.
	p.lab("cut", "node01", "node03")
	p.run(1, accept+" --env "+cure).fails("unreachable:?node01,node03")
}

func TestATinySharedMemory(t *testing.T) {
	p := oneHost(t)
	const tiny = `mount -t tmpfs -o size=64k tmpfs /dev/shm && exec "$0" pingpong --sizes 8,1M --mpi "$1"`
	for mpi, code := range map[string]int{"openmpi": 0, "mpich": 3, need(t, "cache/mpich3"): 3} {
		p.run(code, "unshare --mount sh -c", tiny, binary, mpi).says("/dev/shm on", "--shm-size").
			avoids("nemesis or", "goroutine", "kernel log")
	}
}

func TestAContainerThatForbidsCrossMemory(t *testing.T) {
	p := oneHost(t)
	forbid := p.compile("gcc", data+"forbid.c")
	p.run(0, forbid, binary, "pingpong", "--mpi", "openmpi", "--sizes", "1M", "-o", "run.jsonl").
		says("more lines like those above")
	p.run(0, "commbench report run.jsonl").says("process_vm_readv", "fell back", "single_copy_mechanism")
	p.run(0, forbid+" mpiexec.openmpi -n 2", binary, "pingpong", "--sizes", "1M").says("forbids process_vm_readv")
	p.run(0, "commbench pingpong --mpi openmpi --sizes 1M").avoids("process_vm_readv")
}

func TestMPIGetsNoGoMemoryAndNoEarlyGather(t *testing.T) {
	p := oneHost(t)
	spy := " --env LD_PRELOAD=" + p.compile("mpicc.openmpi", data+"spy.c", "-shared", "-fPIC")
	for _, command := range []string{"pingpong -n 4 --sizes 8,64K", "allreduce -n 3 --sizes 8"} {
		p.run(0, "commbench "+command+yielding+spy).says("knows where Go's heap is").
			avoids("spy: Go memory", "spy: a rank gathered")
	}
}

func TestNoSecretReachesTheFile(t *testing.T) {
	p := oneHost(t)
	ring, input := p.compile("mpicc.mpich", data+"ring.c"), p.write("input.dat", "")
	secrets := []string{"--pwd=hush", "-H", "Authorization: Bearer hush", "hush", "-phush", "--steps", "12", input}
	const ours = " --force -o run.jsonl --label token=hush --label nodes=24"
	saved := func(kept ...string) {
		t.Helper()
		file := p.read("run.jsonl")
		for _, text := range append(kept, `"nodes":"24"`) {
			if strings.Contains(file, "hush") || !strings.Contains(file, text) {
				t.Errorf("wanted %s and no secret in %.1500s", text, file)
			}
		}
	}
	p.run(0, "commbench pingpong --mpi mpich --sizes 8 --env DB_PASS=hush --env UCX_TLS=all"+ours,
		"--launcher-args", "-genv DSN hush")
	saved(`"UCX_TLS":"all"`, `"DB_PASS":"REDACTED"`)
	p.run(0, "commbench profile"+ours+" -- mpiexec.mpich -n 2 "+ring, secrets...)
	saved(`"--pwd=REDACTED"`, `"--steps","12","`+input)
	// The second run fails, and its last words are for the user alone.
	once := p.write("once", "#!/bin/sh\n[ -e ran ] && echo hush && exit 1\nsleep 0.3; : >ran\n")
	p.run(3, "commbench compare --mpi mpich --mpi mpich -n 2 --env X=hush"+ours+" -- "+once, secrets...).says("hush")
	saved("the application failed")
}
