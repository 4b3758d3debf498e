package main

import (
	"os"
	"testing"

	"commbench/cmd/commbench/testbed"
)

// PBS, LSF, PALS and Flux cannot be installed, so these tests stand in for them, with real libraries beneath.

func TestHostsComeFromPBSAndLSF(t *testing.T) {
	lab := testbed.NewLab(t, "3 100mbit")
	slots := lab.Write("slots", "node03\nnode03\nnode01\nnode01\n")
	testbed.EachFamily(t, func(t *testing.T, family string) {
		for _, variables := range []string{
			"PBS_NODEFILE=" + slots,
			"LSB_DJOB_HOSTFILE=" + slots,
			"LSB_MCPU_HOSTS='head 1 node03 2 node01 2' CSM_ALLOCATION_ID=1",
		} {
			run := lab.Shell(0, variables+shortPingPong+" --mpi "+family)
			run.HasRows("locality,hosts", "intra-node,node03", "inter-node,node[01,03]")
		}
	})
	lab.Shell(2, "PBS_NODEFILE=/no/such commbench accept").Says("cannot read the job's hosts from PBS_NODEFILE")
}

// makeCray gives the lab MPICH under the name that Cray's library has, and a stand-in for PALS on the PATH.
func makeCray(t *testing.T, lab *testbed.Lab) {
	const library = "cray/lib/libmpi_gnu_123.so.12"
	testbed.NeedProgram(t, "patchelf")
	lab.Run(0, "mkdir -p cray/lib pals")
	lab.Run(0, "cp", testbed.NeedCached(t, "sock/lib/libmpi.so"), library)
	lab.Run(0, "patchelf --set-soname libmpi_gnu_123.so.12", library)
	for _, name := range []string{"mpiexec", "aprun"} {
		lab.Run(0, "cp", testbed.Source(testdata+"pals"), "pals/"+name)
	}
	lab.Env = append(lab.Env,
		"CRAY_MPICH_DIR="+lab.Path("cray"),
		"PATH="+lab.Path("pals")+":"+os.Getenv("PATH"),
		"PBS_NODEFILE="+lab.Write("nodes", "node01\nnode02\nnode03\n"))
}

func TestCraysLibraryAndLauncher(t *testing.T) {
	lab := testbed.NewLab(t, "3 100mbit")
	makeCray(t, lab)
	for _, launcher := range []string{"", " --launcher aprun"} {
		run := lab.Run(0, shortPingPong+launcher)
		run.HasRows("locality,hosts", "intra-node,node01", "inter-node,node[01-02]")
	}
	lab.Run(0, "commbench doctor").Says("libmpi_gnu_123", "PALS", "A trial works")

	lab.Run(0, "mpiexec -n 3 --ppn 2"+shortPingPong).HasRows("locality", "intra-node", "inter-node")
	lab.Run(0, "mpiexec -n 3 commbench accept --quick").Says("libmpi_gnu_123", "Good hosts:  node[01-03]")
	lab.Run(3, "mpiexec -n 1"+shortPingPong).Says("sees one rank")

	ring := lab.Compile("mpicc.mpich", ringSource)
	lab.Run(0, "commbench profile -- aprun --bypass-app-transfer -n 2", ring).Says(ringBytes)
}

// Flux sets the variables of PMI beside its own, whichever library the ranks have. Under Hydra, they mean MPICH.
func TestRanksUnderFlux(t *testing.T) {
	const asTask = `
		export FLUX_TASK_RANK=$PMIX_RANK FLUX_JOB_SIZE=2 PMI_RANK=$PMIX_RANK PMI_SIZE=2
		unset OMPI_COMM_WORLD_RANK OMPI_COMM_WORLD_SIZE
		"$0" pingpong --sizes 8`
	host := testbed.OneHost(t)
	testbed.NeedProgram(t, "mpiexec.openmpi")
	host.Run(0, "mpiexec.openmpi -n 2 sh -c", asTask, testbed.Binary()).Says("Open MPI v4", "Latency")
}
