// Package locate finds MPI libraries and the launchers that fit them. It loads none of them.
package locate

import (
	"bytes"
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"commbench/mpibind/abi"
)

// An Install is an MPI library, with what it takes to run it.
type Install struct {
	Library string
	ABI     abi.Name
	// Family is FamilyMPICH for MVAPICH too; Is tells them apart.
	Family abi.Family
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

// ErrNoMPI says that nothing was found.
var ErrNoMPI = errors.New("no MPI library was found on PATH, in a loaded module, on LD_LIBRARY_PATH or in the system's folders. " +
	"Load your MPI module, give --mpi PREFIX, or install one (Debian: apt install mpich; RHEL: dnf install mpich)")

// ErrBadChoice matches an error in what the user named as a library or launcher.
var ErrBadChoice = errors.New("bad choice")

type choiceError struct{ error }

func (choiceError) Is(target error) bool { return target == ErrBadChoice }

// BadChoice marks an error as one that ErrBadChoice matches.
func BadChoice(err error) error { return choiceError{err} }

// An environment is a list of NAME=VALUE.
type environment []string

func (e environment) get(name string) string {
	for _, variable := range e {
		if value, found := strings.CutPrefix(variable, name+"="); found {
			return value
		}
	}
	return ""
}

// Find returns the MPI that the user means: a family, a prefix, a library file, module:NAME, or nothing.
// Of several that would do, it takes the first that a launcher of that kind can start.
func Find(want string, kind LauncherKind) (Install, error) {
	env := environment(os.Environ())
	if module, found := strings.CutPrefix(want, "module:"); found {
		return fromModule(module, env)
	}
	family := abi.Family(strings.NewReplacer(" ", "", "-", "", "intelmpi", "intel", "impi", "intel").Replace(strings.ToLower(want)))
	if want != "" && !slices.Contains(abi.Families, family) {
		return fromPath(want, env)
	}
	var unfit []Install
	for install := range env.search() {
		switch {
		case want != "" && !install.Is(family):
		case kind.Starts(install.Family):
			return install, nil
		default:
			unfit = append(unfit, install)
		}
	}
	switch {
	case unfit != nil:
		return unfit[0], nil
	case want != "":
		return Install{}, fmt.Errorf("no %s library was found: load its module, or give its prefix with --mpi. 'commbench doctor' lists what there is", family)
	}
	return Install{}, ErrNoMPI
}

// All lists every library found, the default first.
func All() []Install { return slices.Collect(environment(os.Environ()).search()) }

// Beside returns the library that belongs to a launcher or to one of its daemons, unless that is the system's.
func Beside(program string) (Install, bool) {
	if prefix := filepath.Dir(filepath.Dir(resolve(program))); !system(prefix) {
		for install := range environment(os.Environ()).under(prefix, "beside the launcher") {
			return install, true
		}
	}
	return Install{}, false
}

func fromPath(path string, env environment) (Install, error) {
	absolute, _ := filepath.Abs(path)
	info, err := os.Stat(absolute)
	if err != nil {
		return Install{}, BadChoice(fmt.Errorf("--mpi %s: no such prefix or library file, and no family (mpich, openmpi, intel, mvapich) or module:NAME", path))
	}
	if !info.IsDir() {
		return env.identify(absolute, "--mpi")
	}
	for install := range env.under(absolute, "--mpi") {
		return install, nil
	}
	return Install{}, fmt.Errorf("--mpi %s: there is no shared MPI library (libmpi.so) in it or in its lib folder: give the prefix that MPI was installed to", path)
}

func fromModule(module string, env environment) (Install, error) {
	const script = `type module >/dev/null 2>&1 || for f in "$MODULESHOME/init/bash" /etc/profile.d/{lmod,modules}.sh; do [ -r "$f" ] && . "$f" && break; done
module load "$1" >&2 && env -0`
	var complaint bytes.Buffer
	load := exec.Command("bash", "-c", script, "bash", module)
	load.Stderr = &complaint
	output, err := load.Output()
	if err != nil {
		return Install{}, fmt.Errorf("cannot load the module %s: %s", module, strings.TrimSpace(complaint.String()))
	}
	loaded := environment(strings.Split(strings.TrimSuffix(string(output), "\x00"), "\x00"))
	var changed environment
	for _, variable := range loaded {
		if !slices.Contains(env, variable) && !strings.HasPrefix(variable, "BASH_FUNC_") && !strings.HasPrefix(variable, "_") {
			changed = append(changed, variable)
		}
	}
	for install := range changed.search() {
		if install.Origin != inSystem {
			install.Env, install.Origin = append(changed, install.Env...), "module "+module
			return install, nil
		}
	}
	return Install{}, fmt.Errorf("the module %s brings no MPI library", module)
}

const inSystem = "the system"

func system(prefix string) bool { return prefix == "/usr" || prefix == "/" }

// search yields each library once: those that the user's environment points to, and then the system's.
func (e environment) search() iter.Seq[Install] {
	type place struct {
		prefix, origin string
		kind           LauncherKind
	}
	var own, systems []place
	for _, folder := range filepath.SplitList(e.get("PATH")) {
		if launcher := filepath.Join(folder, "mpiexec"); executable(launcher) {
			if prefix := filepath.Dir(filepath.Dir(resolve(launcher))); system(prefix) {
				systems = append(systems, place{"/usr", inSystem, KindOf(launcher)})
			} else {
				own = append(own, place{prefix, "PATH", Other})
			}
		}
	}
	for _, name := range []string{"MPI_HOME", "MPI_ROOT", "MPI_DIR", "I_MPI_ROOT", "MPICH_DIR", "EBROOTOPENMPI", "EBROOTMPICH"} {
		own = append(own, place{e.get(name), name, Other})
	}
	for _, folder := range filepath.SplitList(e.get("LD_LIBRARY_PATH")) {
		own = append(own, place{folder, "LD_LIBRARY_PATH", Other})
	}
	for _, pattern := range []string{"/usr", "/usr/local", "/usr/lib64/*mpi*", "/usr/lib64/mvapich*", "/opt/intel/oneapi/mpi/latest"} {
		prefixes, _ := filepath.Glob(pattern)
		for _, prefix := range prefixes {
			systems = append(systems, place{prefix, inSystem, Other})
		}
	}
	return func(yield func(Install) bool) {
		seen := map[string]bool{}
		for _, place := range append(own, systems...) {
			for install := range e.under(place.prefix, place.origin) {
				if seen[install.Library] || !place.kind.Starts(install.Family) {
					continue
				}
				if seen[install.Library] = true; !yield(install) {
					return
				}
			}
		}
	}
}

func (e environment) under(prefix, origin string) iter.Seq[Install] {
	return func(yield func(Install) bool) {
		if !filepath.IsAbs(prefix) {
			return
		}
		root := os.DirFS(prefix)
		for _, name := range []string{"libmpi.so*", "libmpich.so*", "libmpi_cray.so*", "libmpi_abi.so*"} {
			for _, folder := range []string{"lib/*-linux-gnu/", "lib/", "lib64/", "lib/release/", ""} {
				files, _ := fs.Glob(root, folder+name)
				for _, file := range files {
					if install, err := e.identify(filepath.Join(prefix, file), origin); err == nil && !yield(install) {
						return
					}
				}
			}
		}
	}
}

func (e environment) identify(path, origin string) (Install, error) {
	install := Install{Library: resolve(path), Origin: origin}
	var err error
	if install.ABI, install.Family, err = abi.Identify(install.Library); err != nil {
		return Install{}, err
	}
	install.Launcher = launcherFor(install.Library, install.Family, e.get("PATH"))
	folder := filepath.Dir(install.Library)
	if install.Family == abi.FamilyIntel {
		// What Intel's own vars.sh would set.
		prefix := filepath.Dir(strings.TrimSuffix(folder, "/release"))
		providers := []string{folder, prefix + "/opt/mpi/libfabric/lib/prov", prefix + "/libfabric/lib/prov"}
		install.Env = append(install.Env, "I_MPI_ROOT="+prefix, "FI_PROVIDER_PATH="+cmp.Or(e.get("FI_PROVIDER_PATH"), strings.Join(providers, ":")))
		folder += ":" + prefix + "/opt/mpi/libfabric/lib:" + prefix + "/libfabric/lib"
	}
	if install.Family == abi.FamilyIntel || needsOwnFolder(install.Library) {
		install.Env = append(install.Env, strings.TrimSuffix("LD_LIBRARY_PATH="+folder+":"+e.get("LD_LIBRARY_PATH"), ":"))
	}
	return install, nil
}

// needsOwnFolder reports whether a library outside the system's folders has no search path for the libraries beside it.
func needsOwnFolder(library string) bool {
	file, err := elf.Open(library)
	if err != nil {
		return false
	}
	defer file.Close()
	rpath, _ := file.DynString(elf.DT_RPATH)
	runpath, _ := file.DynString(elf.DT_RUNPATH)
	return len(rpath)+len(runpath) == 0 && !strings.HasPrefix(library, "/usr/lib")
}
