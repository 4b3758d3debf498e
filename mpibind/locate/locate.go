// Package locate finds MPI libraries and the launchers that fit them. It loads none of them.
// Package abi says what each library is.
package locate

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"commbench/mpibind/abi"
)

// ErrNoMPI says that nothing was found.
var ErrNoMPI = errors.New(
	"no MPI library was found on PATH, in a loaded module, on LD_LIBRARY_PATH or in the system's folders. " +
		"Load your MPI module, give --mpi PREFIX, or install one (Debian: apt install mpich; RHEL: dnf install mpich)")

// ErrBadChoice matches an error in what the user named as a library or launcher.
var ErrBadChoice = errors.New("bad choice")

type choiceError struct{ error }

func (choiceError) Is(target error) bool { return target == ErrBadChoice }

// BadChoice marks an error as one that ErrBadChoice matches.
func BadChoice(err error) error { return choiceError{err} }

// Find returns the MPI that the user means: a family, a prefix, a library file, module:NAME, or nothing.
// Of several that would do, it takes the first that a launcher of that kind can start.
func Find(want string, kind LauncherKind) (Install, error) {
	env := environment(os.Environ())
	if module, found := strings.CutPrefix(want, "module:"); found {
		return fromModule(module, env)
	}
	if want == "" {
		return fromSearch(anyFamily, kind, env)
	}
	if family, found := familyNamed(want); found {
		return fromSearch(family, kind, env)
	}
	return fromPath(want, env)
}

// ForLauncher is Find where the launcher's program, or that of one of its daemons, may be known.
// If the user names no library, it prefers the one that was installed with that program.
func ForLauncher(want, program string, kind LauncherKind) (Install, error) {
	if want == "" && program != "" {
		if install, found := beside(program); found {
			return install, nil
		}
	}
	return Find(want, kind)
}

// All lists every library found, the default first.
func All() []Install { return slices.Collect(environment(os.Environ()).search()) }

// beside returns the library that was installed with a program. The system's prefix does not count, as it holds many.
func beside(program string) (Install, bool) {
	prefix := prefixOf(program)
	if isSystemPrefix(prefix) {
		return Install{}, false
	}
	return environment(os.Environ()).firstUnder(prefix, "beside the launcher")
}

// familySpellings turns the ways in which people write a family, in lower case, into its name.
var familySpellings = strings.NewReplacer("intelmpi", "intel", "impi", "intel", "craympich", "cray")

var withoutSeparators = strings.NewReplacer(" ", "", "-", "")

func familyNamed(name string) (abi.Family, bool) {
	family := abi.Family(familySpellings.Replace(withoutSeparators.Replace(strings.ToLower(name))))
	return family, slices.Contains(abi.Families, family)
}

const anyFamily abi.Family = ""

// fromSearch returns the first library of a family that a launcher of that kind can start.
// If it can start none, the first is returned all the same, so that the caller can say that the two do not fit.
func fromSearch(family abi.Family, kind LauncherKind, env environment) (Install, error) {
	var unfit []Install
	for install := range env.search() {
		if family != anyFamily && !install.Is(family) {
			continue
		}
		if kind.Starts(install) {
			return install, nil
		}
		unfit = append(unfit, install)
	}
	switch {
	case unfit != nil:
		return unfit[0], nil
	case family != anyFamily:
		return Install{}, fmt.Errorf("no %s library was found: load its module, or give its prefix with --mpi. "+
			"'commbench doctor' lists what there is", family)
	}
	return Install{}, ErrNoMPI
}

func fromPath(path string, env environment) (Install, error) {
	const origin = "--mpi"
	absolute, _ := filepath.Abs(path)
	info, err := os.Stat(absolute)
	if err != nil {
		return Install{}, BadChoice(fmt.Errorf("--mpi %s: there is no such prefix or library file. "+
			"Give one of those, a family (mpich, openmpi, intel, mvapich or cray), or module:NAME", path))
	}
	if !info.IsDir() {
		return env.install(absolute, origin)
	}
	if install, found := env.firstUnder(absolute, origin); found {
		return install, nil
	}
	return Install{}, fmt.Errorf("--mpi %s: there is no shared MPI library (libmpi.so) in it or in its lib folder: "+
		"give the prefix that MPI was installed to", path)
}
