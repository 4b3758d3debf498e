package doctor

import (
	"math"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"commbench/harness/host"
	"commbench/results"
)

// A hostState is what the doctor reads of this host.
type hostState struct {
	results.Host
	governor string
	// busyCores is how many cores other work keeps busy.
	busyCores int
	// lockedBytes is the limit on locked memory, or nil if there is none.
	lockedBytes *uint64
	// preload is the value of LD_PRELOAD.
	preload string
}

func readHost(root host.Root) hostState {
	state := hostState{
		Host:      root.Facts(),
		governor:  root.Governor(),
		busyCores: int(math.Round(root.Busy(busySpan))),
		preload:   os.Getenv("LD_PRELOAD"),
	}
	state.FreeShm = host.FreeShm()
	if limit, isLimited := host.Limit(unix.RLIMIT_MEMLOCK); isLimited {
		state.lockedBytes = &limit
	}
	return state
}

// A problem is something about this host that would distort the figures.
type problem int

const (
	oneCore problem = iota
	busyHost
	varyingFrequency
	poorClock
	littleLockedMemory
	littleSharedMemory
	preloadedLibrary
)

func (s hostState) problems() []problem {
	var found []problem
	if s.Cores < neededCores {
		found = append(found, oneCore)
	}
	if s.busyCores > 0 && s.Cores-s.busyCores < neededCores {
		found = append(found, busyHost)
	}
	if s.governor != "" && s.governor != "performance" {
		found = append(found, varyingFrequency)
	}
	if slices.Contains(poorClocks, s.Clock) {
		found = append(found, poorClock)
	}
	hasRDMA := slices.ContainsFunc(s.Ports, func(port results.Port) bool { return port.RDMA && !port.Down })
	if hasRDMA && s.lockedBytes != nil && *s.lockedBytes < leastLockedBytes {
		found = append(found, littleLockedMemory)
	}
	if s.FreeShm != nil && *s.FreeShm < results.SmallShm {
		found = append(found, littleSharedMemory)
	}
	if s.preload != "" {
		found = append(found, preloadedLibrary)
	}
	return found
}
