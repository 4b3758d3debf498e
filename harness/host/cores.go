package host

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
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

// A Core is a physical core, with the parts of the machine that it is in.
type Core struct {
	// Number is its first hardware thread, and CPUs are those of its threads that may be used.
	Number int
	CPUs   []int
	// Cache names its last-level cache, by the first hardware thread that shares it.
	Cache, NUMA, Socket int
}

func (r Root) cpuFolder(cpu int) string {
	return r.path("sys/devices/system/cpu", fmt.Sprint("cpu", cpu))
}

// firstInList returns the first number of a file that has a list such as "0-3,8", or else the fallback.
func firstInList(fallback int, path ...string) int {
	first, _, _ := strings.Cut(strings.ReplaceAll(readText(path...), "-", ","), ",")
	if number, err := strconv.Atoi(first); err == nil {
		return number
	}
	return fallback
}

// coreOf names a processor's physical core by its first hardware thread.
func (r Root) coreOf(cpu int) int {
	return firstInList(cpu, r.cpuFolder(cpu), "topology/thread_siblings_list")
}

func cpusIn(set unix.CPUSet) (cpus []int) {
	for cpu, count := 0, set.Count(); len(cpus) < count; cpu++ {
		if set.IsSet(cpu) {
			cpus = append(cpus, cpu)
		}
	}
	return cpus
}

// Cores returns one processor of each physical core in a set.
func Cores(set unix.CPUSet) (cpus []int) {
	for _, core := range This.Topology(set).Cores {
		cpus = append(cpus, core.CPUs[0])
	}
	return cpus
}

// A Topology is the part of a machine that a process may use.
type Topology struct {
	// Cores are in the order of their processors.
	Cores []Core
	// Distances has the firmware's figure for the way from one NUMA node to another. A smaller one is nearer.
	Distances map[[2]int]int
}

// Topology describes the cores of a set of processors.
func (r Root) Topology(set unix.CPUSet) Topology {
	var cores []Core
	indexOf := map[int]int{}
	for _, cpu := range cpusIn(set) {
		number := r.coreOf(cpu)
		if _, known := indexOf[number]; !known {
			indexOf[number] = len(cores)
			cores = append(cores, describeCore(number, r.cpuFolder(cpu)))
		}
		core := &cores[indexOf[number]]
		core.CPUs = append(core.CPUs, cpu)
	}
	return Topology{Cores: cores, Distances: r.nodeDistances()}
}

// describeCore reads the folder of one of a core's threads. A core whose caches are not shown shares none.
func describeCore(number int, folder string) Core {
	core := Core{Number: number, Cache: number}
	socket, _ := readNumber(folder, "topology/physical_package_id")
	core.Socket = int(max(0, socket)) // the kernel says -1 if it does not know
	if nodes := numbered(folder, "node"); nodes != nil {
		core.NUMA = nodes[0]
	}
	// The kernel numbers a core's caches from the innermost outwards.
	if caches := numbered(filepath.Join(folder, "cache"), "index"); caches != nil {
		last := fmt.Sprint("index", slices.Max(caches))
		core.Cache = firstInList(number, folder, "cache", last, "shared_cpu_list")
	}
	return core
}

// numbered returns, in rising order, the numbers of a folder's entries that are named by a prefix and a number.
func numbered(folder, prefix string) (numbers []int) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		digits, hasPrefix := strings.CutPrefix(entry.Name(), prefix)
		if number, err := strconv.Atoi(digits); hasPrefix && err == nil {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers
}

// nodeDistances reads each node's list, which has a figure for every node that is online, in their order.
func (r Root) nodeDistances() map[[2]int]int {
	folder := r.path("sys/devices/system/node")
	nodes := numbered(folder, "node")
	distances := map[[2]int]int{}
	for _, from := range nodes {
		figures := strings.Fields(readText(folder, fmt.Sprint("node", from), "distance"))
		for i, to := range nodes[:min(len(nodes), len(figures))] {
			distances[[2]int{from, to}], _ = strconv.Atoi(figures[i])
		}
	}
	return distances
}

// CurrentCore returns the physical core that this thread is on, and its NUMA node.
func CurrentCore() (core, node int) {
	var cpu, cpusNode uint32
	_, _, _ = unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&cpu)), uintptr(unsafe.Pointer(&cpusNode)), 0)
	known, found := coresOfCPUs.Load(cpu)
	if !found {
		known = This.coreOf(int(cpu))
		coresOfCPUs.Store(cpu, known)
	}
	return known.(int), int(cpusNode)
}

// coresOfCPUs saves reading a file in each step.
var coresOfCPUs sync.Map

// Threads lists the threads of this process.
func Threads() []int { return numbered("/proc/self/task", "") }

// mainThreadsSchedule stays open, since opening it takes several times as long as reading it.
var mainThreadsSchedule = sync.OnceValues(func() (*os.File, error) { return os.Open("/proc/self/schedstat") })

// Starved returns how long the main thread, which calls MPI, has waited for a processor in all.
func Starved() time.Duration {
	file, err := mainThreadsSchedule()
	if err != nil {
		return 0
	}
	const longestLine = 64 // three numbers of 64 bits
	var line [longestLine]byte
	count, _ := file.ReadAt(line[:], 0) // it is shorter
	var running, waiting time.Duration
	_, _ = fmt.Sscan(string(line[:count]), &running, &waiting)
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

// Machine names the running kernel. Hosts that share it, as containers do, share their cores and memory.
func Machine() string { return readText("/proc/sys/kernel/random/boot_id") }
