package doctor

import (
	"fmt"

	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

const allIsWell = "Nothing was found that would spoil a run."

func trialWorks(latencyUs float64, where string) string {
	return fmt.Sprintf("A trial works, with a latency of %s. %s", words.Duration(latencyUs), where)
}

// warning says what a problem of this host does to a run, and what to do about it.
func warning(p problem, s hostState) report.Finding {
	f := report.Finding{Kind: report.Disturbance, Severity: report.SeverityWarn}
	switch p {
	case oneCore:
		f.Message = "this process may use one core, so two ranks here would take turns on it."
		f.Next = "Ask for more cores, or lift taskset's limit."
	case busyHost:
		f.Message = fmt.Sprintf("other work keeps %d of this host's %d cores busy.", min(s.busyCores, s.Cores), s.Cores)
		f.Next = "Measure when the host is idle."
	case varyingFrequency:
		f.Message = "the processors' frequency governor is " + s.governor + ", so their speed varies."
		f.Next = "Set it with: cpupower frequency-set -g performance"
	case poorClock:
		f.Message = "the clock source is " + s.Clock + ", which is slow to read or coarse."
		f.Next = "See why the kernel gave up on tsc: dmesg | grep clocksource"
	case littleLockedMemory:
		f.Message = fmt.Sprintf("locked memory is limited to %d KiB, so MPI may fall back from RDMA to TCP.",
			*s.lockedBytes>>10)
		f.Next = "Set memlock to unlimited, for ssh and for slurmd."
	case littleSharedMemory:
		f.Message = fmt.Sprintf("/dev/shm has under %s free, and shared-memory transports need room there.",
			words.Bytes(results.SmallShm))
		f.Next = "Enlarge it; a container takes --shm-size."
	case preloadedLibrary:
		f.Message = "LD_PRELOAD is set, and the ranks inherit it: " + s.preload
		f.Next = "Unset it, unless you mean to measure with that tool."
	}
	return f
}
