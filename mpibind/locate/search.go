package locate

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"commbench/mpibind/abi"
)

// Libraries are looked for under these patterns, and in these places. Each list is in order of preference.
var (
	libraryNames = slices.Concat([]string{"libmpi", "libmpich"}, crayNames(), []string{"libmpi_abi"})
	// libraryFolders are patterns under a prefix. The empty one is the prefix itself.
	libraryFolders = []string{"lib/*-linux-gnu/", "lib/", "lib64/", "lib/release/", ""}
	// prefixVariables are those that sites' modules set to a library's prefix.
	prefixVariables = []string{
		"MPI_HOME", "MPI_ROOT", "MPI_DIR", "I_MPI_ROOT", "CRAY_MPICH_DIR", "MPICH_DIR", "EBROOTOPENMPI", "EBROOTMPICH",
	}
	// systemPrefixes are patterns for where packages install a library.
	systemPrefixes = []string{
		"/usr", "/usr/local", "/usr/lib64/*mpi*", "/usr/lib64/mvapich*", "/opt/intel/oneapi/mpi/latest",
	}
)

// crayNames returns patterns for the names of Cray's library, which may end in the compiler's version.
func crayNames() []string {
	var names []string
	for _, compiler := range abi.CrayCompilers {
		names = append(names, "libmpi_"+compiler+"*")
	}
	return names
}

// inSystem is the Origin of a library that nothing in the user's environment points to.
const inSystem = "the system"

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

// A place is a prefix to search.
type place struct {
	prefix, origin string
	// kind admits only the libraries that a launcher of this kind can start. Other admits all.
	kind LauncherKind
}

// prefixOf returns the prefix in whose bin folder a program really lies.
func prefixOf(program string) string { return filepath.Dir(filepath.Dir(resolve(program))) }

func isSystemPrefix(prefix string) bool { return prefix == "/usr" || prefix == "/" }

// places lists first the prefixes that the user's environment points to, and then the system's.
func (e environment) places() []place {
	users, systems := e.placesOnPath()
	for _, name := range prefixVariables {
		users = append(users, place{prefix: e.get(name), origin: name, kind: Other})
	}
	for _, folder := range filepath.SplitList(e.get("LD_LIBRARY_PATH")) {
		users = append(users, place{prefix: folder, origin: "LD_LIBRARY_PATH", kind: Other})
	}
	for _, pattern := range systemPrefixes {
		prefixes, _ := filepath.Glob(pattern)
		for _, prefix := range prefixes {
			systems = append(systems, place{prefix: prefix, origin: inSystem, kind: Other})
		}
	}
	return slices.Concat(users, systems)
}

// placesOnPath returns the prefix of each mpiexec on PATH.
// The system's prefix may hold several libraries, and its mpiexec shows which of them is the default.
func (e environment) placesOnPath() (users, systems []place) {
	for _, folder := range filepath.SplitList(e.get("PATH")) {
		launcher := filepath.Join(folder, "mpiexec")
		if !isExecutable(launcher) {
			continue
		}
		prefix := prefixOf(launcher)
		if isSystemPrefix(prefix) {
			systems = append(systems, place{prefix: "/usr", origin: inSystem, kind: KindOf(launcher)})
		} else {
			users = append(users, place{prefix: prefix, origin: "PATH", kind: Other})
		}
	}
	return users, systems
}

// search yields each library once, in the order of the places.
func (e environment) search() iter.Seq[Install] {
	return func(yield func(Install) bool) {
		seen := map[string]bool{}
		for place, file := range libraryFilesIn(e.places()) {
			install, err := e.install(file, place.origin)
			if err != nil || seen[install.Library] || !place.kind.Starts(install) {
				continue
			}
			seen[install.Library] = true
			if !yield(install) {
				return
			}
		}
	}
}

// firstUnder returns the preferred library under a prefix.
func (e environment) firstUnder(prefix, origin string) (Install, bool) {
	for file := range libraryFiles(prefix) {
		if install, err := e.install(file, origin); err == nil {
			return install, true
		}
	}
	return Install{}, false
}

// libraryFilesIn yields the library files of each place in turn.
func libraryFilesIn(places []place) iter.Seq2[place, string] {
	return func(yield func(place, string) bool) {
		for _, place := range places {
			for file := range libraryFiles(place.prefix) {
				if !yield(place, file) {
					return
				}
			}
		}
	}
}

// libraryFiles yields the files under a prefix that are named as an MPI library is.
// It reads a folder only when its turn comes, since a prefix may lie on a slow file system.
func libraryFiles(prefix string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if !filepath.IsAbs(prefix) {
			return
		}
		// The prefix stays out of the pattern, since it may have characters that a pattern would take as its own.
		root := os.DirFS(prefix)
		for _, pattern := range libraryPatterns() {
			matches, _ := fs.Glob(root, pattern)
			for _, match := range matches {
				if !yield(filepath.Join(prefix, match)) {
					return
				}
			}
		}
	}
}

func libraryPatterns() []string {
	var patterns []string
	for _, name := range libraryNames {
		for _, folder := range libraryFolders {
			patterns = append(patterns, folder+name+".so*")
		}
	}
	return patterns
}

// resolve follows links, and leaves a path that leads nowhere as it is.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
