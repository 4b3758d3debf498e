package host

import (
	"fmt"
	"os"
	"slices"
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
		UptimeS: r.uptimeS(),
		Errors:  r.errors(),
		Memory:  r.Memory(),
		Ports:   r.Ports(),
	}
}

func (r Root) uptimeS() (seconds float64) {
	_, _ = fmt.Sscan(readText(r.path("proc/uptime")), &seconds) // It stays zero where it is not known.
	return seconds
}

// errors returns the error counters that are above zero. A link goes down a few times whenever its host starts.
func (r Root) errors() results.Counters {
	var found results.Counters
	for key, count := range r.Counters() {
		_, name := results.SplitCounter(key)
		if count > 0 && name != results.Flaps && slices.Contains(results.ErrorCounters, name) {
			found = found.Plus(results.Counters{key: count})
		}
	}
	return found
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
