// Package abitest gives tests real MPI headers, and imitations of MPI libraries.
package abitest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"commbench/mpibind/abi"
)

// An Installation is a real MPI library, with its headers.
type Installation struct {
	Title string
	ABI   abi.Name
	// Complete says that it has every function of MPI 4.
	Complete bool

	// One that the system provides has a compiler wrapper. The others have a folder in the developer's cache.
	wrapper, folder string
	flags           []string
}

// scripts/install-test-deps installs all of these.
var installations = []Installation{
	{Title: "MPICH 3", ABI: abi.MPICH, folder: "mpich3"},
	{Title: "MPICH 4", ABI: abi.MPICH, Complete: true, wrapper: "mpicc.mpich"},
	{Title: "MPICH 5", ABI: abi.MPICH, Complete: true, folder: "mpich5"},
	{Title: "MVAPICH", ABI: abi.MPICH, folder: "mvapich"},
	{Title: "standard", ABI: abi.Standard, Complete: true, folder: "mpich5", flags: []string{"-DMPI_ABI"}},
	{Title: "Open MPI 4", ABI: abi.OpenMPI, wrapper: "mpicc.openmpi"},
	{Title: "Open MPI 5", ABI: abi.OpenMPI, folder: "openmpi5", flags: []string{"-lmpi"}},
}

// EachInstallation runs a subtest for each installation. It skips them all under -short.
// It skips one that is missing, except in CI, where that is a failure.
func EachInstallation(t *testing.T, test func(*testing.T, Installation)) {
	if testing.Short() {
		t.Skip("this test needs real MPI headers")
	}
	for _, installation := range installations {
		t.Run(installation.Title, func(t *testing.T) {
			err := installation.find()
			if err != nil && os.Getenv("COMMBENCH_CI") == "" {
				t.Skip("this library is not installed:", err)
			}
			test(t, installation)
		})
	}
}

func (i Installation) find() error {
	if i.wrapper != "" {
		_, err := exec.LookPath(i.wrapper)
		return err
	}
	_, err := os.Stat(i.path("include"))
	return err
}

func (i Installation) path(name string) string {
	cache := os.Getenv("COMMBENCH_CACHE")
	if cache == "" {
		caches, _ := os.UserCacheDir() // without it, the library is not found
		cache = filepath.Join(caches, "commbench-dev")
	}
	return filepath.Join(cache, i.folder, name)
}

// Compile gives C source to the installation's compiler, and returns what the compiler printed.
func (i Installation) Compile(t *testing.T, source string, arguments ...string) string {
	t.Helper()
	if i.wrapper != "" {
		return run(t, i.wrapper, source, arguments)
	}
	paths := []string{"-I" + i.path("include"), "-L" + i.path("lib"), "-Wl,-rpath," + i.path("lib")}
	return run(t, "gcc", source, slices.Concat(arguments, paths, i.flags))
}

// Compile gives C source to a compiler that knows no MPI, and returns what the compiler printed.
func Compile(t *testing.T, source string, arguments ...string) string {
	t.Helper()
	return run(t, "cc", source, arguments)
}

func run(t *testing.T, compiler, source string, arguments []string) string {
	t.Helper()
	command := exec.Command(compiler, append([]string{"-x", "c", "-"}, arguments...)...)
	command.Stdin = strings.NewReader(source)
	var complaints strings.Builder
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", compiler, err, complaints.String())
	}
	return string(output)
}

// Imitation builds a shared library with a soname and some functions that do nothing, and returns its path.
// The file's own name says nothing of its ABI.
func Imitation(t *testing.T, soname string, functions ...string) string {
	t.Helper()
	var source strings.Builder
	for _, name := range functions {
		source.WriteString("int " + name + "(void) { return 0; }\n")
	}
	path := filepath.Join(t.TempDir(), "library.so")
	Compile(t, source.String(), "-shared", "-fPIC", "-Wl,-soname,"+soname, "-o", path)
	return path
}
