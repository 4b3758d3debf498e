package locate

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"commbench/mpibind/abi"
)

// A LauncherKind says which options a launcher takes, and which libraries it can start.
type LauncherKind string

// The kinds of launcher.
const (
	Hydra   LauncherKind = "Hydra"
	OpenRTE LauncherKind = "Open MPI"
	Srun    LauncherKind = "Slurm"
	Other   LauncherKind = "unknown"
)

// KindOf tells a launcher's kind from its real name or, failing that, from its content.
func KindOf(launcher string) LauncherKind {
	path := resolve(launcher)
	name := filepath.Base(path)
	switch {
	case strings.Contains(name, "hydra"):
		return Hydra
	case name == "orterun" || name == "prterun" || name == "prte":
		return OpenRTE
	case name == "srun":
		return Srun
	}
	return kindByContent(path)
}

// kindByContent looks for the variables that a launcher reads, or for the launcher that a site's script calls.
func kindByContent(path string) LauncherKind {
	content, _ := os.ReadFile(path)
	has := func(text string) bool { return bytes.Contains(content, []byte(text)) }
	switch {
	case has("HYDRA_") || has("mpiexec.hydra"):
		return Hydra
	case has("OMPI_") || has("mpiexec.openmpi"):
		return OpenRTE
	}
	return Other
}

// Starts reports whether a launcher of this kind can start a library of that family.
// An unknown launcher is trusted to.
func (k LauncherKind) Starts(family abi.Family) bool {
	switch k {
	case Srun, Other:
		return true
	case OpenRTE:
		return family == abi.FamilyOpenMPI
	}
	return family != abi.FamilyOpenMPI
}

// LauncherNames are what launchers are called, in the order in which a library's own is looked for.
var LauncherNames = []string{
	"mpiexec.hydra", "mpiexec", "mpirun",
	"mpiexec.mpich", "mpiexec.openmpi", "mpirun.mpich", "mpirun.openmpi",
	"orterun", "prterun", "srun",
}

// IsLauncher tells a launcher by its name, with any suffix that a site gave it.
func IsLauncher(program string) bool {
	return slices.Contains(LauncherNames, strings.TrimSuffix(filepath.Base(program), filepath.Ext(program)))
}

var daemonName = regexp.MustCompile(`^(hydra_.*proxy|orted|orterun|prted|prterun|prte|slurmstepd)$`)

// IsDaemon reports whether a program is the part of a launcher that starts the ranks on a host.
func IsDaemon(program string) bool { return daemonName.MatchString(filepath.Base(program)) }

// deepestLibrary is how many folders below its prefix a library may lie, as in lib/x86_64-linux-gnu/openmpi.
const deepestLibrary = 3

// launcherFor looks for a library's own launcher in the bin folders above it, and then in those of a PATH.
func launcherFor(library string, family abi.Family, path string) string {
	var folders []string
	above := filepath.Dir(library)
	for range deepestLibrary {
		above = filepath.Dir(above)
		folders = append(folders, filepath.Join(above, "bin"))
	}
	for _, folder := range append(folders, filepath.SplitList(path)...) {
		for _, name := range LauncherNames {
			launcher := filepath.Join(folder, name)
			if isExecutable(launcher) && KindOf(launcher).comesWith(family) {
				return launcher
			}
		}
	}
	return ""
}

// comesWith reports whether libraries of that family bring a launcher of this kind.
func (k LauncherKind) comesWith(family abi.Family) bool {
	return (k == Hydra || k == OpenRTE) && k.Starts(family)
}

// isExecutable refuses a relative path, so that a "." on PATH does not make the choice depend on the current folder.
func isExecutable(path string) bool {
	if !filepath.IsAbs(path) {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}
