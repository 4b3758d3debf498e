package main

import (
	"testing"

	"commbench/cmd/commbench/testbed"
)

// A library is one that the tests run on.
type library struct {
	// mpi is the value of --mpi, and launcher is empty if the library is not tried under its own launcher.
	// Both are paths in the cache, unless the library is the system's.
	mpi, launcher string
	isSystems     bool
	// version is how a report names it.
	version string
}

var libraries = []library{
	{mpi: "mpich", launcher: "mpiexec.mpich", isSystems: true, version: "MPICH 4"},
	{mpi: "openmpi", launcher: "mpiexec.openmpi", isSystems: true, version: "Open MPI v4"},
	{mpi: "mpich3", launcher: "mpich3/bin/mpiexec", version: "MPICH 3.3.2 (ch3:nemesis)"},
	{mpi: "mpich5", launcher: "mpich5/bin/mpiexec", version: "MPICH 5"},
	{mpi: "mpich5/lib/libmpi_abi.so.1", version: "libmpi_abi.so"},
	{mpi: "openmpi5", launcher: "openmpi5/bin/mpiexec", version: "Open MPI v5"},
	{mpi: "intel", version: "Intel(R) MPI"},
	{mpi: "mvapich", launcher: "mvapich/bin/mpiexec", version: "MVAPICH"},
	{mpi: "sock", launcher: "sock/bin/mpiexec", version: "(ch3:sock)"},
}

// find returns the value of --mpi and the launcher's path on this machine.
func (l library) find(t *testing.T) (mpi, launcher string) {
	if l.isSystems {
		return l.mpi, testbed.NeedProgram(t, l.launcher)
	}
	if l.launcher != "" {
		launcher = testbed.NeedCached(t, l.launcher)
	}
	return testbed.NeedCached(t, l.mpi), launcher
}

func TestEveryLibrary(t *testing.T) {
	for _, library := range libraries {
		t.Run(library.mpi, func(t *testing.T) {
			host := testbed.OneHost(t)
			mpi, launcher := library.find(t)

			live := host.Run(0, "commbench pingpong --sizes 0,1K,1M --reps 20 -o run.jsonl --mpi", mpi)
			live.Says(library.version, "Latency")
			live.LeftNoProcess()
			again := host.Run(0, "commbench report run.jsonl")
			if again.Stdout() != live.Stdout() {
				t.Errorf("the report differs from the live run:\n%s\n%s", live, again)
			}

			const allreduce = "commbench allreduce --sizes 64K --type double --op max --reps 6 --format csv"
			host.Run(0, allreduce, "--mpi", mpi).HasRows("kernel,samples", "allreduce,6")
			if launcher != "" {
				host.Run(0, launcher+" -n 2 commbench pingpong --sizes 8 --reps 10").Says(library.version, "Latency")
			}
		})
	}
}

func TestFindsTheLibraryThatIsMeant(t *testing.T) {
	host := testbed.OneHost(t)
	prefix := testbed.NeedCached(t, "mpich3")
	doctor := host.Run(0, "env PATH="+prefix+"/bin:/usr/bin:/bin commbench doctor")
	doctor.Says("yes   MPICH 3.3.2", "Open MPI v4", "A trial works")
	host.Run(0, "env COMMBENCH_MPI="+prefix+" commbench barrier").Says("MPICH 3.3.2")

	testbed.NeedProgram(t, "/usr/bin/modulecmd")
	host.Write("old", "#%Module\nprepend-path PATH "+prefix+"/bin\n")
	host.Run(0, "env MODULEPATH="+host.Dir+" commbench barrier --mpi module:old").Says("MPICH 3.3.2")
}

// These mistakes are noticed only once a library has been found, or under a launcher.
// All others are in testdata/scripts/usage.txtar.
func TestBadUsage(t *testing.T) {
	host := testbed.OneHost(t)
	testbed.NeedProgram(t, "mpiexec.mpich")
	host.Run(2, "commbench accept --hosts a,b --format osu").Says("for curves")
	host.Run(2, "commbench pingpong -o a.svg --plot ./a.svg").Says("same file")

	const asRanks = "mpiexec.mpich -n 2 commbench "
	host.Run(2, asRanks+"pingpong --hosts a,b").Says("already placed these ranks")
	host.Run(2, asRanks+"pingpong --launches 2").Says("not under a launcher")
	host.Run(2, asRanks+"compare pingpong --mpi mpich --mpi mpich").Says("not under a launcher")
	host.Run(2, asRanks+"profile -- true").Says("before the launcher")
}

func TestCannotStart(t *testing.T) {
	host := testbed.OneHost(t)
	testbed.NeedProgram(t, "mpiexec.mpich")
	host.Run(3, "commbench pingpong --mpi mpich --launcher mpiexec.openmpi").Says("wrong launcher")
	host.Run(3, "mpiexec.mpich -n 2 commbench pingpong --mpi openmpi").Says("wrong launcher")
	host.Run(3, "mpiexec.mpich -n 1 commbench pingpong").Says("one rank")
	host.Run(2, "mpiexec.mpich -n 2 commbench pingpong -o /no/such/folder/run.jsonl").Says("no such file")
	host.Run(3, "commbench pingpong --mpi", t.TempDir()).Says("no shared MPI library")

	run := host.Run(3, "commbench pingpong --mpi mpich --sizes 8,16 -o /dev/full")
	run.Says("no space left", "Free some space")
	run.LeftNoProcess()

	const withoutLibraries = `
		for library in /usr/lib/*/libmpi*.so.*; do
			mount --bind /dev/null "$library"
		done
		exec env -i PATH=/usr/bin "$0" pingpong`
	run = host.Run(3, "unshare --mount sh -c", withoutLibraries, testbed.Binary())
	run.Says("no MPI library was found", "apt install mpich")

	// This launcher starts nothing, and ignores the request to end.
	stuck := host.Write("mpiexec", "#!/bin/sh\ntrap '' TERM\nsleep 100\n")
	run = host.Run(3, "commbench pingpong --mpi mpich --timeout 500ms --launcher", stuck)
	run.Says("had not started")
	run.LeftNoProcess()
}

func TestATinySharedMemory(t *testing.T) {
	const withTinyShm = `mount -t tmpfs -o size=64k tmpfs /dev/shm && exec "$0" pingpong --sizes 8,1M --mpi "$1"`
	host := testbed.OneHost(t)
	mpich3 := testbed.NeedCached(t, "mpich3")
	for mpi, code := range map[string]int{"openmpi": 0, "mpich": 3, mpich3: 3} {
		run := host.Run(code, "unshare --mount sh -c", withTinyShm, testbed.Binary(), mpi)
		run.Says("/dev/shm on", "--shm-size")
		run.DoesNotSay("nemesis or", "goroutine", "kernel log")
	}
}

func TestAContainerThatForbidsCrossMemory(t *testing.T) {
	host := testbed.OneHost(t)
	forbid := host.Compile("gcc", testdata+"forbid.c")
	host.Run(0, forbid+" commbench pingpong --mpi openmpi --sizes 1M -o run.jsonl").Says("more lines like those above")
	host.Run(0, "commbench report run.jsonl").Says("process_vm_readv", "fell back", "single_copy_mechanism")
	host.Run(0, forbid+" mpiexec.openmpi -n 2 commbench pingpong --sizes 1M").Says("forbids process_vm_readv")
	host.Run(0, "commbench pingpong --mpi openmpi --sizes 1M").DoesNotSay("process_vm_readv")
}

func TestCopyingTheBinaryMayOutlastTheTimeout(t *testing.T) {
	lab := testbed.NewLab(t, "2 25mbit")
	private := lab.UnsharedFolder()
	lab.Run(0, "cp", testbed.Binary(), private)
	run := lab.Run(0, private+"/commbench barrier --hosts node01,node02 --timeout 4s --mpi openmpi --format csv")
	run.HasRows("locality", "inter-node")
}
