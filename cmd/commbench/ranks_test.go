package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"commbench/cmd/commbench/testbed"
	"commbench/harness/launch"
	"commbench/harness/plan"
	"commbench/harness/wire"
	"commbench/kernels/catalog"
	"commbench/results"
)

func TestALibraryThatLacksAFunctionLosesOnlyThatKernel(t *testing.T) {
	host := testbed.OneHost(t)
	testbed.NeedProgram(t, "mpiexec.openmpi")
	hide := host.Compile("gcc", testdata+"hide.c", "-shared", "-fPIC")
	flags := " -n 2 --sizes 8 --format csv --env HIDE=MPI_Gather --env LD_PRELOAD=" + hide + yieldingOpenMPI

	run := host.Run(3, "commbench gather"+flags)
	run.Says("skipped gather: the MPI library has no MPI_Gather")
	run.HasRows("kernel")
	host.Run(0, "commbench scatter"+flags).HasRows("kernel,bytes", "scatter,8")

	run = host.Run(3, "commbench compare gather -n 2 --sizes 8 --mpi new=openmpi --mpi old=openmpi",
		"--env", "old:HIDE=MPI_Gather", "--env", "LD_PRELOAD="+hide)
	run.Says("skipped gather with old: the MPI library has no MPI_Gather")
}

// runStep has four ranks run one step over TCP, as a supervisor would, and returns the step's records.
func runStep(t *testing.T, host *testbed.Place, step plan.Step, env ...string) []results.Record {
	t.Helper()
	testbed.NeedProgram(t, "mpiexec.openmpi")
	env = append(env, "OMPI_MCA_btl=tcp,self", "OMPI_MCA_mpi_yield_when_idle=1")
	config := wire.Config{Library: "libmpi.so.40", Env: env, Ranks: 4, Timeout: time.Minute}
	text, err := json.Marshal(step)
	if err != nil {
		t.Fatal(err)
	}
	host.Stdin = string(text) + "\n"
	run := host.Run(0, "mpiexec.openmpi -n 4 commbench", launch.RankCommand, config.Encode())

	var reader wire.Reader
	var records []results.Record
	for line := range strings.Lines(run.Stdout()) {
		message, _, err := reader.Line([]byte(line))
		if err != nil {
			t.Fatal(err)
		}
		if message != nil {
			records = message.Records
		}
	}
	return records
}

const backgroundBytes = 1 << 20

// stepWithBackground has ranks 2 and 3 spend 0.4 s in a few barriers, while rank 0 streams to rank 1.
func stepWithBackground() plan.Step {
	barrier := plan.Task{Variant: catalog.Barrier.Variant(), Teams: [][]int{{2, 3}}}
	barrier.Imbalance = 50 * time.Millisecond
	stream := plan.Task{Variant: catalog.Bandwidth.Variant(), Bytes: backgroundBytes, Window: 1, Teams: [][]int{{0, 1}}}
	return plan.Step{Task: barrier, Background: []plan.Task{stream}, Sampling: plan.Exactly(7)}
}

func TestABackgroundTaskRunsUntilTheStepEnds(t *testing.T) {
	records := runStep(t, testbed.OneHost(t), stepWithBackground())
	if len(records) != 1 || records[0].Measurement == nil {
		t.Fatalf("want one measurement, got %+v", records)
	}
	point := records[0].Measurement
	if point.Kernel != catalog.Barrier.Name || point.Times().Count != 7 {
		t.Errorf("got %d samples of %s", point.Times().Count, point.Kernel)
	}
	// The stream's first message comes before the step, so a second shows that it went on during the step.
	if sent := point.Hosts[0][results.Loopback+"/"+results.TxBytes]; sent < 2*backgroundBytes {
		t.Errorf("only %d bytes were sent during the step", sent)
	}
}

func TestABackgroundTasksDataIsChecked(t *testing.T) {
	host := testbed.OneHost(t)
	step := stepWithBackground()
	step.Background[0] = plan.Task{Variant: catalog.PingPong.Variant(), Bytes: 4096, Teams: [][]int{{0, 1}}}
	records := runStep(t, host, step, "TAMPER_DAMAGE=zero", host.Tamper("openmpi"))
	if len(records) != 2 || records[1].Fault == nil || records[1].Fault.Kind != results.FaultCorruption {
		t.Errorf("want a measurement and wrong data, got %+v", records)
	}
}

func TestPutBetweenHosts(t *testing.T) {
	const put = "commbench put --hosts node01,node02 -n 2 --sizes 8,64K --format csv "
	lab := testbed.NewLab(t, "2")
	lab.Run(0, put+"--mpi mpich").HasRows("locality,bytes,via", "inter-node,8,eth0", "inter-node,65536,eth0")

	// Open MPI's sm component has no windows between hosts, and its pt2pt component has.
	lab.Run(3, put+"--mpi openmpi --env OMPI_MCA_osc=sm").Says("could not make a window", "OMPI_MCA_osc=pt2pt")
	lab.Run(0, put+"--mpi openmpi --env OMPI_MCA_osc=pt2pt").HasRows("bytes", "8", "65536")
}

// The target of a put sees no repetitions, so a batch that has suddenly become long must not look like a hang to it.
func TestALongBatchOfPutsIsNoHang(t *testing.T) {
	host := testbed.OneHost(t)
	slow := host.Compile("mpicc.mpich", testdata+"slowput.c", "-shared", "-fPIC")
	run := host.Run(0, "commbench put --mpi mpich --sizes 8 --reps 6000 --timeout 1s --format csv",
		"--env", "LD_PRELOAD="+slow)
	run.HasRows("samples", "6000")
}

// The main thread's slack is what the library's own sleeps and threads get, so it must be the usual one.
func TestOnlyTheRuntimesTimersMayBeLate(t *testing.T) {
	run := testbed.OneHost(t).Start("commbench pingpong --sizes 8 --duration 1m -o run.jsonl")
	run.WaitForText("run.jsonl", `"measurement"`)
	slackOf := func(thread any) string {
		ns, err := os.ReadFile(fmt.Sprintf("/proc/%v/timerslack_ns", thread))
		if err != nil {
			testbed.Missing(t, "root, to read another process's timer slack: "+err.Error())
		}
		return strings.TrimSpace(string(ns))
	}
	rank := run.RankPID(0)
	if slack, usual := slackOf(rank), slackOf("self"); slack != usual {
		t.Errorf("the main thread has a slack of %s ns, and not %s", slack, usual)
	}
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", rank))
	if !slices.ContainsFunc(threads, func(thread os.DirEntry) bool { return slackOf(thread.Name()) == "10000000" }) {
		t.Error("no thread has the runtime's slack")
	}
}
