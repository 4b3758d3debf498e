package main

import (
	"slices"
	"strings"
	"testing"

	"commbench/cmd/commbench/testbed"
	"commbench/kernels/pattern"
	"commbench/results/report"
)

func TestReductionsOfFiveRanks(t *testing.T) {
	host := testbed.OneHost(t)
	testbed.NeedProgram(t, "mpiexec.openmpi")
	for i, op := range pattern.Ops {
		element := pattern.ReducibleTypes[i%len(pattern.ReducibleTypes)]
		run := host.Run(0, "commbench reduce --sizes 8K --reps 6 --format csv -n 5"+yieldingOpenMPI,
			"--op", op.Name, "--type", element.Name)
		run.HasRows("samples", "6")
	}
}

func TestBandwidthWindows(t *testing.T) {
	host := testbed.OneHost(t)
	testbed.NeedProgram(t, "mpiexec.openmpi")
	run := host.Run(0, "commbench bandwidth -n 4 --sizes 8,1M --reps 6 --format csv"+yieldingOpenMPI)
	run.HasRows("kernel,ranks,window", "bandwidth,4,64", "bandwidth,4,8")
	run = host.Run(0, "commbench bandwidth --bidirectional --window 3 --sizes 8 --format csv"+yieldingOpenMPI)
	run.HasRows("kernel,ranks,window", "bibandwidth,2,3")
}

func TestASizeThatDoesNotFitIsSkipped(t *testing.T) {
	host := testbed.OneHost(t)
	testbed.NeedProgram(t, "mpiexec.openmpi")
	run := host.Run(0, "commbench alltoall -n 4 --sizes 8,1G --reps 6 --format csv"+yieldingOpenMPI)
	run.HasRows("bytes", "8")
	run.Says("skipped alltoall on 4 ranks at 1 GiB")
}

func TestASoak(t *testing.T) {
	host := testbed.OneHost(t)
	testbed.NeedProgram(t, "mpiexec.openmpi")
	run := host.Run(0, "commbench pingpong --sizes 8 --duration 1s -o soak.jsonl --format csv"+yieldingOpenMPI)
	run.HasRows("bytes", "8")
	host.Run(0, "commbench report soak.jsonl --view stalls --format csv").Says("at,kernel")
}

func TestWrongData(t *testing.T) {
	host := testbed.OneHost(t)
	tamper := host.Tamper("mpich")
	phraseOf := map[string]string{
		"alter": "at offset 100 it is altered",
		"zero":  "at offset 100 it is zeroed",
		"stale": "at offset 0 it is stale",
	}
	for damage, phrase := range phraseOf {
		run := host.Run(1, "commbench pingpong --mpi mpich --sizes 2K..8K --format csv",
			"--env", "TAMPER_DAMAGE="+damage, "--env", tamper)
		run.HasRows("bytes", "2048")
		run.Says("4096 bytes", "from rank 0 to rank 1", phrase)
	}
	run := host.Run(1, "commbench pingpong --mpi mpich --sizes 4K --format osu --env TAMPER_DAMAGE=zero --env", tamper)
	run.Says("Fail")
}

func TestRareWrongData(t *testing.T) {
	host := testbed.OneHost(t)
	flip := " --mpi mpich --format json --env TAMPER_FLIP=1000 --env TAMPER_RANK=0 --env " + host.Tamper("mpich")
	commands := []string{
		"pingpong", "pingpong --sizes 1M", "bandwidth", "allpairs -n 2", "allreduce -n 2", "alltoall -n 2",
	}
	for _, command := range commands {
		line := "commbench " + command + flip
		run := host.Run(testbed.AnyCode, line)
		// A command misses this fault once in 200 runs at most, so it gets a second try. The scorecard counts misses.
		if run.ExitCode() == 0 {
			run = host.Run(1, line)
		}
		run.Finds(report.Corruption)
	}

	run := host.Run(0, "commbench pingpong --mpi mpich --sizes 8")
	run.Says("Every one of 5401 further messages", "1 message in 1803")
	host.Run(0, "commbench allpairs --mpi mpich -n 2 --sizes 8").Says("Each rank checked 5401 messages")
}

func TestMPIGetsNoGoMemoryAndNoEarlyGather(t *testing.T) {
	host := testbed.OneHost(t)
	spy := host.Compile("mpicc.openmpi", testdata+"spy.c", "-shared", "-fPIC")
	for _, command := range []string{"pingpong -n 4 --sizes 8,64K", "allreduce -n 3 --sizes 8"} {
		run := host.Run(0, "commbench "+command+yieldingOpenMPI, "--env", "LD_PRELOAD="+spy)
		run.Says("knows where Go's heap is")
		run.DoesNotSay("spy: Go memory", "spy: a rank gathered")
	}
}

func TestAlltoallSweep(t *testing.T) {
	lab := testbed.NewLab(t, "4")
	run := lab.Run(0, "commbench alltoall --hosts node[01-04] --ranks 2,4 --ppn 1,2 --algorithm library,ordered "+
		"--sizes 1K --reps 6 -o run.jsonl")
	run.Says("With 4 ranks, 2 a host, the ordered exchange")
	lab.Run(0, "commbench report run.jsonl --format csv").HasRows("ranks,ppn,algorithm",
		"2,1,library", "2,1,ordered",
		"4,1,library", "4,1,ordered",
		"2,2,library", "2,2,ordered",
		"4,2,library", "4,2,ordered")
}

// The clocks of the lab's hosts are minutes apart, so this also tests that they are brought together.
func TestWaitingIsNotCommunication(t *testing.T) {
	lab := testbed.NewLab(t, "2")
	run := lab.Run(0, "commbench allreduce --hosts node01,node02 --sizes 8 --imbalance 20ms")
	run.Says("for rank 1 on node02", "Waiting is not communication")
}

func TestAllPairs(t *testing.T) {
	// This rate lies between the 6 MB/s of the slow host and the 12 MB/s of the others.
	const slowBelowMBPerS = 9
	lab := testbed.NewLab(t, "5 100mbit")
	lab.Do("slow-tx node02 50mbit")
	pairsOf := map[string]int{}
	for _, pair := range lab.Run(0, "commbench allpairs --hosts node[01-05] --ppn 2 --sizes 256K --format csv").Rows() {
		pairsOf[pair["locality"]]++
		isSlow := pair.Number("mb_per_s") < slowBelowMBPerS
		shouldBeSlow := pair["src_host"] == "node02"
		if pair["locality"] == "inter-node" && isSlow != shouldBeSlow {
			t.Errorf("only what node02 sends should be slow, but one pair is %v", pair)
		}
	}
	if pairsOf["inter-node"] != 20 || pairsOf["intra-node"] != 10 {
		t.Errorf("got the pairs %v, want 20 between hosts and 10 within them", pairsOf)
	}

	screen := lab.Run(0, "commbench allpairs --hosts node[01-04] --partners 2 --serial --sizes 8 --format csv")
	if rows := screen.Rows(); len(rows) != 8 {
		t.Errorf("got %d rows, want 8\n%s", len(rows), screen)
	}
}

func TestCongestion(t *testing.T) {
	const alltoall = "commbench alltoall --hosts node[01-08] --sizes 32K --reps 300 --format json"
	lab := testbed.NewLab(t, "8 100mbit 48k")
	run := lab.Run(0, alltoall+" --ranks 4,8 --counters-cmd", testbed.Vcluster()+" counters")
	run.Says("congestion: alltoall, 8 ranks")
	run.DoesNotFind(report.PacketLoss)

	// Even three senders overflow this queue now and then, so the switch's own counters say which findings are true.
	namesTheSwitch := func(evidence string) bool {
		return strings.Contains(evidence, "drops were counted at switch node0")
	}
	for _, finding := range run.Findings() {
		if finding.Kind == report.Congestion && !slices.ContainsFunc(finding.Evidence, namesTheSwitch) {
			t.Errorf("the switch counted no drops for this finding: %v", finding)
		}
	}

	lab.Run(0, alltoall+" --algorithm ordered").DoesNotFind(report.Congestion)
}

func TestPacketLoss(t *testing.T) {
	lab := testbed.NewLab(t, "2 100mbit")
	lab.Do("lose node02 50")
	run := lab.Run(0, "commbench pingpong --hosts node01,node02 -n 2 --sizes 8 --reps 3000 --format json")
	run.Says("location of the drops is unknown")
	run.Finds(report.PacketLoss)
	run.DoesNotFind(report.Congestion)

	lab.Do("lose node02 500")
	soak := lab.Run(0, "commbench allpairs --hosts node01,node02 --sizes 8 --duration 3s -o soak.jsonl")
	soak.Says("small messages were lost among node[01-02]", "UTC: node01 to node02 took")
	stalls := lab.Run(0, "commbench report soak.jsonl --view stalls --format csv")
	stalls.Says("at,src_rank,", "Z,0,1,node01,node02,8,")
}
