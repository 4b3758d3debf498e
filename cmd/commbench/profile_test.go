package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"
)

const data = "cmd/commbench/testdata/"

func eachFamily(t *testing.T, test func(p *place, family string)) {
	for _, family := range []string{"mpich", "openmpi"} {
		t.Run(family, func(t *testing.T) {
			need(t, "mpiexec."+family)
			test(oneHost(t), family)
		})
	}
}

func TestProfileCountsEveryCall(t *testing.T) {
	// The bytes of all four ranks, worked out from traffic.c. An int has 4 bytes.
	common := map[string]float64{
		"Send": 16, "Ssend": 32, "Bsend": 48, "Rsend": 64, "Isend": 80, "Issend": 96, "Ibsend": 112, "Irsend": 128, "Start": 4 * 3 * 24, "Startall": 4 * 2 * 40,
		"Sendrecv_replace": 4 * 3 * 50 * 4, "Sendrecv": 4 * (400 + 4 + 800), "Ibcast": 2 * 40, "Ireduce": 2 * 40, "Iallgather": 4 * 2 * 40,
		"Neighbor_alltoall": 6 * 40, "Neighbor_alltoallv": 4 * 28, "Bcast": 120, "Gather": 120, "Gatherv": 4 * (1 + 3 + 4), "Scatter": 120, "Scatterv": 4 * (1 + 3 + 4),
		"Allgather": 480, "Allgatherv": 3 * 40, "Alltoall": 480, "Alltoallv": 12 * 8, "Alltoallw": 3 * (4 + 8 + 24 + 32), "Reduce": 120, "Allreduce": 160, "Scan": 120,
		"Exscan": 120, "Reduce_scatter": 3 * 40, "Reduce_scatter_block": 480, "Ialltoallv": 3 * 40, "Put": 160, "Get": 320, "Accumulate": 480, "Get_accumulate": 160, "Fetch_and_op": 16,
	}
	for _, build := range []struct {
		name, compiler, launcher string
		newer                    bool
		flags                    []string
	}{
		{"mpich", "mpicc.mpich", "mpiexec.mpich", true, nil},
		{"openmpi", "mpicc.openmpi", "mpiexec.openmpi", false, nil},
		{"standard ABI", "gcc", "cache/mpich5/bin/mpiexec", true, []string{"-DMPI_ABI", "-I" + cache() + "/mpich5/include", "-L" + cache() + "/mpich5/lib", "-Wl,-rpath," + cache() + "/mpich5/lib", "-lmpi_abi"}},
	} {
		t.Run(build.name, func(t *testing.T) {
			p, launcher := oneHost(t), need(t, build.launcher)
			p.run(0, "commbench profile --sync -o run.jsonl --", launcher, "-n", "4", p.compile(build.compiler, data+"traffic.c", build.flags...))
			want, got := maps.Clone(common), map[string]float64{}
			messages, bytes := 8+3+2+150, 4*36+72+80+600
			if build.newer {
				want["Send_c"], want["Alltoallv_c"], want["Start"], messages, bytes = 4*44, 12*8, want["Start"]+160, messages+1, bytes+44
			}
			for _, row := range p.run(0, "commbench report run.jsonl --view functions --format csv").rows() {
				if row.number("bytes") > 0 {
					got[strings.TrimPrefix(row["function"], "MPI_")] = row.number("bytes")
				}
			}
			if !maps.Equal(got, want) {
				t.Errorf("\n got %v\nwant %v", got, want)
			}
			ring, both := fmt.Sprint(messages, ",", bytes), fmt.Sprint(messages+1, ",", bytes+400)
			p.run(0, "commbench report run.jsonl --view matrix --format csv").has("src_rank,dst_rank,messages,bytes",
				"0,0,1,4 0,1,"+ring+" 0,2,1,800 0,3,1,400 1,1,1,4 1,2,"+both+" 1,3,1,800 2,0,1,800 2,1,1,400 2,2,1,4 2,3,"+ring+" 3,0,"+both+" 3,1,1,800 3,3,1,4")
		})
	}
}

func (p *place) countsRing(command ...string) {
	p.Helper()
	p.run(0, "commbench profile --force -o run.jsonl --", command...)
	p.run(0, "commbench report run.jsonl --format csv").has("ranks,p2p_messages,p2p_bytes,collective_bytes,total_bytes,partial", "2,20,20000,8,20008,false")
}

func TestProfileLanguages(t *testing.T) {
	eachFamily(t, func(p *place, family string) {
		for _, binding := range []string{"HEADER", "MODULE", "F08"} {
			p.countsRing("mpiexec."+family, "-n", "2", p.compile("mpif90."+family, data+"ring.F90", "-D"+binding, "-w"))
		}
		p.countsRing("mpiexec."+family, "-n", "2", p.compile("mpicxx."+family, data+"ring.c", "-w"))
		if family == "openmpi" { // which Debian's mpi4py is built for
			p.countsRing("mpiexec.openmpi", "-n", "2", need(p.T, "/usr/bin/python3"), filepath.Join(checkout, data, "ring.py"))
		}
	})
}

func TestProfileFindsTheRanks(t *testing.T) {
	eachFamily(t, func(p *place, family string) {
		ring, launcher := p.compile("mpicc."+family, data+"ring.c"), "mpiexec."+family
		p.countsRing(launcher, "-n", "1", ring, ":", "-n", "1", ring)
		p.countsRing("sh", "-c", "ls >/dev/null && "+launcher+" -n 2 "+ring)
		p.countsRing("sh", "-c", need(p.T, launcher)+" -n 2 "+ring)
		p.run(0, "commbench profile -- sh -c", launcher+" -n 2 "+ring+"; "+launcher+" -n 2 "+ring).says("40016 bytes", "2 MPI jobs")
		p.run(0, "commbench profile --counts-only --", launcher, "-n", "2", ring, "huge").says(fmt.Sprint(3<<30+20008, " bytes"))
	})
}

func TestProfileLeavesTheApplicationAlone(t *testing.T) {
	eachFamily(t, func(p *place, family string) {
		p.stdin = "typed\n"
		r := p.run(7, "commbench profile -o run.jsonl --label nodes==24 -- mpiexec."+family+" -n 2", p.compile("mpicc."+family, data+"ring.c"), "echo", `two  "words" $HOME`)
		if got := r.stdout.String(); got != "typed\ntwo  \"words\" $HOME\n" {
			p.Errorf("the application printed %q", got)
		}
		p.run(0, "commbench report run.jsonl run.jsonl --format csv").has("nodes,total_bytes", "'=24,20008 '=24,20008")
	})
}

func TestProfilePassesEachSignalOnOnce(t *testing.T) {
	const counts = `trap 'echo usr1' USR1; trap 'echo usr2; exit 0' USR2; echo ready; while :; do sleep 0.05 & wait $!; done`
	r := oneHost(t).start("commbench", "profile", "--", "sh", "-c", counts)
	said := func(text string) { r.until(func() bool { return strings.HasSuffix(r.stdout.String(), text) }) }
	said("ready\n")
	_ = syscall.Kill(-r.command.Process.Pid, syscall.SIGUSR1)
	said("usr1\n")
	time.Sleep(300 * time.Millisecond) // for a second one to arrive in
	_ = r.command.Process.Signal(syscall.SIGUSR2)
	if got := r.wait(3).stdout.String(); got != "ready\nusr1\nusr2\n" {
		t.Errorf("the command saw %q", got)
	}
}

func TestProfileKeepsAnotherPreload(t *testing.T) {
	p := oneHost(t)
	preload := p.tamper()
	p.env = []string{preload}
	p.run(3, "commbench profile -- mpiexec.mpich -n 1 printenv LD_PRELOAD").says(".so "+strings.TrimPrefix(preload, "LD_PRELOAD="), "no MPI rank was seen")
}

func TestProfileWithoutRanksIsAnError(t *testing.T) {
	p := oneHost(t)
	p.run(3, "commbench profile -o run.jsonl -- ls /").says("no MPI rank was seen", "usr")
	p.run(5, "commbench profile -o run.jsonl -- sh -c", "exit 5").says("status 5")
	p.run(3, "commbench profile -o run.jsonl --", p.write("crlf", "#!/bin/sh\r\nls\r\n")).says("carriage return")
	p.run(3, "commbench profile -o run.jsonl --", p.write("bare", "ls\n")).says("#!/bin/sh")
	if _, err := os.Stat(filepath.Join(p.dir, "run.jsonl")); err == nil {
		t.Error("a result was saved")
	}
}

func TestProfileWithoutACompiler(t *testing.T) {
	p := oneHost(t)
	ring := p.compile("mpicc.mpich", data+"ring.c")
	p.run(0, "cp", binary, p.dir)
	p.run(3, "env CC=/bin/false XDG_CACHE_HOME="+p.dir+"/none ./commbench profile -- mpiexec.mpich -n 2", ring).says("--prepare")
	p.run(0, "env", "CC=cc -Wall -Wextra -Wno-unused-parameter -Werror", binary, "profile", "--prepare", ".")
	p.run(0, "env CC=/bin/false XDG_CACHE_HOME="+p.dir+"/none ./commbench profile -- mpiexec.mpich -n 2", ring).says("20008 bytes")
}

func TestProfileKeepsWhatItCan(t *testing.T) {
	eachFamily(t, func(p *place, family string) {
		ring, launcher := p.compile("mpicc."+family, data+"ring.c"), "mpiexec."+family
		p.run(9, "commbench profile -o abort.jsonl -- "+launcher+" -n 2", ring, "abort").says("rank 1 called MPI_Abort")
		for name, signal := range map[string]syscall.Signal{"term.jsonl": syscall.SIGTERM, "kill.jsonl": syscall.SIGKILL} {
			r := p.start("commbench", "profile", "-o", name, "--", launcher, "-n", "2", ring, "hang")
			r.until(func() bool { return strings.Contains(r.stderr.String(), "hanging") })
			if signal == syscall.SIGKILL {
				r.until(func() bool { return strings.Count(p.read(name), "MPI_Allreduce") == 2 })
			}
			_ = r.command.Process.Signal(signal)
			r.wait(-1)
		}
		p.run(0, "commbench report abort.jsonl term.jsonl kill.jsonl --format csv").has("total_bytes,partial", "20008,true 20008,true 20008,true")
	})
}

func TestProfileSync(t *testing.T) {
	eachFamily(t, func(p *place, family string) {
		ring := p.compile("mpicc."+family, data+"ring.c")
		p.run(0, "commbench profile --sync --curve 2us,10GB/s -- mpiexec."+family+" -n 2", ring, "late").says("Late: rank 1 on", "bound by waiting")
		if family == "openmpi" {
			p.run(0, "commbench profile --sync -- mpiexec.openmpi -n 1", ring, "spawn").says("the processes that it spawned never reported")
		} else {
			p.run(0, "commbench profile --sync -- mpiexec.mpich -n 1", ring, ":", "-n", "1", "env", "-u", "LD_PRELOAD", ring).says("rank 1 never reported", "--sync was left off", "10004 bytes")
		}
	})
}

func TestNoSharedFolder(t *testing.T) {
	for _, family := range []string{"mpich", "openmpi"} {
		t.Run(family, func(t *testing.T) {
			p := newLab(t, "2")
			ring, private := p.compile("mpicc."+family, data+"ring.c"), t.TempDir()
			p.run(0, "cp", binary, private)
			p.env = append(p.env, "VCLUSTER_UNSHARED="+private, "XDG_CACHE_HOME="+private)
			before, _ := filepath.Glob("/tmp/commbench.*")
			p.run(0, private+"/commbench pingpong --sizes 8 --hosts node01,node02 --format csv --mpi "+family).has("locality", "intra-node inter-node")
			launch := "mpiexec." + family + " -host node01,node02 -n 2 " + ring
			for _, command := range [][]string{strings.Fields(launch), {"sh", "-c", launch}, {"sh", "-c", "/usr/bin/" + launch}} {
				if r := p.run(0, private+"/commbench profile --sync --", command...).says("20008 bytes", "20.0 kB between them", "eth0 "); strings.Contains(r.stderr.String(), "ld.so") {
					t.Error(r)
				}
			}
			p.run(0, private+"/commbench profile -- sh -c", "mpiexec."+family+" -host node01:2 -n 2 "+ring+"; "+launch).says("20.0 kB within hosts and 20.0 kB between them")
			if family == "openmpi" {
				hidden := "mpiexec.openmpi --app " + p.write("apps", "-host node02:2 -n 2 "+ring+"\n")
				p.run(0, private+"/commbench profile -- sh -c", hidden+"; "+launch).says("the counts are partial", "did not show where its program is")
			}
			if after, _ := filepath.Glob("/tmp/commbench.*"); len(after) > len(before) {
				t.Errorf("folders were left: %v", after)
			}
		})
	}
}

// Open MPI's monitoring is an independent count. Its E lines are the application's own messages, but also those of
// its linear MPI_Alltoall, which are started as persistent requests. With the pairwise algorithm they are the application's alone.
func TestProfileEqualsOpenMPIsMonitoring(t *testing.T) {
	p := oneHost(t)
	input, err := os.ReadFile("/usr/share/doc/hpcc/examples/_hpccinf.txt")
	if need(t, "hpcc"); err != nil {
		lacking(t, "hpcc's example input")
	}
	p.write("hpccinf.txt", regexp.MustCompile(`(?m)^1000( +Ns)`).ReplaceAllString(string(input), "200$1"))
	p.run(0, "commbench profile -o run.jsonl -- mpiexec.openmpi -n 4 --mca pml_monitoring_enable 2 --mca pml_monitoring_enable_output 3 --mca pml_monitoring_filename seen "+
		"--mca coll_tuned_use_dynamic_rules 1 --mca coll_tuned_alltoall_algorithm pairwise hpcc")
	var want []string
	for rank := range 4 {
		for _, m := range regexp.MustCompile(`(?m)^E\t(\d+)\t(\d+)\t(\d+) bytes\t(\d+) msgs`).FindAllStringSubmatch(p.read(fmt.Sprintf("seen.%d.prof", rank)), -1) {
			want = append(want, strings.Join(m[1:], ","))
		}
	}
	if len(want) < 12 {
		t.Fatalf("the monitoring gave %v", want)
	}
	p.run(0, "commbench report run.jsonl --view matrix --format csv").has("src_rank,dst_rank,bytes,messages", strings.Join(want, " "))
}
