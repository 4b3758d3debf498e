package main

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"commbench/cmd/commbench/testbed"
	"commbench/kernels/catalog"
	"commbench/results/report"
)

// A team says how a library's kernels are tested.
type team struct {
	mpi string
	// ranksOf is larger than a pair where that is possible.
	ranksOf map[catalog.Teams]int
}

// TestEveryKernel follows the catalog, so a new kernel is tested as soon as it is declared.
// Every kernel checks its own data, so a run that ends well has delivered the right bytes.
func TestEveryKernel(t *testing.T) {
	teams := map[string]team{
		// MPICH's waiting ranks never give way, so more ranks than cores would take minutes.
		"mpich": {
			testbed.NeedCached(t, "mpich5"),
			map[catalog.Teams]int{catalog.OnePair: 2, catalog.Pairs: 2, catalog.AllRanks: 2},
		},
		"openmpi": {
			testbed.NeedCached(t, "openmpi5"),
			map[catalog.Teams]int{catalog.OnePair: 2, catalog.Pairs: 4, catalog.AllRanks: 3},
		},
	}
	testbed.EachFamily(t, func(t *testing.T, family string) {
		for i, kernel := range catalog.All {
			if !kernel.Hidden && !kernel.TimesLaunch() {
				t.Run(kernel.Name, func(t *testing.T) { teams[family].runEveryForm(t, kernel, i) })
			}
		}
	})
}

func (team team) runEveryForm(t *testing.T, kernel *catalog.Kernel, turn int) {
	host := testbed.OneHost(t)
	host.Env = []string{"OMPI_MCA_mpi_yield_when_idle=1"}
	ranks := team.ranksOf[kernel.Teams]
	line := fmt.Sprintf("commbench %s --mpi %s -n %d --reps 2 --format csv", kernel.Name, team.mpi, ranks)
	// Libraries send the first size at once, and the second only when the receiver is ready.
	sizes := kernel.OwnSizes([]int64{8, 100000})
	if kernel.TakesSizes() {
		line += " --sizes 8,100000"
	}
	for arguments, curves := range argumentsToTest(kernel, ranks, turn) {
		var want []string
		for range curves {
			for _, bytes := range sizes {
				want = append(want, fmt.Sprintf("%d,%d,2", ranks, bytes))
			}
		}
		host.Run(0, line+arguments).HasRows("ranks,bytes,samples", want...)
	}
}

// argumentsToTest returns command lines with the number of curves that each gives. One line has every combination of
// the kernel's lists, with the last rank as the root and one value of each other choice. Kernels take turns at those
// values. A switch, and an algorithm of our own, gets a line to itself.
func argumentsToTest(kernel *catalog.Kernel, ranks, turn int) map[string]int {
	lines := map[string]int{}
	combined, curves := "", 1
	for _, option := range kernel.Options {
		flag := " --" + option.Name + "="
		switch value := option.Value.(type) {
		case catalog.ChoiceList:
			if option.Name == "algorithm" {
				lines[flag+strings.Join(value.Choices, ",")] = len(value.Choices)
				continue
			}
			combined += flag + strings.Join(value.Choices, ",")
			curves *= len(value.Choices)
		case catalog.Choice:
			if option.Name != "memory" {
				combined += flag + value.Choices[turn%len(value.Choices)]
			}
		case catalog.Switch:
			if option.Name != "floor" {
				lines[flag+"true"] = 1
			}
		case catalog.Number:
			if option.Name == "root" {
				combined += flag + fmt.Sprint(ranks-1)
			}
		}
	}
	lines[combined] = curves
	return lines
}

func TestAHaloOnAGridOfTwelve(t *testing.T) {
	host := testbed.OneHost(t)
	testbed.NeedProgram(t, "mpiexec.openmpi")
	run := host.Run(0, "commbench halo -n 12 --sizes 1004 --reps 1 --layout strided --format csv"+yieldingOpenMPI)
	run.HasRows("ranks,dimensions,layout", "12,3,strided")
	// The grid is 2 by 2 by 3, so each rank has four neighbours.
	row := run.Rows()[0]
	if messages := row.Number("mb_per_s") * row.Number("median_us") / 1004; math.Round(messages) != 4 {
		t.Errorf("the rate counts %v messages", messages)
	}
}

func TestThreads(t *testing.T) {
	host := testbed.OneHost(t)
	testbed.NeedProgram(t, "mpiexec.openmpi")
	for _, kernel := range []string{"pingpong", "bandwidth --window 4"} {
		run := host.Run(0, "commbench "+kernel+" --threads 3 --sizes 8,100000 --reps 2 --format csv"+yieldingOpenMPI)
		run.HasRows("threads,bytes", "3,8", "3,100000")
	}
}

func TestOptionsThatDoNotGoTogetherAreRefused(t *testing.T) {
	host := testbed.OneHost(t)
	host.Run(2, "commbench alltoall --algorithm ordered --mode persistent").
		Says("--mode persistent cannot be combined with --algorithm ordered")
}

func TestAFormThatTheLibraryLacksIsSkipped(t *testing.T) {
	host := testbed.OneHost(t)
	testbed.NeedProgram(t, "mpiexec.openmpi")
	run := host.Run(0, "commbench bcast --mode persistent,nonblocking --sizes 8 -n 2 --format csv"+yieldingOpenMPI)
	run.HasRows("mode", "nonblocking")
	run.Says("has no MPI_Bcast_init")
}

func TestARequestThatSendsOldDataIsCaught(t *testing.T) {
	host := testbed.OneHost(t)
	testbed.NeedProgram(t, "mpiexec.mpich")
	if !strings.Contains(host.Run(testbed.AnyCode, "mpiexec.mpich --version").String(), " 4.0.") {
		t.Skip("skipped, because only MPICH 4.0 has this defect")
	}
	run := host.Run(1, "commbench allgather --mode persistent --sizes 8 -n 2 --format json --mpi mpich")
	run.Finds(report.Corruption)
}

func TestOnALayerWhoseBehaviourIsKnown(t *testing.T) {
	host := testbed.OneHost(t)
	layer := host.Compile("mpicc.mpich", testdata+"known.c", "-shared", "-fPIC")
	const line = " --mpi mpich -n 2 --format csv --env LD_PRELOAD="

	// The layer's millisecond is a hundred times what the library adds to it.
	const tolerance = 5
	for _, percent := range []float64{0, 30, 70, 100} {
		run := host.Run(0, "commbench allreduce --mode nonblocking --sizes 0 --reps 90"+line+layer,
			"--env", fmt.Sprint("KNOWN_OVERLAP=", percent))
		if got := run.Rows()[0].Number("overlap_percent"); math.Abs(got-percent) > tolerance {
			t.Errorf("an overlap of %v%% reads as %v%%", percent, got)
		}
	}

	host.Run(1, "commbench accumulate --sizes 8 --reps 60"+line+layer, "--env", "KNOWN_LOST_UPDATE=50").
		Says("accumulate of 8 bytes delivered wrong data")

	run := host.Run(0, "commbench put --sizes 8 --win create,allocate"+line+layer, "--env", "KNOWN_NO_WINDOWS=1")
	run.HasRows("win", "allocate")
	run.Says("could not make a window")
	host.Run(3, "commbench put --sizes 8"+line+layer, "--env", "KNOWN_NO_WINDOWS=1")
}

func TestTheFloor(t *testing.T) {
	lab := testbed.NewLab(t, "2 100mbit")
	run := lab.Run(0, "commbench pingpong --hosts node01,node02 --floor --sizes 0,256K --reps 6 -o run.jsonl")
	run.Says("MPI beside memcpy: pingpong, intra-node", "MPI beside raw TCP: pingpong, inter-node")
	lab.Run(0, "commbench report run.jsonl --format json").DoesNotFind(report.Transport)
	lab.Run(0, "commbench report run.jsonl --format csv").HasRows("locality,transport,via",
		"intra-node,mpi,shared memory", "intra-node,mpi,shared memory",
		"intra-node,tcp,lo", "intra-node,tcp,lo",
		"intra-node,memcpy,shared memory", "intra-node,memcpy,shared memory",
		"inter-node,mpi,eth0", "inter-node,mpi,eth0",
		"inter-node,tcp,eth0", "inter-node,tcp,eth0")
}
