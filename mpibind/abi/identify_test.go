package abi_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"commbench/mpibind/abi"
	"commbench/mpibind/abi/abitest"
)

func TestALibraryIsKnownByItsMark(t *testing.T) {
	for _, c := range []struct {
		soname, symbols string
		abi             abi.Name
		family          abi.Family
	}{
		{"libmpi.so.12", "MPIR_Dup_fn", abi.MPICH, abi.FamilyMPICH},
		{"libmpi.so.12", "MPIR_Dup_fn I_MPI_Stats", abi.MPICH, abi.FamilyIntel},
		{"libmpi.so.12", "ompi_mpi_comm_world", abi.OpenMPI, abi.FamilyOpenMPI},
		{"libmpi_gnu_123.so.12", "MPIR_Dup_fn", abi.MPICH, abi.FamilyCray},
		{"libmpi_cray.so.12", "MPIR_Dup_fn", abi.MPICH, abi.FamilyCray},
		{"libmpi_abi.so.1", "MPIR_Dup_fn", abi.Standard, abi.FamilyMPICH},
	} {
		library := abitest.Imitation(t, c.soname, strings.Fields("MPI_Init "+c.symbols)...)
		name, family, err := abi.Identify(library)
		if name != c.abi || family != c.family || err != nil {
			t.Errorf("%+v: got %s, %s, %v", c, name, family, err)
		}
	}
}

func TestOtherFilesAreRefusedByName(t *testing.T) {
	text := filepath.Join(t.TempDir(), "libmpi.so")
	if err := os.WriteFile(text, []byte("INPUT(libmpi.so.12)"), 0o600); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		text: " is not a shared library",
		abitest.Imitation(t, "libmpi.so.12", "MPIR_Dup_fn"): " is not an MPI library",
		abitest.Imitation(t, "libmpi.so.12", "MPI_Init"):    " has an unknown ABI",
	} {
		_, _, err := abi.Identify(path)
		if err == nil || !strings.Contains(err.Error(), path+want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
