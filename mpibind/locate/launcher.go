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
	// PALS is the mpiexec of Cray's Parallel Application Launch Service, and Aprun is its other command.
	PALS  LauncherKind = "PALS"
	Aprun LauncherKind = "aprun"
	// Flux is recognised only from within a rank.
	Flux LauncherKind = "Flux"
	// Of these launchers, only the interface is known.
	AnyPMI2 LauncherKind = "PMI-2"
	AnyPMIx LauncherKind = "PMIx"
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
	case name == "aprun" || filepath.Base(launcher) == "aprun":
		return Aprun
	case strings.Contains(path, "/pals/"):
		return PALS
	}
	return kindByContent(path)
}

// kindByContent looks for the variables that a launcher reads, or for the launcher that a site's script calls.
func kindByContent(path string) LauncherKind {
	content, _ := os.ReadFile(path)
	has := func(text string) bool { return bytes.Contains(content, []byte(text)) }
	switch {
	case has("PALS_NRANKS"):
		return PALS
	case has("HYDRA_") || has("mpiexec.hydra"):
		return Hydra
	case has("OMPI_") || has("mpiexec.openmpi"):
		return OpenRTE
	}
	return Other
}

// Starts reports whether a launcher of this kind can start a library.
// One that offers several interfaces is trusted to, and so is an unknown one.
func (k LauncherKind) Starts(install Install) bool {
	switch k {
	case OpenRTE, AnyPMIx:
		return install.Speaks(PMIx)
	case AnyPMI2:
		return install.Speaks(PMI2)
	case Hydra:
		return install.Family != abi.FamilyOpenMPI
	}
	return true
}

// LauncherNames are what launchers are called, in the order in which a library's own is looked for.
var LauncherNames = []string{
	"mpiexec.hydra", "mpiexec", "mpirun",
	"mpiexec.mpich", "mpiexec.openmpi", "mpirun.mpich", "mpirun.openmpi",
	"orterun", "prterun", "srun", "aprun",
}

// IsLauncher tells a launcher by its name, with any suffix that a site gave it.
func IsLauncher(program string) bool {
	return slices.Contains(LauncherNames, strings.TrimSuffix(filepath.Base(program), filepath.Ext(program)))
}

var daemonName = regexp.MustCompile(`^(hydra_.*proxy|orted|orterun|prted|prterun|prte|slurmstepd|palsd|flux-shell)$`)

// IsDaemon reports whether a program is the part of a launcher that starts the ranks on a host.
func IsDaemon(program string) bool { return daemonName.MatchString(filepath.Base(program)) }

// deepestLibrary is how many folders below its prefix a library may lie, as in lib/x86_64-linux-gnu/openmpi.
const deepestLibrary = 3

// launcherFor looks for a library's own launcher in the bin folders above it, and then in those of a PATH.
// A library that has none, as Cray's never has, gets the mpiexec of PALS if that is on the PATH.
func launcherFor(install Install, path string) string {
	var ownFolders []string
	above := filepath.Dir(install.Library)
	for range deepestLibrary {
		above = filepath.Dir(above)
		ownFolders = append(ownFolders, filepath.Join(above, "bin"))
	}
	kind := launcherKindOf(install.Family)
	if launcher := firstLauncher(ownFolders, kind); launcher != "" {
		return launcher
	}
	// An MPICH that was built for PMIx alone gets no Hydra of another library's.
	if kind != Hydra || install.Speaks(PMI2) {
		if launcher := firstLauncher(filepath.SplitList(path), kind); launcher != "" {
			return launcher
		}
	}
	return firstLauncher(filepath.SplitList(path), PALS)
}

func firstLauncher(folders []string, kind LauncherKind) string {
	for _, folder := range folders {
		for _, name := range LauncherNames {
			launcher := filepath.Join(folder, name)
			if isExecutable(launcher) && KindOf(launcher) == kind {
				return launcher
			}
		}
	}
	return ""
}

// launcherKindOf returns the kind of launcher that comes with libraries of a family.
func launcherKindOf(family abi.Family) LauncherKind {
	switch family {
	case abi.FamilyOpenMPI:
		return OpenRTE
	case abi.FamilyCray:
		return PALS
	}
	return Hydra
}

// isExecutable refuses a relative path, so that a "." on PATH does not make the choice depend on the current folder.
func isExecutable(path string) bool {
	if !filepath.IsAbs(path) {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}
