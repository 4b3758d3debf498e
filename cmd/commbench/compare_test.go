package main

import (
	"fmt"
	"slices"
	"testing"

	"commbench/cmd/commbench/testbed"
)

func TestSockAgainstNemesis(t *testing.T) {
	host := testbed.OneHost(t)
	sock := testbed.NeedCached(t, "sock")
	nemesis := testbed.NeedCached(t, "nemesis")
	run := host.Run(0, "commbench compare pingpong --sizes 8,1K -o run.jsonl",
		"--mpi", "sock="+sock, "--mpi", "nemesis="+nemesis)
	run.Says("(ch3:sock)", "(ch3:nemesis)", "nemesis is faster than sock, by a factor of")
	host.Run(0, "commbench report run.jsonl --format csv").HasRows("kernel,locality,ranks,a,b,bytes,verdict",
		"pingpong,intra-node,2,sock,nemesis,8,faster",
		"pingpong,intra-node,2,sock,nemesis,1024,faster")
}

func TestCompareSettingsAndGate(t *testing.T) {
	host := testbed.OneHost(t)
	tamper := host.Tamper("mpich")
	gate := "commbench compare pingpong --sizes 8 --mpi a=mpich --mpi b=mpich --fail-if-slower 5% --env " + tamper
	host.Run(1, gate+" --env b:TAMPER_DELAY=8:20000").Says("b is slower than a", "differ in their settings alone")
	host.Run(0, gate+" --env a:TAMPER_DELAY=8:20000").Says("Verdict: PASS")
	host.Run(3, gate+" --launches 1").Says("inconclusive", "compares a build with itself")

	// The same gate works on saved results.
	save := "commbench pingpong --mpi mpich --sizes 8 --env " + tamper
	host.Run(0, save+" --launches 6 -o before.jsonl")
	host.Run(0, save+" --launches 6 -o after.jsonl --env TAMPER_DELAY=8:50000")
	run := host.Run(1, "commbench compare before.jsonl after.jsonl --fail-if-slower 5%")
	run.Says("is slower than", "Settings: ", "TAMPER_DELAY")

	// One launch decides nothing, however large the difference is.
	host.Run(0, save+" -o once.jsonl --env TAMPER_DELAY=8:50000")
	run = host.Run(0, "commbench compare before.jsonl once.jsonl --format csv")
	run.HasRows("verdict,ratio_low", "inconclusive,")
}

func TestCompareApplications(t *testing.T) {
	const (
		twoABIs = "commbench compare --mpi mpich --mpi openmpi -n 2 --launches 2 --format csv"
		oneABI  = "commbench compare --mpi mpich --mpi mpich -n 2"
	)
	host := testbed.OneHost(t)
	ring := host.Compile("mpicc.mpich", ringSource)
	ringForOpenMPI := host.Compile("mpicc.openmpi", ringSource)

	host.Run(2, twoABIs+" --", ring).Says("--program openmpi=PATH")
	run := host.Run(0, twoABIs+" --program openmpi="+ringForOpenMPI+" --", ring)
	run.HasRows("kernel,a,b,launches", "application,mpich,openmpi,2")
	host.Run(0, oneABI+" --launches 1 -- sh -c", ring).Says("was given", "nothing shows that it used")
	host.Run(3, oneABI+" --", ring, "abort").Says("the application failed")
}

func TestLimitsHoldForAnApplication(t *testing.T) {
	const compare = "commbench compare --mpi mpich --mpi mpich -n 2"
	host := testbed.OneHost(t)
	ring := host.Compile("mpicc.mpich", ringSource)

	run := host.Run(3, compare+" --timeout 2s --", ring, "hang")
	run.Says("had not ended", "after 2s", "hanging")
	run.LeftNoProcess()

	run = host.Run(3, compare+" --time-limit 2s --", ring, "hang")
	run.Says("the time limit was reached")
	run.LeftNoProcess()
}

// The other benchmarks write the files themselves, so that their real layouts are what is read.
func TestReadsThePeers(t *testing.T) {
	host := testbed.OneHost(t)
	saveOutputOfPeers(t, host)
	rowsOf := map[string][]string{
		"latency":  {"pingpong,2,8", "pingpong,2,16"},
		"bw":       {"bandwidth,2,8", "bandwidth,2,16"},
		"alltoall": {"alltoall,,8", "alltoall,,16"},
		"imb":      {"pingpong,2,0", "pingpong,2,8", "barrier,2,0"},
		"netpipe":  {"pingpong,2,8"},
		"np.out":   {"pingpong,2,8"},
	}
	for file, rows := range rowsOf {
		run := host.Run(0, "commbench report --format csv", file)
		run.HasRows("kernel,ranks,bytes", rows...)
		// What a benchmark did not print stays empty.
		run.HasRows("median_us,locality", slices.Repeat([]string{","}, len(rows))...)
	}

	host.Run(0, "commbench pingpong --mpi mpich --sizes 8 -o ours.jsonl")
	host.Run(0, "commbench compare latency ours.jsonl").Says("compared is the mean", "inconclusive")
	host.Run(0, "commbench compare np.out ours.jsonl").Says("best of three")
	host.Run(2, "commbench compare np.out latency").Says("Compare each with a commbench result")
}

func saveOutputOfPeers(t *testing.T, host *testbed.Place) {
	// Each file has other lines around the table, as the output of a batch job has.
	save := func(name, line string) {
		run := host.Run(0, line)
		host.Write(name, "job 12 started\n"+run.Stderr()+run.Stdout()+"12 34\n")
	}
	osuFolder := testbed.NeedCached(t, "mvapich/libexec/osu-micro-benchmarks/mpi")
	osu := testbed.Cached("mvapich/bin/mpiexec") + " -n 2 " + osuFolder
	save("latency", osu+"/pt2pt/osu_latency -m 8:16 -c")
	save("bw", osu+"/pt2pt/osu_mbw_mr -m 8:16")
	save("alltoall", osu+"/collective/osu_alltoall -m 8:16 -f")

	intel := testbed.NeedCached(t, "intel")
	withIntel := fmt.Sprintf("env I_MPI_ROOT=%[1]s FI_PROVIDER_PATH=%[1]s/lib PATH=%[1]s/bin:/usr/bin:/bin", intel)
	save("imb", withIntel+" mpiexec -n 2 IMB-MPI1 -msglog 3:3 pingpong barrier")

	netpipe := testbed.NeedProgram(t, "NPmpich2")
	save("netpipe", "mpiexec.mpich -n 2 "+netpipe+" -l 8 -u 8 -p 0 -n 100 -o np.out")
}
