package locate

import (
	"bytes"
	"os"
	"path/filepath"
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

// KindOf tells a launcher's kind from its real name or, failing that, from the settings that it reads.
func KindOf(launcher string) LauncherKind {
	path := resolve(launcher)
	switch name := filepath.Base(path); {
	case strings.Contains(name, "hydra"):
		return Hydra
	case name == "orterun" || name == "prterun" || name == "prte":
		return OpenRTE
	case name == "srun":
		return Srun
	}
	switch content, _ := os.ReadFile(path); {
	case bytes.Contains(content, []byte("HYDRA_")), bytes.Contains(content, []byte("mpiexec.hydra")):
		return Hydra
	case bytes.Contains(content, []byte("OMPI_")), bytes.Contains(content, []byte("mpiexec.openmpi")):
		return OpenRTE
	}
	return Other
}

// Starts reports whether a launcher of this kind can start a library of that family.
func (k LauncherKind) Starts(family abi.Family) bool {
	return k == Srun || k == Other || (k == OpenRTE) == (family == abi.FamilyOpenMPI)
}

// LauncherNames are what launchers are called, in the order in which a library's own is looked for.
var LauncherNames = []string{"mpiexec.hydra", "mpiexec", "mpirun", "mpiexec.mpich", "mpiexec.openmpi", "mpirun.mpich", "mpirun.openmpi", "orterun", "prterun", "srun"}

// IsLauncher tells a launcher by its name, with any suffix that a site gave it.
func IsLauncher(program string) bool {
	return slices.Contains(LauncherNames, strings.TrimSuffix(filepath.Base(program), filepath.Ext(program)))
}

// launcherFor looks for a library's own launcher in the bin folders above it, and then on PATH.
func launcherFor(library string, family abi.Family, path string) string {
	var folders []string
	for above, i := filepath.Dir(library), 0; i < 3; i++ {
		above = filepath.Dir(above)
		folders = append(folders, filepath.Join(above, "bin"))
	}
	for _, folder := range append(folders, filepath.SplitList(path)...) {
		for _, name := range LauncherNames {
			launcher := filepath.Join(folder, name)
			if !executable(launcher) {
				continue
			}
			if kind := KindOf(launcher); kind != Other && kind != Srun && kind.Starts(family) {
				return launcher
			}
		}
	}
	return ""
}

func executable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 && filepath.IsAbs(path)
}

// resolve follows links, and leaves a path that leads nowhere as it is.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
