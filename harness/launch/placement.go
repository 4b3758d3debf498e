package launch

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"commbench/harness/notation"
	"commbench/mpibind/locate"
)

// Allocation returns the hosts of the Slurm allocation that this process is in, if any.
func Allocation() []string {
	hosts, _ := notation.Expand(os.Getenv("SLURM_JOB_NODELIST"))
	return hosts
}

// rankSources has the variables in which each kind of launcher puts a process's rank, and the number of ranks.
// The first that is set counts, since a launcher within a Slurm job passes Slurm's variables on too.
var rankSources = []struct {
	rank, ranks string
	kind        locate.LauncherKind
}{
	{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", locate.OpenRTE},
	{"PMI_RANK", "PMI_SIZE", locate.Hydra},
	{"PMIX_RANK", "SLURM_STEP_NUM_TASKS", locate.OpenRTE},
	{"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", locate.Srun},
}

func numberIn(variable string) (number int, found bool) {
	number, err := strconv.Atoi(os.Getenv(variable))
	return number, err == nil
}

// GivenRank returns the rank that a launcher gave this process, or 0.
func GivenRank() int {
	for _, source := range rankSources {
		if rank, found := numberIn(source.rank); found {
			return rank
		}
	}
	return 0
}

// givenRankInShell returns a word that a shell expands to what GivenRank would return.
func givenRankInShell() string {
	word := "0"
	for _, source := range slices.Backward(rankSources) {
		word = "${" + source.rank + ":-" + word + "}"
	}
	return word
}

// A Placement says that a launcher started this process as one of its ranks.
type Placement struct {
	Rank, Ranks int
	// Kind is the kind of launcher whose libraries fit.
	Kind locate.LauncherKind
	// Daemon is the program that started this process.
	Daemon string
}

// Placed returns nil if this process was started alone. A batch script has SLURM_PROCID and is no rank,
// and a shell under srun inherits a rank's variables, so neither is taken for one.
func Placed() *Placement {
	placement := placementInVariables()
	if placement == nil {
		return nil
	}
	program, name := parentProcess()
	placement.Daemon = program
	startedByDaemon := locate.IsDaemon(program) || locate.IsDaemon(name)
	inInteractiveShell := os.Getenv("SLURM_PTY_PORT") != ""
	startedByWrapper := placement.Ranks > 1 && !inInteractiveShell
	if !startedByDaemon && !startedByWrapper {
		return nil
	}
	return placement
}

func placementInVariables() *Placement {
	for _, source := range rankSources {
		rank, hasRank := numberIn(source.rank)
		ranks, hasRanks := numberIn(source.ranks)
		if hasRank && hasRanks {
			return &Placement{Rank: rank, Ranks: ranks, Kind: source.kind}
		}
	}
	return nil
}

// parentProcess returns the parent's program and its name. If root runs the parent, only the name can be read.
func parentProcess() (program, name string) {
	folder := fmt.Sprint("/proc/", os.Getppid())
	program, _ = os.Readlink(filepath.Join(folder, "exe"))
	comm, _ := os.ReadFile(filepath.Join(folder, "comm"))
	return program, strings.TrimSpace(string(comm))
}

// Install returns the library that the user named, or else the one that fits the launcher.
func (p *Placement) Install(mpi string) (locate.Install, error) {
	if !locate.IsDaemon(p.Daemon) {
		return locate.Find(mpi, p.Kind)
	}
	return locate.ForLauncher(mpi, p.Daemon, p.Kind)
}
