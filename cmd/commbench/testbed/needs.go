package testbed

import (
	"os"
	"os/exec"
	"testing"
)

const howToInstall = " (scripts/install-test-deps installs it)"

// SkipIfShort skips a test under -short, also in CI.
func SkipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("skipped under -short, because it needs real MPI libraries or the lab")
	}
}

// Missing ends a test that needs something which this machine does not have.
// It skips the test, except in CI, where everything must be there.
func Missing(t *testing.T, what string) {
	t.Helper()
	SkipIfShort(t)
	if os.Getenv("COMMBENCH_CI") != "" {
		t.Fatal("this test needs " + what)
	}
	t.Skip("skipped, because it needs " + what)
}

// NeedProgram returns the path of a program, which is given by its name or by its path.
func NeedProgram(t *testing.T, name string) string {
	t.Helper()
	SkipIfShort(t)
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name+howToInstall)
	}
	return path
}

// NeedCached returns the path of a file or folder in the cache, as Cached does, and makes sure that it is there.
func NeedCached(t *testing.T, name string) string {
	t.Helper()
	SkipIfShort(t)
	path := Cached(name)
	if !exists(path) {
		Missing(t, path+howToInstall)
	}
	return path
}

// EachFamily runs a subtest for the system's MPICH and another for its Open MPI.
// A family is both a value of --mpi and the suffix of its programs, as in mpicc.mpich.
func EachFamily(t *testing.T, test func(t *testing.T, family string)) {
	SkipIfShort(t)
	for _, family := range []string{"mpich", "openmpi"} {
		t.Run(family, func(t *testing.T) {
			NeedProgram(t, "mpiexec."+family)
			test(t, family)
		})
	}
}
