package main

import (
	"slices"
	"strings"
	"testing"

	"commbench/cmd/commbench/testbed"
	"commbench/results/report"
)

func TestPingPongOptionsAndFormats(t *testing.T) {
	host := testbed.OneHost(t)
	run := host.Run(0, "commbench pingpong --mpi mpich --sizes 1K --perturb 3 --reps 99 "+
		"--cold --synchronous --prepost --format csv -o run.jsonl")
	run.HasRows("kernel,locality,ranks,ppn,bytes,samples,p99_us",
		"pingpong,intra-node,2,2,1021,99,",
		"pingpong,intra-node,2,2,1024,99,",
		"pingpong,intra-node,2,2,1027,99,")

	host.Run(0, "commbench report run.jsonl --format markdown").Says("| size | samples |")
	host.Run(0, "commbench report run.jsonl --format junit").Says(`failures="0"`)
	osu := host.Run(0, "commbench report run.jsonl --format osu")
	osu.Says("# OSU MPI Latency Test", "Pass\n1024 ")
	host.Write("osu.out", osu.Stdout())
	host.Run(0, "commbench report osu.out --format csv").HasRows("bytes,median_us", "1021,", "1024,", "1027,")

	saved := host.Read("run.jsonl")
	host.Run(2, "commbench pingpong -o run.jsonl").Says("--force")
	run = host.Run(3, "commbench pingpong --mpi mpich -o run.jsonl --force --launcher-args=--no-such-option")
	run.Says("no-such-option")
	if host.Read("run.jsonl") != saved {
		t.Error("a run that could not start replaced the file")
	}

	// A file that ends within its fifth line has the header, the start and two points.
	lines := strings.SplitAfter(saved, "\n")
	host.Write("cut.jsonl", strings.Join(lines[:4], "")+lines[4][:50])
	cut := host.Run(0, "commbench report cut.jsonl --format csv")
	cut.HasRows("bytes", "1021", "1024")
	cut.Says("incomplete")

	host.Write("damaged.jsonl", strings.Replace(saved, `"count":17`, `"count":16`, 1))
	host.Run(2, "commbench report damaged.jsonl").Says("line 3 is damaged")

	// The 99 samples of each size were taken in six passes over all three sizes.
	passesOfOneSize := []string{"17", "17", "17", "16", "16", "16"}
	passes := host.Run(0, "commbench report run.jsonl --view time --format csv")
	passes.HasRows("samples", slices.Repeat(passesOfOneSize, 3)...)
	rows := passes.Rows()
	endOfFirstPass := rows[2*len(passesOfOneSize)].Number("to_s")
	startOfSecondPass := rows[1].Number("from_s")
	if endOfFirstPass > startOfSecondPass {
		t.Errorf("the second pass began before the first had ended\n%s", passes)
	}
}

func TestAPlantedStepIsFoundToTheByte(t *testing.T) {
	host := testbed.OneHost(t)
	line := "commbench pingpong --mpi mpich --sizes 1..64K --format json --env " + host.Tamper("mpich")
	// Every message is delayed, which hides the library's own steps. Only a step upwards counts.
	stepsOf := map[string][]int64{
		"3000:50000,999999:100000": {3001},
		"999999:50000":             nil,
		"3000:100000,999999:50000": nil,
	}
	for delays, want := range stepsOf {
		var got []int64
		for _, finding := range host.Run(0, line+" --env TAMPER_DELAY="+delays).Findings() {
			if finding.Kind == report.Step {
				got = append(got, finding.Bytes)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("with the delays %s, got steps at %v, want %v", delays, got, want)
		}
	}
}

func TestSharedCore(t *testing.T) {
	host := testbed.OneHost(t)
	host.Run(0, "taskset -c 0 commbench pingpong --sizes 8 --format json"+yieldingOpenMPI).Finds(report.SharedCore)
}

func TestSharedMemoryBesideTheNetwork(t *testing.T) {
	const (
		columns      = "locality,hosts,via"
		sharedMemory = "intra-node,node01,shared memory"
		network      = "inter-node,node[01-02],eth0"
	)
	lab := testbed.NewLab(t, "2 1gbit")
	run := lab.Run(0, "commbench pingpong --hosts node01,node02 --sizes 8,1M -o run.jsonl")
	run.Says("Shared memory beside the network", "times as long")
	lab.Run(0, "commbench report run.jsonl --format csv").HasRows(columns, sharedMemory, sharedMemory, network, network)

	// MPICH's ch3:sock has no shared memory, and uses TCP even within a host.
	sock := testbed.NeedCached(t, "sock")
	run = lab.Run(0, "commbench pingpong --hosts node01,node02 --sizes 1K --format csv --mpi", sock)
	run.HasRows(columns, "intra-node,node01,lo", network)
	run.Says("loopback")

	run = lab.Run(0, "mpiexec.openmpi -H node01:2,node02 -n 3 commbench pingpong --sizes 1K --format csv")
	run.HasRows(columns, sharedMemory, network)

	lab.Do("cut head node02")
	saved := lab.Read("run.jsonl")
	for _, family := range []string{"mpich", "openmpi"} {
		run = lab.Run(3, "commbench pingpong --hosts node01,node02 --timeout 2s -o run.jsonl --force --mpi", family)
		run.Says("node02 is unreachable")
		run.LeftNoProcess()
	}
	if lab.Read("run.jsonl") != saved {
		t.Error("a run that measured nothing replaced the file")
	}
}
