package abi

import (
	"bytes"
	"debug/elf"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Mark is what shows that a library has an ABI. It is either a soname or a symbol.
type Mark struct {
	ABI Name
	// SonamePrefix starts the name under which the library is linked.
	SonamePrefix string
	// Symbol is one that the library defines.
	Symbol string
}

// Marks is the one rule that tells a library's ABI: the first mark that the library has decides.
// Identify applies it to a file, and the counter applies it inside an application.
//
// The standard fixes the soname of its ABI. That mark comes first, since such a library may be built from Open MPI or
// MPICH and keep their symbols. Other names are no guide: Open MPI 1.10 was libmpi.so.12, as MPICH is.
var Marks = []Mark{
	{ABI: Standard, SonamePrefix: "libmpi_abi."},
	{ABI: OpenMPI, Symbol: "ompi_mpi_comm_world"},
	{ABI: MPICH, Symbol: "MPIR_Dup_fn"},
}

// A Family is a line of MPI implementations, as --mpi names it.
type Family string

// The families.
const (
	FamilyMPICH   Family = "mpich"
	FamilyOpenMPI Family = "openmpi"
	FamilyIntel   Family = "intel"
	FamilyMVAPICH Family = "mvapich"
	FamilyCray    Family = "cray"
)

// Families lists them all.
var Families = []Family{FamilyMPICH, FamilyOpenMPI, FamilyIntel, FamilyMVAPICH, FamilyCray}

// CrayCompilers are those for which Cray builds its MPICH, each under a name such as libmpi_gnu_123.so.12.
var CrayCompilers = []string{"cray", "gnu", "intel", "nvidia", "amd", "aocc"}

var craySoname = regexp.MustCompile(`^libmpi(ch)?_(` + strings.Join(CrayCompilers, "|") + `)[._]`)

// Identify tells a library's ABI and family from its file, without loading it.
func Identify(path string) (Name, Family, error) {
	library, err := readSharedLibrary(path)
	if err != nil {
		return "", "", fmt.Errorf("%s is not a shared library: %w", path, err)
	}
	if !library.defines("MPI_Init") {
		return "", "", fmt.Errorf("%s is not an MPI library: it has no MPI_Init", path)
	}
	for _, mark := range Marks {
		if library.has(mark) {
			return mark.ABI, library.family(mark.ABI), nil
		}
	}
	const known = "MPICH's, Open MPI's and the MPI-5 standard ABI"
	return "", "", fmt.Errorf("%s has an unknown ABI: commbench knows %s", path, known)
}

// A sharedLibrary is what a library's file says of it.
type sharedLibrary struct {
	soname string
	// defined lists its symbols, and needed lists the libraries that it is linked with.
	defined, needed []string
}

func readSharedLibrary(path string) (*sharedLibrary, error) {
	file, err := elf.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	symbols, err := file.DynamicSymbols()
	if err != nil {
		return nil, err
	}

	library := &sharedLibrary{}
	for _, symbol := range symbols {
		if symbol.Section != elf.SHN_UNDEF {
			library.defined = append(library.defined, symbol.Name)
		}
	}
	// A library may have no soname, and may need no other.
	sonames, _ := file.DynString(elf.DT_SONAME)
	if len(sonames) > 0 {
		library.soname = sonames[0]
	}
	library.needed, _ = file.ImportedLibraries()
	return library, nil
}

func (l *sharedLibrary) defines(symbol string) bool { return slices.Contains(l.defined, symbol) }

func (l *sharedLibrary) has(mark Mark) bool {
	if mark.Symbol != "" {
		return l.defines(mark.Symbol)
	}
	return strings.HasPrefix(l.soname, mark.SonamePrefix)
}

func (l *sharedLibrary) family(abi Name) Family {
	isOfOpenMPI := func(library string) bool { return strings.Contains(library, "libopen") }
	isOfIntel := func(symbol string) bool { return strings.HasPrefix(symbol, "I_MPI_") }
	switch {
	case abi == OpenMPI:
		return FamilyOpenMPI
	case abi == Standard && slices.ContainsFunc(l.needed, isOfOpenMPI):
		return FamilyOpenMPI
	case craySoname.MatchString(l.soname):
		return FamilyCray
	case slices.ContainsFunc(l.defined, isOfIntel):
		return FamilyIntel
	}
	return FamilyMPICH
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
