package locate

import (
	"cmp"
	"debug/elf"
	"path/filepath"
	"strings"

	"commbench/mpibind/abi"
)

// An Install is an MPI library, with what it takes to run it.
type Install struct {
	Library string
	ABI     abi.Name
	// Family is FamilyMPICH for MVAPICH too; Is tells them apart.
	Family abi.Family
	// PMIs are the interfaces through which it can be started, the best first.
	PMIs []PMI
	// Launcher is empty if none was found.
	Launcher string
	// Env is what the library and its launcher need set.
	Env []string
	// Origin says how it was found.
	Origin string
}

// Is reports whether the library is of that family.
func (i Install) Is(family abi.Family) bool {
	if i.Family == abi.FamilyMPICH && abi.IsMVAPICH(i.Library) {
		return family == abi.FamilyMVAPICH
	}
	return family == i.Family
}

// install describes the library in a file, or says why the file is none.
func (e environment) install(path, origin string) (Install, error) {
	library := resolve(path)
	name, family, err := abi.Identify(library)
	if err != nil {
		return Install{}, err
	}
	install := Install{
		Library: library,
		ABI:     name,
		Family:  family,
		PMIs:    e.pmisOf(library, family),
		Env:     e.variablesFor(library, family),
		Origin:  origin,
	}
	install.Launcher = launcherFor(install, e.get("PATH"))
	return install, nil
}

// variablesFor returns the variables without which a library would not load or start.
func (e environment) variablesFor(library string, family abi.Family) []string {
	folder := filepath.Dir(library)
	switch {
	case family == abi.FamilyIntel:
		return e.intelVariables(folder)
	case needsOwnFolder(library):
		return []string{e.libraryPath(folder)}
	}
	return nil
}

// intelVariables returns what Intel's own vars.sh would set for the library in a folder.
func (e environment) intelVariables(folder string) []string {
	prefix := filepath.Dir(strings.TrimSuffix(folder, "/release"))
	// Releases differ in where they keep their libfabric.
	fabric := prefix + "/opt/mpi/libfabric/lib"
	olderFabric := prefix + "/libfabric/lib"
	providers := strings.Join([]string{folder, fabric + "/prov", olderFabric + "/prov"}, ":")
	return []string{
		"I_MPI_ROOT=" + prefix,
		"FI_PROVIDER_PATH=" + cmp.Or(e.get("FI_PROVIDER_PATH"), providers),
		e.libraryPath(folder, fabric, olderFabric),
	}
}

// libraryPath returns the variable LD_LIBRARY_PATH, with some folders put before those that it has.
func (e environment) libraryPath(folders ...string) string {
	path := strings.Join(append(folders, e.get("LD_LIBRARY_PATH")), ":")
	return "LD_LIBRARY_PATH=" + strings.TrimSuffix(path, ":")
}

// needsOwnFolder reports whether a library lies outside the system's folders,
// and has no search path with which to find the libraries beside it.
func needsOwnFolder(library string) bool {
	if strings.HasPrefix(library, "/usr/lib") {
		return false
	}
	file, err := elf.Open(library)
	if err != nil {
		return false
	}
	defer file.Close()
	rpath, _ := file.DynString(elf.DT_RPATH)
	runpath, _ := file.DynString(elf.DT_RUNPATH)
	return len(rpath) == 0 && len(runpath) == 0
}
