package abi

import (
	"bytes"
	"debug/elf"
	"fmt"
	"regexp"
	"strings"
)

// A Family is a line of MPI implementations, as --mpi names it.
type Family string

// The families.
const (
	FamilyMPICH   Family = "mpich"
	FamilyOpenMPI Family = "openmpi"
	FamilyIntel   Family = "intel"
	FamilyMVAPICH Family = "mvapich"
)

// Families lists them all.
var Families = []Family{FamilyMPICH, FamilyOpenMPI, FamilyIntel, FamilyMVAPICH}

// Identify tells a library's ABI and family from its symbols, without loading it.
// The file's name is no guide: Open MPI 1.10 was libmpi.so.12, as MPICH is.
func Identify(path string) (Name, Family, error) {
	file, err := elf.Open(path)
	if err != nil {
		return "", "", fmt.Errorf("%s is not a shared library: %w", path, err)
	}
	defer file.Close()
	symbols, err := file.DynamicSymbols()
	if err != nil {
		return "", "", fmt.Errorf("%s is not a shared library: %w", path, err)
	}
	defined := map[string]bool{}
	family := FamilyMPICH
	for _, symbol := range symbols {
		if symbol.Section == elf.SHN_UNDEF {
			continue
		}
		defined[symbol.Name] = true
		if strings.HasPrefix(symbol.Name, "I_MPI_") {
			family = FamilyIntel
		}
	}
	// The standard fixes the name under which a library of its ABI is linked, whatever the file is called.
	soname, _ := file.DynString(elf.DT_SONAME)
	needed, _ := file.ImportedLibraries()
	switch {
	case !defined["MPI_Init"]:
		return "", "", fmt.Errorf("%s is not an MPI library: it has no MPI_Init", path)
	case len(soname) > 0 && strings.HasPrefix(soname[0], "libmpi_abi."):
		if strings.Contains(strings.Join(needed, " "), "libopen") {
			family = FamilyOpenMPI
		}
		return Standard, family, nil
	case defined["ompi_mpi_comm_world"]:
		return OpenMPI, FamilyOpenMPI, nil
	case defined["MPIR_Dup_fn"]:
		return MPICH, family, nil
	}
	return "", "", fmt.Errorf("%s has an unknown ABI: commbench knows MPICH's, Open MPI's and the MPI-5 standard ABI", path)
}

// IsMVAPICH tells MVAPICH from MPICH, whose symbols it shares. It reads much of the file, so Identify leaves it out.
func IsMVAPICH(path string) bool {
	file, err := elf.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	constants := file.Section(".rodata")
	if constants == nil {
		return false
	}
	data, _ := constants.Data()
	return bytes.Contains(data, []byte("MVAPICH"))
}

var (
	versionLine = regexp.MustCompile(`^(\w+) Version\s*:\s*(\S+)`)
	deviceLine  = regexp.MustCompile(`(?m)^\w+ Device\s*:\s*(\S+)`)
)

// ParseVersion shortens what MPI_Get_library_version returns to a name with a version, and MPICH's device.
func ParseVersion(text string) (version, device string) {
	if match := deviceLine.FindStringSubmatch(text); match != nil {
		device = match[1]
	}
	if match := versionLine.FindStringSubmatch(text); match != nil {
		return match[1] + " " + match[2], device
	}
	version, _, _ = strings.Cut(text, "\n")
	version, _, _ = strings.Cut(version, ",")
	return strings.Join(strings.Fields(version), " "), device
}
