package main

import (
	"os"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"commbench/cmd/commbench/testbed"
)

const alltoallSource = "cmd/commbench/testdata/alltoall.c"

// steered builds the tool that decides which candidate wins, and returns the flag that preloads it.
func steered(place *testbed.Place) string {
	return " --env LD_PRELOAD=" + place.Compile("cc", "cmd/commbench/testdata/steered.c", "-shared", "-fPIC")
}

func TestTuneDropsFaultyCandidates(t *testing.T) {
	host := testbed.OneHost(t)
	run := host.Run(0, "commbench tune alltoall -n 2 --sizes 8,1K --timeout 2s -o run.jsonl"+
		yieldingOpenMPI+steered(host)+
		" --env STEERED_FAST=pairwise --env STEERED_CRASH=two_proc --env STEERED_HANG=linear_sync"+
		" --env STEERED_WRONG=bruck")
	run.Says("two_proc was dropped for alltoall on 2 ranks, because it crashed", "because it hung",
		"modified_bruck was dropped for alltoall on 2 ranks, because it gave wrong data", "give --settings a folder")
	rows := host.Run(0, "commbench report run.jsonl --format csv").Rows()
	if last := rows[len(rows)-1]; last["winner"] != "pairwise" || last["from_bytes"] != "1024" {
		t.Errorf("the last row is %v", last)
	}
	for _, format := range []string{"table", "json", "markdown", "html", "prometheus"} {
		host.Run(0, "commbench report run.jsonl --format "+format).Says("pairwise")
	}
	host.Run(0, "commbench report run.jsonl --format junit --plot race.svg")
	host.Shell(0, "ls -A").DoesNotSay(".commbench")
}

func TestTuneSaysWhenItsSettingsAreNotHeeded(t *testing.T) {
	host := testbed.OneHost(t)
	run := host.Run(3, "commbench tune alltoall -n 2 --sizes 1K --env STEERED_AROUND=1"+yieldingOpenMPI+steered(host))
	run.Says("does not heed the setting")
	run.DoesNotSay("Nothing was shown to beat")
}

// The program's alltoall in place would go wrong with the winner, so the rules must leave that call alone.
func TestTunedMPICHStillComputesRightly(t *testing.T) {
	for name, library := range map[string]func(*testing.T) string{
		"4": func(*testing.T) string { return "mpich" },
		"5": func(t *testing.T) string { return testbed.NeedCached(t, "mpich5") },
	} {
		t.Run(name, func(t *testing.T) {
			host := testbed.OneHost(t)
			application := host.Compile("mpicc.mpich", alltoallSource)
			line := "commbench tune alltoall -n 2 --sizes 1K --settings tuned --format csv --mpi " + library(t) +
				steered(host)
			const ourRule = `"is_sendbuf_inplace=no":{"algorithm=MPIR_Alltoall_intra_pairwise"`
			run := host.Run(0, line, "--env", "STEERED_FAST="+ourRule, "--", application, "40", "1024")
			run.HasRows("kernel,from_bytes,to_bytes,winner", "alltoall,1024,1024,pairwise", "application,,,")
		})
	}
}

func TestTuneIntel(t *testing.T) {
	host := testbed.OneHost(t)
	run := host.Run(0, "commbench tune scan -n 2 --sizes 1K --settings tuned --format csv"+steered(host),
		"--mpi", testbed.NeedCached(t, "intel"), "--env", "STEERED_FAST=preset 2")
	run.HasRows("from_bytes,to_bytes,winner", "8,1048576,preset 2")
	host.Shell(0, ". tuned/env.sh && echo chosen $I_MPI_ADJUST_SCAN").Says("chosen 2")
}

// With several ranks on each host, Open MPI 5 gives allreduce to its component han.
func TestTuneReachesPastHan(t *testing.T) {
	lab := testbed.NewLab(t, "2")
	run := lab.Run(0, "commbench tune allreduce --hosts node01:2,node02:2 --sizes 4K --launches 2 --mpi",
		testbed.NeedCached(t, "openmpi5"))
	run.Says("with ring, segmented_ring", "--commutative")
	run.DoesNotSay("does not heed", "was dropped")
}

func TestTuneTheEagerLimit(t *testing.T) {
	host := testbed.OneHost(t)
	run := host.Run(0, "commbench tune pingpong --launches 2 --format csv --mpi", testbed.NeedCached(t, "nemesis"))
	if rows := run.Rows(); rows[0]["from_bytes"] != "512" || rows[len(rows)-1]["to_bytes"] != "524288" {
		t.Errorf("the rows are %v", rows)
	}
}

func TestFromAProfileToAJobScript(t *testing.T) {
	const folder = "it's \"my\" $folder"
	lab := testbed.NewLab(t, "3")
	application := lab.Compile("mpicc.openmpi", alltoallSource)
	mpiexec := "mpiexec.openmpi -n 3 -H node01,node02,node03 "
	lab.Run(0, "commbench profile -o app.jsonl -- "+mpiexec+"-x BACK_TO_BACK=1", application, "500", "32768")
	if err := os.Mkdir(lab.Path(folder), 0o777); err != nil {
		t.Fatal(err)
	}
	lab.Write(folder+"/notes", "mine")

	tune := "commbench tune --profile app.jsonl --hosts node[01-03] --format csv" + steered(lab.Place) +
		" --env STEERED_FAST=pairwise --settings"
	lab.Run(0, tune, folder).Says("alltoall,3,1,32768,32768,pairwise")
	lab.Run(2, tune, folder).Says("env.sh exists already", "--force")
	if lab.Read(folder+"/notes") != "mine" {
		t.Error("the user's file is lost")
	}
	// The rules reach every host through a plain mpiexec.
	script := ". " + shellquote.Join(lab.Path(folder+"/env.sh")) + " && " + mpiexec
	read := lab.Shell(0, script+`sh -c 'grep pairwise "$OMPI_MCA_coll_tuned_dynamic_rules_filename"'`)
	if count := strings.Count(read.Stdout(), "pairwise"); count != 3 {
		t.Errorf("%d ranks have the rule:\n%s", count, read)
	}
	lab.Shell(0, script+application+" 1 32768 100")

	run := lab.Run(3, "commbench tune alltoall --hosts node01,node02 --mpi openmpi --settings", lab.UnsharedFolder())
	run.Says("a folder that all hosts share")
}

func TestTuneUnderSrun(t *testing.T) {
	testbed.NeedCached(t, "slurm-24.11")
	lab := testbed.NewLab(t, "2")
	lab.Do("slurm 24.11 MpiDefault=pmix")
	tune := "commbench tune alltoall --mpi openmpi --launcher srun --sizes 32K --settings tuned --format csv"
	lab.Run(0, "salloc -Q -N 2 "+tune+steered(lab.Place)+" --env STEERED_FAST=pairwise").HasRows("winner", "pairwise")

	const read = `. tuned/env.sh && srun -N 2 sh -c 'grep -c pairwise "$OMPI_MCA_coll_tuned_dynamic_rules_filename"'`
	if got := lab.Run(0, "sh -c", read).Stdout(); got != "1\n1\n" {
		t.Errorf("the ranks count %q rules", got)
	}
}

func TestCompareRefusesASettingThatWouldChangeNothing(t *testing.T) {
	host := testbed.OneHost(t)
	compare := func(code int, mpi, more string) *testbed.Process {
		sides := " --mpi a=" + mpi + " --mpi b=" + mpi
		return host.Run(code, "commbench compare alltoall -n 2 --sizes 8 --launches 1"+sides+more)
	}
	const algorithm = "OMPI_MCA_coll_tuned_alltoall_algorithm"
	compare(2, "openmpi", " --env b:OMPI_MCA_coll_tuned_altoall_algorithm=2").Says("Did you mean " + algorithm)
	compare(2, "openmpi", " --env b:"+algorithm+"=2").Says("coll_tuned_use_dynamic_rules=1")
	compare(0, "openmpi", " --env b:"+algorithm+"=pairwise --env OMPI_MCA_coll_tuned_use_dynamic_rules=1")
	compare(2, "mpich", " --env b:MPIR_CVAR_ALLTOALL_ALGORITHM=pairwise").Says("has no setting")
	compare(3, "mpich", " --env b:MPIR_CVAR_ALLTOALL_INTRA_ALGORITHM=pairwse").Says("a value that the library refuses")
	compare(3, "mpich", " --env b:UCX_RNDV_TRESH=8192").Says("the library ignores UCX_RNDV_TRESH")
	compare(0, "mpich", " --env b:MPICH_ALLTOALL_INTRA_ALGORITHM=pairwise --env b:MINE=1")
	intel := testbed.NeedCached(t, "intel")
	compare(2, intel, " --env b:I_MPI_ADJUST_ALTOALL=2").Says("Did you mean I_MPI_ADJUST_ALLTOALL")
	compare(3, intel, " --env b:I_MPI_ADJUST_ALLTOALL=99").Says("the library ignores I_MPI_ADJUST_ALLTOALL")
}
