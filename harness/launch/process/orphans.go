package process

import (
	"errors"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// adoptOrphans makes this process the parent of whatever a dying launcher leaves. It returns the children that
// this process had before. Those belong to the user's shell, as a process substitution does, and are left alone.
var adoptOrphans = sync.OnceValue(func() []int {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	return children()
})

// children lists this process's children.
// It first asks the kernel whether there are any, since there seldom are, and reading all of /proc takes milliseconds.
func children() []int {
	err := unix.Waitid(unix.P_ALL, 0, nil, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil)
	if errors.Is(err, unix.ECHILD) {
		return nil
	}
	var pids []int
	all, _ := procfs.AllProcs()
	for _, candidate := range all {
		if stat, err := candidate.Stat(); err == nil && stat.PPID == os.Getpid() {
			pids = append(pids, candidate.PID)
		}
	}
	return pids
}

// Sweep kills what stopped launchers have left, generation by generation. No launcher may be running.
func Sweep() {
	isTheShells := func(pid int) bool { return slices.Contains(adoptOrphans(), pid) }
	deadline := time.Now().Add(grace)
	for time.Now().Before(deadline) {
		orphans := slices.DeleteFunc(children(), isTheShells)
		if len(orphans) == 0 {
			return
		}
		for _, pid := range orphans {
			_ = unix.Kill(pid, unix.SIGKILL)
			_, _ = unix.Wait4(pid, nil, unix.WNOHANG, nil)
		}
		time.Sleep(time.Millisecond)
	}
}
