package main

import (
	"slices"
	"strings"
	"testing"

	"commbench/cmd/commbench/testbed"
	"commbench/kernels/catalog"
	"commbench/results/report"
)

const quickSweep = " --sizes 8 --reps 6"

func TestTheSuiteMeasuresEveryFormInTwoLaunches(t *testing.T) {
	host := testbed.OneHost(t)
	live := host.Run(0, "commbench suite -n 2 -o suite.jsonl"+quickSweep, "--mpi", testbed.NeedCached(t, "mpich5"))
	live.Says("in 2 launches")
	live.DoesNotSay("skipped", "Not tested", "median us")
	if again := host.Run(0, "commbench report suite.jsonl"); again.Stdout() != live.Stdout() {
		t.Errorf("report prints something else:\n%s\n%s", again, live)
	}
	if rows := host.Run(0, "commbench report suite.jsonl --format csv").Rows(); len(rows) != len(catalog.Suite()) {
		t.Errorf("got %d rows for %d forms", len(rows), len(catalog.Suite()))
	}
	host.Run(0, "commbench report suite.jsonl --view curves").Says("allreduce, sum of float, persistent, 2 ranks")
	host.Run(0, "commbench report suite.jsonl --format html").Says("Summary of", "scatterv, skewed counts")
	host.Run(0, "commbench report suite.jsonl --format osu").Says("Allgatherv")
}

func TestTheSuiteSkipsWhatTheLibraryLacks(t *testing.T) {
	host := testbed.OneHost(t)
	run := host.Run(0, "commbench suite --only BCAST,barrier --format csv"+quickSweep,
		"--mpi", testbed.NeedCached(t, "mpich3"))
	run.HasRows("kernel,mode", "bcast,blocking", "bcast,nonblocking", "barrier,blocking", "barrier,nonblocking")
	run.Says("skipped bcast, barrier (persistent): the MPI library has no MPI_Bcast_init, and lacks 1 other function.")
}

func TestTheSuiteGoesOnAfterACrashAndAHang(t *testing.T) {
	host := testbed.OneHost(t)
	broken := host.Compile("mpicc.mpich", testdata+"broken.c", "-Werror", "-shared", "-fPIC")
	run := host.Run(3, "commbench suite --mpi mpich -n 2 --only scan,gatherv,barrier --mode blocking,nonblocking"+
		quickSweep+" --timeout 2s --format csv --env LD_PRELOAD="+broken)
	run.HasRows("kernel,mode", "scan,nonblocking", "barrier,blocking", "barrier,nonblocking")
	run.Says("scan failed: ", "gatherv failed: ")
	run.LeftNoProcess()
}

func TestTheSuiteUnderTheUsersLauncher(t *testing.T) {
	host := testbed.OneHost(t)
	testbed.NeedProgram(t, "mpiexec.mpich")
	run := host.Run(0, "mpiexec.mpich -n 2 commbench suite --only pingpong,startup --format csv"+quickSweep)
	run.HasRows("kernel,threads", "pingpong,1", "pingpong,1", "pingpong,1", "pingpong,1", "startup,")
	run.Says("skipped pingpong (2 threads): a launch of its own is needed")
}

func TestStartupByRanks(t *testing.T) {
	host := testbed.OneHost(t)
	testbed.NeedProgram(t, "mpiexec.mpich")
	run := host.Run(0, "commbench startup --mpi mpich --ranks 2,3 --launches 2 --format csv")
	run.HasRows("kernel,ranks,launches,via", "startup,2,2,", "startup,3,2,")
	for _, row := range run.Rows() {
		times := []float64{row.Number("fastest_init_us"), row.Number("mean_init_us"), row.Number("median_us")}
		if times[0] <= 0 || !slices.IsSorted(times) || row.Number("contact_us") <= 0 {
			t.Errorf("the times contradict each other: %v", row)
		}
	}
}

func TestCompareAListOfKernels(t *testing.T) {
	host := testbed.OneHost(t)
	old := "old=" + testbed.NeedCached(t, "mpich3")
	run := host.Run(0, "commbench compare pingpong Barrier --mode persistent -n 2 --launches 2"+quickSweep,
		"--format", "json", "--mpi", old, "--mpi", "new=mpich")
	run.Finds(report.Skipped)
	run.Says("The fastest side", "with old: barrier", `"kernel": "pingpong"`)
	run.DoesNotSay(`"kernel": "barrier"`)
}

func TestOptionsShapeTheKernelsThatHaveThem(t *testing.T) {
	for line, want := range map[string]string{
		"--only put,barrier --mode persistent --sync lock --measure latency": "put sync=lock; barrier mode=persistent",
		"--only gatherv --mode blocking":                                     "gatherv ; gatherv counts=skewed",
		// The threaded form does not go with a GPU's memory.
		"--only bandwidth --mode blocking --memory cuda": "bandwidth memory=cuda",
	} {
		s := &suiteFlags{}
		if err := s.command(false).ParseFlags(strings.Fields(line)); err != nil {
			t.Fatal(err)
		}
		forms, err := s.forms()
		var got []string
		for _, form := range forms {
			got = append(got, form.Kernel+" "+string(form.Options))
		}
		if err != nil || strings.Join(got, "; ") != want {
			t.Errorf("%s: got %q and the error %v, want %q", line, got, err, want)
		}
	}
}

func TestOnlyAListOfKernelsIsRouted(t *testing.T) {
	for line, isList := range map[string]bool{
		"compare pingpong,put --sizes 8":        true,
		"compare --mpi a --force pingpong put":  true,
		"compare pingpong,nosuch":               true,
		"compare pingpong --hosts a,b --mpi x":  false,
		"compare pingpong --cold --sizes 8":     false,
		"compare a.jsonl b.jsonl":               false,
		"compare --mpi a --mpi b -- scan table": false,
		"pingpong put":                          false,
	} {
		if got := routeKernelList(strings.Fields(line)); slices.Contains(got, kernelListName) != isList {
			t.Errorf("%s became %q", line, got)
		}
	}
}
