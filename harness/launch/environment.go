package launch

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"commbench/harness/notation"
	"commbench/harness/redact"
	"commbench/harness/wire"
	"commbench/mpibind/locate"
)

// Allocation returns the hosts of the Slurm allocation that this process is in, if any.
func Allocation() []string {
	hosts, _ := notation.Expand(os.Getenv("SLURM_JOB_NODELIST"))
	return hosts
}

// rankVariables are where each kind of launcher puts a process's rank, and the number of ranks.
var rankVariables = []struct {
	rank, ranks string
	kind        locate.LauncherKind
}{
	{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", locate.OpenRTE},
	{"PMI_RANK", "PMI_SIZE", locate.Hydra},
	{"PMIX_RANK", "SLURM_STEP_NUM_TASKS", locate.OpenRTE},
	{"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", locate.Srun},
}

// GivenRank returns the rank that a launcher gave this process, or 0.
func GivenRank() int {
	for _, from := range rankVariables {
		if rank, err := strconv.Atoi(os.Getenv(from.rank)); err == nil {
			return rank
		}
	}
	return 0
}

// givenRankInShell is a shell's word for GivenRank.
func givenRankInShell() string {
	word := "0"
	for _, from := range slices.Backward(rankVariables) {
		word = "${" + from.rank + ":-" + word + "}"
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

var daemons = regexp.MustCompile(`^(hydra_.*proxy|orted|orterun|prted|prterun|prte|slurmstepd)$`)

// Placed returns nil if this process was started alone. A batch script has SLURM_PROCID and is no rank,
// and a shell under srun inherits a rank's variables, so neither is taken for one.
func Placed() *Placement {
	for _, from := range rankVariables {
		rank, noRank := strconv.Atoi(os.Getenv(from.rank))
		ranks, noRanks := strconv.Atoi(os.Getenv(from.ranks))
		if noRank != nil || noRanks != nil {
			continue
		}
		process := fmt.Sprintf("/proc/%d/", os.Getppid())
		parent, _ := os.Readlink(process + "exe")
		name, _ := os.ReadFile(process + "comm")
		direct := daemons.MatchString(filepath.Base(parent)) || daemons.Match(bytes.TrimSpace(name))
		if direct || ranks > 1 && os.Getenv("SLURM_PTY_PORT") == "" {
			return &Placement{rank, ranks, from.kind, parent}
		}
		break
	}
	return nil
}

// Install returns the library that the user named, or else the one that fits the launcher.
func (p *Placement) Install(mpi string) (locate.Install, error) {
	if mpi == "" && daemons.MatchString(filepath.Base(p.Daemon)) {
		if install, found := locate.Beside(p.Daemon); found {
			return install, nil
		}
	}
	return locate.Find(mpi, p.Kind)
}

var (
	ofRanks = regexp.MustCompile(`^(PMI_|PMIX_(RANK|NAMESPACE|SERVER_)|OMPI_COMM_WORLD_)`)
	// forwarded matches what Open MPI's launcher would leave behind on the way to another host.
	forwarded = regexp.MustCompile(`^(LD_PRELOAD=|LD_LIBRARY_PATH=|UCX_|FI_|PSM\d?_|MPIR_CVAR_|MPICH_|MV2_|MVP_|HCOLL_|UCC_)`)
	recorded  = regexp.MustCompile(`^(LD_PRELOAD=|UCX_|FI_|PSM\d?_|MPIR_CVAR_|MPICH_|MV2_|MVP_|HCOLL_|UCC_|I_MPI_(FABRICS|OFI|SHM|ADJUST|PIN|TUNING)|` +
		`OMPI_MCA_(pml|btl|mtl|coll|osc|smsc|mpi_yield|mpi_leave))`)
)

// rankVariable matches what a shell under srun has inherited, and would confuse new ranks with.
func rankVariable(variable string) bool { return ofRanks.MatchString(variable) }

// inherited returns the variables that ranks on other hosts should have too.
func inherited() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool { return !forwarded.MatchString(variable) })
}

// Settings returns what a result file keeps of the environment: what steers MPI, and the names of what else was passed.
// Preloading the library is our own doing, and no setting.
func Settings(passed []string, library string) map[string]string {
	steering := slices.DeleteFunc(os.Environ(), func(variable string) bool { return !recorded.MatchString(variable) })
	settings := map[string]string{}
	for _, variable := range append(steering, passed...) {
		name, value, _ := strings.Cut(variable, "=")
		if name == "LD_PRELOAD" {
			value = strings.TrimSpace(strings.TrimSuffix(value, library))
		}
		settings[name] = redact.Value(name, value)
		if slices.Contains(wire.QuietSignals, variable) || name == "LD_PRELOAD" && value == "" {
			delete(settings, name)
		}
	}
	return settings
}
