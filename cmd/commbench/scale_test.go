package main

import (
	"bufio"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"commbench/cmd/commbench/testbed"
	"commbench/harness/launch"
	"commbench/harness/plan"
	"commbench/harness/wire"
	"commbench/kernels/catalog"
	"commbench/results"
)

// openPipe makes a named pipe in the working folder. Opening it both ways does not wait for the other end.
func openPipe(t *testing.T, host *testbed.Place, name string) *os.File {
	t.Helper()
	if err := syscall.Mkfifo(host.Path(name), 0o600); err != nil {
		t.Fatal(err)
	}
	pipe, err := os.OpenFile(host.Path(name), os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { pipe.Close() })
	return pipe
}

// Hydra aborts if rank 0's input pipe fills. The step is sent before rank 0 has begun to read.
func TestHydraCarriesTheLargestStep(t *testing.T) {
	host := testbed.OneHost(t)
	testbed.NeedProgram(t, "mpiexec.mpich")
	input, output := openPipe(t, host, "in"), openPipe(t, host, "out")
	config := wire.Config{Library: "libmpich.so.12", Ranks: 2, Timeout: time.Minute}
	run := host.Start("sh -c", `exec "$@" <in >out`, "sh",
		"mpiexec.mpich", "-n", "2", testbed.Binary(), launch.RankCommand, config.Encode())

	// The purpose stands in for the teams of the largest launch, and comes back in the record.
	step := plan.PingPongRound([][]int{{0, 1}}, "", plan.Exactly(5))
	step.Purpose = results.Purpose(strings.Repeat("131072, ", catalog.MaxRanks))
	feeder := wire.NewFeeder(input)
	feeder.Send(&step)

	if err := output.SetReadDeadline(time.Now().Add(time.Minute)); err != nil {
		t.Fatal(err)
	}
	var reader wire.Reader
	for lines := bufio.NewScanner(output); lines.Scan(); {
		message, _, _ := reader.Line(lines.Bytes())
		switch {
		case message == nil:
		case message.Drained:
			feeder.Drained()
		case message.Records[0].Measurement != nil:
			if message.Records[0].Measurement.Purpose != step.Purpose {
				t.Error("the step did not arrive whole")
			}
			feeder.Send(nil)
			run.Wait(0)
			return
		}
	}
	t.Fatalf("no measurement came\n%s", run)
}

// Among these 66 ranks first contact is sparse, and leaves out the pairs between node02 and node06.
func TestAStepTriesItsOwnPairsFirst(t *testing.T) {
	lab := testbed.NewLab(t, "11")
	lab.Do("cut node02 node06")
	run := lab.Run(3, "commbench allpairs --mpi openmpi --hosts node[01-11] --ppn 6 --sizes 8 --reps 1 -o run.jsonl",
		"--timeout", "15s")
	run.Says("on node02 and rank", "on node06 cannot reach each other (pairs that failed: 1)")
	if !strings.Contains(lab.Read("run.jsonl"), `"measurement"`) {
		t.Error("the link was found before anything was measured")
	}
}
