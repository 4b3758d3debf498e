package launch

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"commbench/harness/redact"
	"commbench/harness/wire"
)

// transportSettings starts the names of the variables that steer libraries and their transports.
const transportSettings = `UCX_|FI_|PSM\d?_|MPIR_CVAR_|MPICH_|MV2_|MVP_|HCOLL_|UCC_`

// These match variables in the form NAME=VALUE.
var (
	// ofAnotherJob matches what a shell under srun has inherited, and would confuse new ranks with.
	ofAnotherJob = regexp.MustCompile(`^(PMI_|PMIX_(RANK|NAMESPACE|SERVER_)|OMPI_COMM_WORLD_|FLUX_TASK_` +
		`|PALS_(RANKID|LOCAL_|NODEID|APID|APINFO|SPOOL_DIR))`)
	// forwarded matches what Open MPI's launcher would leave behind on the way to another host.
	forwarded = regexp.MustCompile(`^(LD_PRELOAD=|LD_LIBRARY_PATH=|` + transportSettings + `)`)
	// recorded matches what a result file keeps, since it can change the figures.
	recorded = regexp.MustCompile(`^(LD_PRELOAD=|CUDA_VISIBLE_DEVICES=|` + transportSettings +
		`|I_MPI_(FABRICS|OFI|SHM|ADJUST|PIN|TUNING|DEVICE|TCP_|HYDRA_IFACE|OFFLOAD)|HYDRA_IFACE=` +
		`|OMPI_MCA_(pml|btl|bml|mtl|coll|osc|smsc|opal_common_|opal_cuda|accelerator|mpi_yield|mpi_leave` +
		`|mca_base_param_files))`)
)

func variablesMatching(pattern *regexp.Regexp) []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool { return !pattern.MatchString(variable) })
}

// inherited returns the variables that ranks on other hosts should have too.
func inherited() []string { return variablesMatching(forwarded) }

// Settings returns what a result file keeps of the environment: the variables that steer MPI, and the names of the
// others that the user passed. It leaves out what commbench sets itself, such as the preloading of the library.
func Settings(passed []string, library string) map[string]string {
	settings := map[string]string{}
	for _, variable := range append(variablesMatching(recorded), passed...) {
		name, value, _ := strings.Cut(variable, "=")
		isOurs := slices.Contains(wire.QuietSignals, variable)
		if name == "LD_PRELOAD" {
			value = strings.TrimSpace(strings.TrimSuffix(value, library))
			isOurs = value == ""
		}
		if isOurs {
			delete(settings, name)
		} else {
			settings[name] = redact.Value(name, value)
		}
	}
	return settings
}
