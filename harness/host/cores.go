package host

import (
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/docker/go-units"
	"golang.org/x/sys/unix"
)

// Allowed returns the processors that this thread may run on.
func Allowed() (set unix.CPUSet) {
	_ = unix.SchedGetaffinity(0, &set) // cannot fail for the calling thread
	return set
}

// coreOf names a processor's physical core by its first hardware thread.
func coreOf(cpu int) int {
	siblings := readText(fmt.Sprintf("/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", cpu))
	first, _, _ := strings.Cut(strings.ReplaceAll(siblings, "-", ","), ",")
	if core, err := strconv.Atoi(first); err == nil {
		return core
	}
	return cpu
}

// Cores returns one processor of each physical core in a set.
func Cores(set unix.CPUSet) (cpus []int) {
	taken := map[int]bool{}
	left := set.Count()
	for cpu := 0; left > 0; cpu++ {
		if !set.IsSet(cpu) {
			continue
		}
		left--
		if core := coreOf(cpu); !taken[core] {
			taken[core] = true
			cpus = append(cpus, cpu)
		}
	}
	return cpus
}

// CurrentCore returns the physical core that this thread is on.
func CurrentCore() int {
	var cpu uint32
	_, _, _ = unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&cpu)), 0, 0)
	return coreOf(int(cpu))
}

// Starved returns how long this thread has waited for a processor in all.
func Starved() time.Duration {
	var running, waiting time.Duration
	_, _ = fmt.Sscan(readText("/proc/thread-self/schedstat"), &running, &waiting)
	return waiting
}

// leastCacheBytes is assumed where the kernel shows a smaller cache or none, as in some virtual machines.
const leastCacheBytes = 8 << 20

// CacheBytes returns the size of the largest processor cache, and at least 8 MiB.
var CacheBytes = sync.OnceValue(func() int {
	largest := int64(leastCacheBytes)
	for _, path := range This.glob("sys/devices/system/cpu/cpu0/cache/index*/size") {
		size, _ := units.RAMInBytes(readText(path))
		largest = max(largest, size)
	}
	return int(largest)
})
