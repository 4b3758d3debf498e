package counter

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"commbench/mpibind/abi"
	"commbench/mpibind/abi/abitest"
)

func TestTheConstantsThatCReadsExist(t *testing.T) {
	for _, name := range usedHandles {
		if _, found := abi.Constants[name]; !found {
			t.Errorf("abi.Constants has no %s", name)
		}
	}
	for _, name := range usedNumbers {
		if len(abi.Numbers[name]) != len(abi.Marks) {
			t.Errorf("abi.Numbers does not have %s for every ABI", name)
		}
	}
}

// adoptProgram loads a library as Python does, and prints the counter's MPI_PROC_NULL, which differs in each ABI.
const adoptProgram = `
#include "library.c"
#include "object.c"
#include <stdio.h>
int main(int argc, char **argv) {
  dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
  if (library_adopt()) printf("%d", mpi.MPI_PROC_NULL);
}
`

const helperListing = `
#include "library.h"
#define NAME(name, ...) PMPI_##name
the helpers: HELPERS(NAME)
`

func TestTheCounterFindsTheABIThatIdentifyDoes(t *testing.T) {
	folder := t.TempDir()
	if err := writeSource(folder); err != nil {
		t.Fatal(err)
	}
	include := "-I" + filepath.Join(folder, "c")
	program := filepath.Join(folder, "adopt")
	abitest.Compile(t, adoptProgram, include, "-ldl", "-o", program)
	_, helpers, _ := strings.Cut(abitest.Compile(t, helperListing, include, "-E", "-P"), "the helpers:")

	for _, c := range []struct {
		soname, symbols string
		want            abi.Name
	}{
		{"libmpi.so.12", "MPIR_Dup_fn", abi.MPICH},
		{"libmpi.so.12", "ompi_mpi_comm_world", abi.OpenMPI},
		{"libmpi_abi.so.1", "ompi_mpi_comm_world MPIR_Dup_fn", abi.Standard},
		{"libmpi.so.12", "", ""},
	} {
		library := abitest.Imitation(t, c.soname, strings.Fields("MPI_Init PMPI_Init "+c.symbols+helpers)...)
		if identified, _, _ := abi.Identify(library); identified != c.want {
			t.Errorf("%+v: Identify found %q", c, identified)
		}
		want := ""
		if c.want != "" {
			want = fmt.Sprint(abi.Numbers["MPI_PROC_NULL"][c.want])
		}
		got, err := exec.Command(program, library).Output()
		if err != nil || string(got) != want {
			t.Errorf("%+v: the counter's MPI_PROC_NULL is %q, want %q (%v)", c, got, want, err)
		}
	}
}
