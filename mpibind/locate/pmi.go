package locate

import (
	"debug/elf"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"commbench/mpibind/abi"
)

// A PMI is an interface through which a library learns from its launcher where the other ranks are.
type PMI string

// The interfaces, by the names that srun's --mpi has for them.
const (
	PMI2    PMI = "pmi2"
	PMIx    PMI = "pmix"
	CrayPMI PMI = "cray_shasta"
)

// PMIs lists them all.
var PMIs = []PMI{PMI2, PMIx, CrayPMI}

// Speaks reports whether the library can start through that interface.
func (i Install) Speaks(pmi PMI) bool { return slices.Contains(i.PMIs, pmi) }

// pmisOf returns the interfaces that a library speaks, the best first. Its family is not enough to tell:
// MPICH can be built for PMIx, and Open MPI 4 for Slurm's PMI-2.
func (e environment) pmisOf(library string, family abi.Family) []PMI {
	switch {
	case family == abi.FamilyCray:
		return []PMI{CrayPMI, PMI2}
	case family == abi.FamilyOpenMPI && hasPlugin(library, "mca_pmix_s2.so"):
		return []PMI{PMIx, PMI2}
	case family == abi.FamilyOpenMPI, isLinkedWithPMIx(library):
		return []PMI{PMIx}
	case family == abi.FamilyIntel && isPMIxLibrary(filepath.Base(e.get("I_MPI_PMI_LIBRARY"))):
		return []PMI{PMIx}
	}
	return []PMI{PMI2}
}

func hasPlugin(openMPI, name string) bool {
	_, err := os.Stat(filepath.Join(filepath.Dir(openMPI), "openmpi", name))
	return err == nil
}

func isPMIxLibrary(name string) bool { return strings.HasPrefix(name, "libpmix.") }

func isLinkedWithPMIx(library string) bool {
	file, err := elf.Open(library)
	if err != nil {
		return false
	}
	defer file.Close()
	needed, _ := file.ImportedLibraries() // it may need none
	return slices.ContainsFunc(needed, isPMIxLibrary)
}
