// Package host reads the facts and counters of the Linux host that it runs on.
// What a host does not offer is left out: no reading here is worth failing a run for.
package host

import (
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"

	"commbench/results"
)

// A Root is the folder that holds proc and sys.
type Root string

// This is the running system.
const This Root = "/"

func (r Root) path(parts ...string) string { return filepath.Join(string(r), filepath.Join(parts...)) }

func (r Root) glob(pattern string) []string {
	paths, _ := filepath.Glob(r.path(pattern))
	return paths
}

func text(path ...string) string {
	content, _ := os.ReadFile(filepath.Join(path...))
	return strings.TrimSpace(string(content))
}

func number(path ...string) (int64, bool) {
	value, err := strconv.ParseInt(text(path...), 10, 64)
	return value, err == nil
}

// Name returns the host's name.
func Name() string {
	name, _ := os.Hostname()
	return name
}

// Facts describes the host, bar its MPI library.
func (r Root) Facts() results.Host {
	return results.Host{
		Name:    Name(),
		Machine: text(r.path("proc/sys/kernel/random/boot_id")),
		Kernel:  text(r.path("proc/sys/kernel/osrelease")),
		Clock:   text(r.path("sys/devices/system/clocksource/clocksource0/current_clocksource")),
		Cores:   len(Cores(Allowed())),
		Memory:  r.Memory(),
		Ports:   append(r.interfaces(), r.rdmaPorts()...),
	}
}

// Memory returns the bytes that can still be allocated, under the limits of the host and of every enclosing cgroup.
func (r Root) Memory() int64 {
	available := int64(math.MaxInt64)
	if proc, err := procfs.NewFS(r.path("proc")); err == nil {
		if info, err := proc.Meminfo(); err == nil && info.MemAvailableBytes != nil {
			available = int64(*info.MemAvailableBytes)
		}
	}
	for line := range strings.Lines(text(r.path("proc/self/cgroup"))) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) < 3 || fields[1] != "" && fields[1] != "memory" {
			continue
		}
		limitFile, usedFile, cacheKey := "memory.max", "memory.current", "inactive_file"
		if fields[1] == "memory" {
			limitFile, usedFile, cacheKey = "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"
		}
		for group, more := fields[2], true; more; group, more = filepath.Dir(group), len(group) > 1 {
			folder := r.path("sys/fs/cgroup", fields[1], group)
			if limit, limited := number(folder, limitFile); limited {
				used, _ := number(folder, usedFile)
				reclaimable := Pairs(text(folder, "memory.stat"))[cacheKey]
				available = min(available, max(0, limit-max(0, used-reclaimable)))
			}
		}
	}
	return available
}

// Pairs reads lines that end in a whole number, each named by what stands before it.
func Pairs(lines string) results.Counters {
	pairs := results.Counters{}
	for line := range strings.Lines(lines) {
		words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n=,", r) })
		if last := len(words) - 1; last > 0 && !strings.HasPrefix(words[0], "#") {
			if value, err := strconv.ParseInt(words[last], 10, 64); err == nil {
				pairs[strings.TrimSuffix(strings.Join(words[:last], " "), ":")] = value
			}
		}
	}
	return pairs
}

func (r Root) interfaces() (ports []results.Port) {
	for _, folder := range r.glob("sys/class/net/*") {
		if text(folder, "operstate") != "up" {
			continue
		}
		mtu, _ := number(folder, "mtu")
		port := results.Port{Name: filepath.Base(folder), MTU: int(mtu)}
		// Virtual devices make up a speed: a veth says 10 Gbit/s whatever it carries.
		driver, err := os.Readlink(filepath.Join(folder, "device/driver"))
		if speed, _ := number(folder, "speed"); err == nil && speed > 0 && !paravirtual[filepath.Base(driver)] {
			port.Mbit = speed
		}
		ports = append(ports, port)
	}
	return ports
}

var paravirtual = map[string]bool{"virtio_net": true, "vif": true, "vmxnet3": true, "hv_netvsc": true}

const rdmaPortFolders = "sys/class/infiniband/*/ports/*"

func rdmaName(folder string) string {
	return filepath.Base(filepath.Dir(filepath.Dir(folder))) + ":" + filepath.Base(folder)
}

func (r Root) rdmaPorts() (ports []results.Port) {
	for _, folder := range r.glob(rdmaPortFolders) {
		if !strings.HasSuffix(text(folder, "state"), "ACTIVE") {
			continue
		}
		// The rate reads "100 Gb/sec (4X EDR)".
		speed, width, _ := strings.Cut(text(folder, "rate"), " Gb/sec (")
		width, _, _ = strings.Cut(width, "X")
		gbit, _ := strconv.ParseFloat(speed, 64)
		lanes, _ := strconv.Atoi(width)
		_, countsResends := number(folder, ackTimeouts)
		ports = append(ports, results.Port{
			Name: rdmaName(folder), RDMA: true, Mbit: int64(gbit * 1000), Lanes: lanes, CountsResends: countsResends,
		})
	}
	return ports
}

// Limit returns a soft resource limit of this process, and whether there is one.
func Limit(resource int) (uint64, bool) {
	var limit unix.Rlimit
	err := unix.Getrlimit(resource, &limit)
	return limit.Cur, err == nil && limit.Cur != unix.RLIM_INFINITY
}

// Governor returns the first processor's frequency governor, if it has one.
func (r Root) Governor() string {
	return text(r.path("sys/devices/system/cpu/cpu0/cpufreq/scaling_governor"))
}

// Busy returns how many processors' worth of work the host does over a span.
func (r Root) Busy(span time.Duration) float64 {
	worked := func() float64 {
		proc, _ := procfs.NewFS(r.path("proc"))
		stat, _ := proc.Stat()
		return stat.CPUTotal.User + stat.CPUTotal.Nice + stat.CPUTotal.System
	}
	before := worked()
	time.Sleep(span)
	return (worked() - before) / span.Seconds()
}
