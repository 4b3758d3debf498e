package host

import (
	"os"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"

	"commbench/results"
)

// Name returns the host's name.
func Name() string {
	name, _ := os.Hostname()
	return name
}

// Facts describes the host, except for its MPI library.
func (r Root) Facts() results.Host {
	return results.Host{
		Name:    Name(),
		Machine: readText(r.path("proc/sys/kernel/random/boot_id")),
		Kernel:  readText(r.path("proc/sys/kernel/osrelease")),
		Clock:   readText(r.path("sys/devices/system/clocksource/clocksource0/current_clocksource")),
		Cores:   len(Cores(Allowed())),
		Memory:  r.Memory(),
		Ports:   r.Ports(),
	}
}

// Limit returns a soft resource limit of this process, and whether there is one.
func Limit(resource int) (uint64, bool) {
	var limit unix.Rlimit
	err := unix.Getrlimit(resource, &limit)
	return limit.Cur, err == nil && limit.Cur != unix.RLIM_INFINITY
}

// Governor returns the first processor's frequency governor, if it has one.
func (r Root) Governor() string {
	return readText(r.path("sys/devices/system/cpu/cpu0/cpufreq/scaling_governor"))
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
