package host

import (
	"math"
	"path/filepath"
	"strings"

	"github.com/prometheus/procfs"
)

const unlimited = int64(math.MaxInt64)

// memoryFiles says where one version of cgroups keeps a group's figures.
type memoryFiles struct {
	limit, used string
	// reclaimable is the line of memory.stat that counts the page cache which the kernel can drop.
	reclaimable string
}

// memoryControllers is keyed by the controller's name in /proc/self/cgroup, which is empty for cgroups v2.
var memoryControllers = map[string]memoryFiles{
	"":       {limit: "memory.max", used: "memory.current", reclaimable: "inactive_file"},
	"memory": {limit: "memory.limit_in_bytes", used: "memory.usage_in_bytes", reclaimable: "total_inactive_file"},
}

// Memory returns the bytes that can still be allocated, under the limits of the host and of every enclosing cgroup.
func (r Root) Memory() int64 {
	available := r.hostMemory()
	for line := range strings.Lines(readText(r.path("proc/self/cgroup"))) {
		// A line reads "ID:CONTROLLER:GROUP".
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) == 3 {
			available = min(available, r.cgroupMemory(fields[1], fields[2]))
		}
	}
	return available
}

func (r Root) hostMemory() int64 {
	proc, err := procfs.NewFS(r.path("proc"))
	if err != nil {
		return unlimited
	}
	info, err := proc.Meminfo()
	if err != nil || info.MemAvailableBytes == nil {
		return unlimited
	}
	return int64(*info.MemAvailableBytes)
}

// cgroupMemory returns the least room that a group, or any group above it, has left.
func (r Root) cgroupMemory(controller, group string) int64 {
	files, limitsMemory := memoryControllers[controller]
	if !limitsMemory {
		return unlimited
	}
	available := unlimited
	for {
		available = min(available, files.room(r.path("sys/fs/cgroup", controller, group)))
		if len(group) <= len("/") {
			return available
		}
		group = filepath.Dir(group)
	}
}

func (f memoryFiles) room(folder string) int64 {
	limit, isLimited := readNumber(folder, f.limit)
	if !isLimited {
		return unlimited
	}
	used, _ := readNumber(folder, f.used)
	reclaimable := Pairs(readText(folder, "memory.stat"))[f.reclaimable]
	needed := max(0, used-reclaimable)
	return max(0, limit-needed)
}
