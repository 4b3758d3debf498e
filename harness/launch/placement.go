package launch

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"commbench/mpibind/locate"
)

// A rankSource has the variables in which a kind of launcher puts a process's rank, and the number of ranks.
type rankSource struct {
	rank, ranks string
	kind        locate.LauncherKind
	// mark, unless empty, is a variable that tells this launcher from others that set the same rank variable.
	mark string
	// mayLackSize says that the launcher need not give the number of ranks.
	mayLackSize bool
}

// rankSources are in order, and the first that is set counts. A launcher passes on the variables of the one that
// started its daemons, and Flux and PALS set those of PMI beside their own.
var rankSources = []rankSource{
	{rank: "OMPI_COMM_WORLD_RANK", ranks: "OMPI_COMM_WORLD_SIZE", kind: locate.OpenRTE},
	{rank: "PMI_RANK", ranks: "PMI_SIZE", kind: locate.Hydra, mark: "MPI_LOCALNRANKS"},
	{rank: "FLUX_TASK_RANK", ranks: "FLUX_JOB_SIZE", kind: locate.Flux},
	{rank: "PALS_RANKID", ranks: "PMI_SIZE", kind: locate.PALS, mayLackSize: true},
	{rank: "PMI_RANK", ranks: "PMI_SIZE", kind: locate.Hydra},
	{rank: "PMIX_RANK", ranks: "SLURM_STEP_NUM_TASKS", kind: locate.AnyPMIx, mark: "SLURM_PMIX_MAPPING_SERV"},
	{rank: "PMIX_RANK", kind: locate.AnyPMIx, mayLackSize: true},
	{rank: "SLURM_PROCID", ranks: "SLURM_STEP_NUM_TASKS", kind: locate.Srun},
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
	Rank int
	// Ranks is 0 if only the library will know their number.
	Ranks int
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
	startedByWrapper := placement.Ranks != 1 && !inInteractiveShell
	if !startedByDaemon && !startedByWrapper {
		return nil
	}
	return placement
}

func placementInVariables() *Placement {
	for _, source := range rankSources {
		rank, hasRank := numberIn(source.rank)
		ranks, hasRanks := numberIn(source.ranks)
		hasMark := source.mark == "" || os.Getenv(source.mark) != ""
		if hasRank && hasMark && (hasRanks || source.mayLackSize) {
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
