// Package locatetest makes fake MPI installs for tests. It needs a C compiler, and no MPI.
package locatetest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"commbench/mpibind/abi"
)

// sources has the least that a library must define to be taken for one of each family.
var sources = map[abi.Family]string{
	abi.FamilyMPICH:   `int MPI_Init, MPIR_Dup_fn;`,
	abi.FamilyMVAPICH: `int MPI_Init, MPIR_Dup_fn; const char name[] = "MVAPICH";`,
	abi.FamilyIntel:   `int MPI_Init, MPIR_Dup_fn, I_MPI_version;`,
	abi.FamilyOpenMPI: `int MPI_Init, ompi_mpi_comm_world;`,
}

// An Install is a prefix with a library that cannot be run, and a launcher that does nothing.
type Install struct{ Prefix, Library, Launcher string }

// New makes an install of a family in a temporary folder.
func New(t *testing.T, family abi.Family) Install {
	t.Helper()
	prefix, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	// A launcher's kind shows in the variables that it mentions.
	mention := "# HYDRA_"
	if family == abi.FamilyOpenMPI {
		mention = "# OMPI_"
	}
	return Install{
		Prefix:   prefix,
		Library:  Compile(t, filepath.Join(prefix, "lib/libmpi.so"), sources[family], "-shared", "-nostdlib"),
		Launcher: Script(t, filepath.Join(prefix, "bin/mpiexec"), mention),
	}
}

// Compile builds C source into a file, and returns the file's path.
func Compile(t *testing.T, path, source string, flags ...string) string {
	t.Helper()
	makeFolderOf(t, path)
	compile := exec.Command("cc", append([]string{"-x", "c", "-", "-o", path}, flags...)...)
	compile.Stdin = strings.NewReader(source)
	if output, err := compile.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return path
}

// Script writes a shell script, and returns its path.
func Script(t *testing.T, path, commands string) string {
	t.Helper()
	makeFolderOf(t, path)
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+commands+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func makeFolderOf(t *testing.T, path string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
}
