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
	// PATH often leads to one prefix twice in a row, as by /usr/bin and /bin.
	return slices.Compact(slices.Concat(users, systems))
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
			if seen[resolve(file)] {
				continue
			}
			install, err := e.install(file, place.origin)
			if err != nil || !place.kind.Starts(install) {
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
	if !filepath.IsAbs(prefix) {
		return slices.Values([]string{})
	}
	return func(yield func(string) bool) {
		folders := listings{prefix: prefix, files: map[string][]string{}}
		for _, name := range libraryNames {
			for _, folder := range libraryFolders {
				for _, file := range folders.named(folder, name) {
					if !yield(file) {
						return
					}
				}
			}
		}
	}
}

// listings reads each folder under a prefix once, since one of the system's has thousands of files.
type listings struct {
	prefix string
	// files has, for a pattern of libraryFolders, the files whose names begin as all of libraryNames do.
	files map[string][]string
}

// named returns the files that a pattern of libraryFolders and one of libraryNames match.
func (l listings) named(folder, name string) (paths []string) {
	files, known := l.files[folder]
	if !known {
		// The prefix stays out of the pattern, since it may have characters that a pattern would take as its own.
		files, _ = fs.Glob(os.DirFS(l.prefix), folder+"libmpi*")
		l.files[folder] = files
	}
	for _, file := range files {
		if matches, _ := filepath.Match(name+".so*", filepath.Base(file)); matches {
			paths = append(paths, filepath.Join(l.prefix, file))
		}
	}
	return paths
}

// resolve follows links, and leaves a path that leads nowhere as it is.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
