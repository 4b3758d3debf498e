package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"commbench/results/report"
)

var libraries = []struct{ mpi, launcher, version string }{
	{"mpich", "mpiexec.mpich", "MPICH 4"},
	{"openmpi", "mpiexec.openmpi", "Open MPI v4"},
	{"cache/mpich3", "cache/mpich3/bin/mpiexec", "MPICH 3.3.2 (ch3:nemesis)"},
	{"cache/mpich5", "cache/mpich5/bin/mpiexec", "MPICH 5"},
	{"cache/mpich5/lib/libmpi_abi.so.1", "", "libmpi_abi.so"},
	{"cache/openmpi5", "cache/openmpi5/bin/mpiexec", "Open MPI v5"},
	{"cache/intel", "", "Intel(R) MPI"},
	{"cache/mvapich", "cache/mvapich/bin/mpiexec", "MVAPICH"},
	{"cache/sock", "cache/sock/bin/mpiexec", "(ch3:sock)"},
}

func TestEveryLibrary(t *testing.T) {
	for _, library := range libraries {
		t.Run(library.mpi, func(t *testing.T) {
			p, mpi := oneHost(t), library.mpi
			if strings.HasPrefix(mpi, "cache/") {
				mpi = need(t, mpi)
			} else {
				need(t, library.launcher)
			}
			live := p.run(0, "commbench pingpong --sizes 0,1K,1M --reps 20 -o run.jsonl --mpi", mpi).says(library.version, "Latency")
			if again := p.run(0, "commbench report run.jsonl"); again.stdout.String() != live.stdout.String() {
				t.Errorf("the report differs from the live run:\n%s\n%s", live, again)
			}
			live.leftNothing()
			p.run(0, "commbench allreduce --sizes 64K --type double --op max --reps 6 --format csv --mpi", mpi).has("kernel,samples", "allreduce,6")
			if library.launcher != "" {
				p.run(0, need(t, library.launcher)+" -n 2", binary, "pingpong", "--sizes", "8", "--reps", "10").says(library.version, "Latency")
			}
		})
	}
}

func TestFindsTheLibraryThatIsMeant(t *testing.T) {
	p, prefix := oneHost(t), need(t, "cache/mpich3")
	p.run(0, "env PATH="+prefix+"/bin:/usr/bin:/bin", binary, "doctor").says("yes   MPICH 3.3.2", "Open MPI v4", "A trial works")
	p.run(0, "env COMMBENCH_MPI="+prefix, binary, "barrier").says("MPICH 3.3.2")
	need(t, "/usr/bin/modulecmd")
	p.write("old", "#%Module\nprepend-path PATH "+prefix+"/bin\n")
	p.run(0, "env MODULEPATH="+p.dir, binary, "barrier", "--mpi", "module:old").says("MPICH 3.3.2")
}

func TestPingPongOptionsAndFormats(t *testing.T) {
	p := oneHost(t)
	p.run(0, "commbench pingpong --mpi mpich --sizes 1K --perturb 3 --reps 99 --cold --synchronous --prepost --format csv -o run.jsonl").
		has("kernel,locality,ranks,ppn,bytes,samples,p99_us", "pingpong,intra-node,2,2,1021,99, pingpong,intra-node,2,2,1024,99, pingpong,intra-node,2,2,1027,99,")
	p.run(0, "commbench report run.jsonl --format markdown").says("| size | samples |")
	p.run(0, "commbench report run.jsonl --format junit").says(`failures="0"`)
	p.write("osu.out", p.run(0, "commbench report run.jsonl --format osu").says("# OSU MPI Latency Test", "Pass\n1024 ").stdout.String())
	p.run(0, "commbench report osu.out --format csv").has("bytes,median_us", "1021, 1024, 1027,")
	p.run(2, "commbench pingpong -o run.jsonl").says("--force")
	saved := p.read("run.jsonl")
	p.run(3, "commbench pingpong --mpi mpich -o run.jsonl --force --launcher-args=--no-such-option").says("no-such-option")
	if p.read("run.jsonl") != saved {
		t.Error("a run that could not start replaced the file")
	}
	lines := strings.SplitAfter(saved, "\n")
	p.write("cut.jsonl", strings.Join(lines[:4], "")+lines[4][:50])
	p.run(0, "commbench report cut.jsonl --format csv").has("bytes", "1021 1024").says("incomplete")
	p.write("damaged.jsonl", strings.Replace(saved, `"count":17`, `"count":16`, 1))
	p.run(2, "commbench report damaged.jsonl").says("line 3 is damaged")
	// The 99 samples of each size were taken in six passes over all three.
	passes := p.run(0, "commbench report run.jsonl --view time --format csv")
	passes.has("samples", strings.TrimSpace(strings.Repeat("17 17 17 16 16 16 ", 3)))
	if rows := passes.rows(); rows[12].number("to_s") > rows[1].number("from_s") {
		t.Error(passes)
	}
}

func TestBadUsage(t *testing.T) {
	p := oneHost(t)
	for line, phrase := range map[string]string{
		"pingpong --sizes 4M..1K": "reversed", "pingpong --sizes 1X": "not a size", "pingpong --sizes 4G": "32-bit", "pingpong --sizes 1..1G+1": "more than 10000 sizes",
		"pingpong -n 1": "from 2 to", "pingpong --mpi /no/such": "no such prefix", "pingpong --format pdf": "table, csv", "pingpong --hosts a b": "commas",
		"pingpong --hosts a;b": "not a host name", "pingpong --env X": "NAME=VALUE", "reduce --sizes 3": "multiple", "bcast -n 2 --root 2": "--root 2",
		"accept": "at least two", "accept --hosts a,b --format osu": "for curves", "compare pingpong --mpi mpich": "two sides", "profile": "needs a command",
		"report /no/such": "no such file", "pingpong --plot x.gif": ".svg or .png", "pinpong": "pingpong",
		"pingpong -o a.svg --plot ./a.svg": "same file", "pingpong -np 2": "write -n", "bandwidth --hosts a:3,b --ppn 2": "one or the other", "compare --mpi mpich --mpi mpich -- mpiexec app": "leave mpiexec out",
	} {
		p.run(2, "commbench "+line).says(phrase)
	}
}

func TestCannotStart(t *testing.T) {
	p := oneHost(t)
	need(t, "mpiexec.mpich")
	p.run(3, "commbench pingpong --mpi mpich --launcher mpiexec.openmpi").says("wrong launcher")
	p.run(3, "mpiexec.mpich -n 2", binary, "pingpong", "--mpi", "openmpi").says("wrong launcher")
	p.run(3, "mpiexec.mpich -n 1", binary, "pingpong").says("one rank")
	p.run(2, "mpiexec.mpich -n 2", binary, "pingpong", "-o", "/no/such/folder/run.jsonl").says("no such file")
	p.run(3, "commbench pingpong --mpi", t.TempDir()).says("no shared MPI library")
	p.run(3, "commbench pingpong --mpi mpich --sizes 8,16 -o /dev/full").says("no space left", "Free some space").leftNothing()
	const hide = `for library in /usr/lib/*/libmpi*.so.*; do mount --bind /dev/null "$library"; done; exec env -i PATH=/usr/bin "$0" pingpong`
	p.run(3, "unshare --mount sh -c", hide, binary).says("no MPI library was found", "apt install mpich")
	deaf := p.write("mpiexec", "#!/bin/sh\ntrap '' TERM\nsleep 100\n")
	p.run(3, "commbench pingpong --mpi mpich --timeout 500ms --launcher", deaf).says("had not started").leftNothing()
}

func TestWrongData(t *testing.T) {
	p := oneHost(t)
	tamper := p.tamper()
	for damage, phrase := range map[string]string{"alter": "at offset 100 it is altered", "zero": "at offset 100 it is zeroed", "stale": "at offset 0 it is stale"} {
		p.run(1, "commbench pingpong --mpi mpich --sizes 2K..8K --format csv --env TAMPER_DAMAGE="+damage+" --env", tamper).
			has("bytes", "2048").says("4096 bytes", "from rank 0 to rank 1", phrase)
	}
	p.run(1, "commbench pingpong --mpi mpich --sizes 4K --format osu --env TAMPER_DAMAGE=zero --env", tamper).says("Fail")
}

func TestRunsThatAreCutShort(t *testing.T) {
	for _, cut := range []struct {
		signal syscall.Signal
		rank   bool
		phrase string
	}{
		{syscall.SIGKILL, true, "was killed by SIGKILL during pingpong at 64 MiB, while rank 0"},
		{syscall.SIGSTOP, true, "gave no sign of life for 2s during pingpong at 64 MiB, while rank 0"},
		{syscall.SIGINT, false, "What had finished is kept"},
	} {
		t.Run(cut.signal.String(), func(t *testing.T) {
			eachFamily(t, func(p *place, family string) {
				r := p.start(strings.Fields("commbench pingpong --sizes 8,64M --reps 50000 --timeout 2s -o run.jsonl --format csv --mpi " + family)...)
				r.until(func() bool { return strings.Contains(p.read("run.jsonl"), `"point"`) })
				victims := []int{r.command.Process.Pid}
				if cut.rank {
					victims = slices.Concat(r.descendants("PMI_RANK=1"), r.descendants("OMPI_COMM_WORLD_RANK=1"))
					// Its buffers show that it has begun the larger size.
					r.until(func() bool {
						var size, resident int
						statm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", victims[0]))
						_, _ = fmt.Sscan(string(statm), &size, &resident)
						return resident*os.Getpagesize() > 128<<20
					})
				}
				_ = syscall.Kill(victims[0], cut.signal)
				r.wait(3).has("bytes", "8").says(cut.phrase).leftNothing()
				p.run(0, "commbench report run.jsonl --format csv").has("bytes", "8")
			})
		})
	}
}

func TestSharedCore(t *testing.T) {
	r := oneHost(t).run(0, "taskset -c 0", binary, "pingpong", "--mpi", "openmpi", "--env", "OMPI_MCA_mpi_yield_when_idle=1", "--sizes", "8", "--format", "json")
	if !slices.Contains(r.kinds(), report.SharedCore) {
		t.Error(r)
	}
}

func TestSharedMemoryBesideTheNetwork(t *testing.T) {
	p := newLab(t, "2", "1gbit")
	const columns = "locality,hosts,via"
	p.run(0, "commbench pingpong --hosts node01,node02 --sizes 8,1M -o run.jsonl").says("Shared memory beside the network", "times as long")
	p.run(0, "commbench report run.jsonl --format csv").has(columns, strings.Repeat("intra-node,node01,shared memory ", 2)+"inter-node,node[01-02],eth0 inter-node,node[01-02],eth0")
	p.run(0, "commbench pingpong --hosts node01,node02 --sizes 1K --format csv --mpi", need(t, "cache/sock")).
		has(columns, "intra-node,node01,lo inter-node,node[01-02],eth0").says("loopback")
	p.run(0, "mpiexec.openmpi -H node01:2,node02 -n 3", binary, "pingpong", "--sizes", "1K", "--format", "csv").has(columns, "intra-node,node01,shared memory inter-node,node[01-02],eth0")
	p.lab("cut", "head", "node02")
	saved := p.read("run.jsonl")
	for _, family := range []string{"mpich", "openmpi"} {
		p.run(3, "commbench pingpong --hosts node01,node02 --timeout 2s -o run.jsonl --force --mpi", family).says("node02 is unreachable").leftNothing()
	}
	if p.read("run.jsonl") != saved {
		t.Error("a run that measured nothing replaced the file")
	}
}

func TestCopyingTheBinaryMayOutlastTheTimeout(t *testing.T) {
	p, private := newLab(t, "2", "25mbit"), t.TempDir()
	p.run(0, "cp", binary, private)
	p.env = append(p.env, "VCLUSTER_UNSHARED="+private)
	p.run(0, private+"/commbench barrier --hosts node01,node02 --timeout 4s --mpi openmpi --format csv").has("locality", "inter-node")
}

func TestSlurm(t *testing.T) {
	need(t, "slurmctld")
	p := newLab(t, "4", "100mbit")
	p.lab("slurm")
	const both = "intra-node inter-node"
	for family, pmi := range map[string]string{"mpich": "pmi2", "openmpi": "pmix"} {
		p.run(0, "srun -N 2 -n 3 --mpi="+pmi, binary, "pingpong", "--sizes", "8", "--format", "csv").has("locality", both)
		p.run(0, "salloc -Q -N 2 --exclusive", binary, "pingpong", "--sizes", "8", "--format", "csv", "--mpi", family).has("locality", both)
	}
	// A killed host stays dead, so each of these has a lab of its own.
	for mpi, pmi := range map[string]string{need(t, "cache/sock"): "pmi2", "openmpi": "pmix"} {
		p.lab("up", "4", "100mbit")
		p.lab("slurm")
		p.run(0, "sbatch -Q -N 4 -o job.out --export=ALL,PATH="+filepath.Dir(binary)+":/usr/bin:/bin", filepath.Join(checkout, "scripts/accept.sbatch"),
			"--mpi", mpi, "--launcher", "srun --mpi="+pmi, "--timeout", "5s")
		job := &process{place: p, command: p.run(0, "true").command}
		job.until(func() bool { return strings.Contains(p.read("accept-1.jsonl"), `"survey"`) })
		p.lab("kill", "node03")
		job.until(func() bool { return strings.Contains(p.read("job.out"), "Result:") })
		if out := p.read("job.out"); !strings.Contains(out, "scontrol update NodeName=node03 State=DRAIN") || !strings.Contains(out, "Good hosts:  node[01-02,04]") {
			t.Errorf("%s:\n%s", pmi, out)
		}
		if states := p.run(0, "sinfo -h -o %T").stdout.String(); strings.Contains(states, "drain") {
			t.Errorf("a node was drained: %s", states)
		}
		_, _ = os.Remove(filepath.Join(p.dir, "accept-1.jsonl")), os.Remove(filepath.Join(p.dir, "job.out"))
	}
}
