package main

import (
	"strings"
	"testing"
)

func TestSockAgainstNemesis(t *testing.T) {
	p := oneHost(t)
	sides := " --mpi sock=" + need(t, "cache/sock") + " --mpi nemesis=" + need(t, "cache/nemesis")
	p.run(0, "commbench compare pingpong --sizes 8,1K -o run.jsonl"+sides).says("(ch3:sock)", "(ch3:nemesis)", "nemesis is faster than sock, by a factor of")
	p.run(0, "commbench report run.jsonl --format csv").has("kernel,locality,ranks,a,b,bytes,verdict", "pingpong,intra-node,2,sock,nemesis,8,faster pingpong,intra-node,2,sock,nemesis,1024,faster")
}

func TestCompareSettingsAndGate(t *testing.T) {
	p := oneHost(t)
	tamper := p.tamper()
	line := "commbench compare pingpong --sizes 8 --mpi a=mpich --mpi b=mpich --fail-if-slower 5% --env " + tamper
	p.run(1, line+" --env b:TAMPER_DELAY=8:20000").says("b is slower than a", "differ in their settings alone")
	p.run(0, line+" --env a:TAMPER_DELAY=8:20000").says("Verdict: PASS")
	p.run(3, line+" --launches 1").says("inconclusive", "compares a build with itself")

	save := "commbench pingpong --mpi mpich --sizes 8 --env " + tamper
	p.run(0, save+" --launches 6 -o before.jsonl")
	p.run(0, save+" --launches 6 -o after.jsonl --env TAMPER_DELAY=8:50000")
	p.run(0, save+" -o once.jsonl --env TAMPER_DELAY=8:50000")
	p.run(1, "commbench compare before.jsonl after.jsonl --fail-if-slower 5%").says("is slower than", "Settings: ", "TAMPER_DELAY")
	p.run(0, "commbench compare before.jsonl once.jsonl --format csv").has("verdict,ratio_low", "inconclusive,")
}

func TestCompareApplications(t *testing.T) {
	p := oneHost(t)
	ring := p.compile("mpicc.mpich", data+"ring.c")
	const line = "commbench compare --mpi mpich --mpi openmpi -n 2 --launches 2 --format csv"
	p.run(2, line+" --", ring).says("--program openmpi=PATH")
	p.run(0, line+" --program openmpi="+p.compile("mpicc.openmpi", data+"ring.c")+" --", ring).has("kernel,a,b,launches", "application,mpich,openmpi,2")
	p.run(0, "commbench compare --mpi mpich --mpi mpich -n 2 --launches 1 -- sh -c", ring).says("was given", "nothing shows that it used")
	p.run(3, "commbench compare --mpi mpich --mpi mpich -n 2 --", ring, "abort").says("the application failed")
}

// The peers themselves write the files, so that their real layouts are what is read.
func TestReadsThePeers(t *testing.T) {
	p := oneHost(t)
	osu, intel := need(t, "cache/mvapich/libexec/osu-micro-benchmarks/mpi"), need(t, "cache/intel")
	save := func(name, line string) {
		r := p.run(0, line)
		p.write(name, "job 12 started\n"+r.stderr.String()+r.stdout.String()+"12 34\n")
	}
	mvapich := cache() + "/mvapich/bin/mpiexec -n 2 " + osu
	save("latency", mvapich+"/pt2pt/osu_latency -m 8:16 -c")
	save("bw", mvapich+"/pt2pt/osu_mbw_mr -m 8:16")
	save("alltoall", mvapich+"/collective/osu_alltoall -m 8:16 -f")
	save("imb", "env I_MPI_ROOT="+intel+" FI_PROVIDER_PATH="+intel+"/lib PATH="+intel+"/bin:/usr/bin:/bin mpiexec -n 2 IMB-MPI1 -msglog 3:3 pingpong barrier")
	save("netpipe", "mpiexec.mpich -n 2 "+need(t, "NPmpich2")+" -l 8 -u 8 -p 0 -n 100 -o np.out")
	for file, want := range map[string]string{
		"latency": "pingpong,2,8 pingpong,2,16", "bw": "bandwidth,2,8 bandwidth,2,16", "alltoall": "alltoall,,8 alltoall,,16",
		"imb": "pingpong,2,0 pingpong,2,8 barrier,2,0", "netpipe": "pingpong,2,8", "np.out": "pingpong,2,8",
	} {
		p.run(0, "commbench report --format csv", file).has("kernel,ranks,bytes", want).has("median_us,locality", strings.TrimSpace(strings.Repeat(", ", len(strings.Fields(want)))))
	}
	p.run(0, "commbench pingpong --mpi mpich --sizes 8 -o ours.jsonl")
	p.run(0, "commbench compare latency ours.jsonl").says("compared is the mean", "inconclusive")
	p.run(0, "commbench compare np.out ours.jsonl").says("best of three")
	p.run(2, "commbench compare np.out latency").says("Compare each with a commbench result")
}
