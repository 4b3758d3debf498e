package gpu

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"commbench/mpibind/abi"
	"commbench/results"
)

func TestEveryFamilyIsToldWhatToDo(t *testing.T) {
	for _, family := range abi.Families {
		if supports[family].remedy == "" {
			t.Errorf("%s has no remedy", family)
		}
	}
}

func TestSupportIsSwitchedOnUnlessTheUserHasChosen(t *testing.T) {
	t.Setenv("MV2_USE_CUDA", "0")
	t.Setenv("MVP_ENABLE_GPU", "")
	if err := os.Unsetenv("MVP_ENABLE_GPU"); err != nil {
		t.Fatal(err)
	}
	if err := (library{family: abi.FamilyMVAPICH}).enableCUDA(); err != nil {
		t.Fatal(err)
	}
	if chosen, unset := os.Getenv("MV2_USE_CUDA"), os.Getenv("MVP_ENABLE_GPU"); chosen != "0" || unset != "1" {
		t.Errorf("the user's variable is %q, and the other %q", chosen, unset)
	}
}

func TestCraysTransportComesFromTheSameRelease(t *testing.T) {
	t.Setenv("MPICH_GPU_SUPPORT_ENABLED", "1")
	root := t.TempDir()
	const transport = "8.1.28/gtl/lib/libmpi_gtl_cuda.so.0"
	if err := os.CopyFS(root, fstest.MapFS{transport: {}}); err != nil {
		t.Fatal(err)
	}
	const mpi = "ofi/gnu/12.3/lib/libmpi_gnu_123.so.12"
	if got := crayTransport(filepath.Join(root, "9.0.1", mpi)); got != filepath.Base(transport) {
		t.Errorf("another release gets %s", got)
	}
	// The file is empty, so the loader names it.
	cray := library{Library: results.Library{Path: filepath.Join(root, "8.1.28", mpi)}, family: abi.FamilyCray}
	if err := cray.enableCUDA(); err == nil || !strings.Contains(err.Error(), filepath.Join(root, transport)) {
		t.Errorf("got %v", err)
	}
}
