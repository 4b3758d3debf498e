package rank

import (
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"commbench/harness/host"
	"commbench/harness/plan"
	"commbench/harness/wire"
	"commbench/results"
)

// prepared marks a process that Prepare has started afresh.
const prepared = "COMMBENCH_PREPARED"

// Prepare starts the process afresh with the rank's environment, and returns only in that fresh process.
// The library is preloaded, after any PMPI tool, since one that hooks malloc must be there from the start.
func Prepare(config wire.Config) error {
	if os.Getenv(prepared) != "" {
		setTimerSlack(defaultSlack)
		return nil
	}
	set := func(variables []string, replace bool) {
		for _, variable := range variables {
			name, value, _ := strings.Cut(variable, "=")
			if _, present := os.LookupEnv(name); replace || !present {
				_ = os.Setenv(name, value) // names were checked where they were typed
			}
		}
	}
	set(config.Inherited, false)
	set(config.Env, true)
	set(host.This.Steering(config.Rail), true)
	set(wire.QuietSignals, false)
	set([]string{prepared + "=1", "GODEBUG=asyncpreemptoff=1"}, true)
	// LD_PRELOAD cannot hold these characters; such a library is loaded a moment later instead.
	if !strings.ContainsAny(config.Library, " :") {
		set([]string{"LD_PRELOAD=" + strings.TrimSpace(os.Getenv("LD_PRELOAD")+" "+config.Library)}, true)
	}
	setTimerSlack(runtimeSlack)
	return syscall.Exec("/proc/self/exe", os.Args, os.Environ())
}

// KeepStdout returns standard output, and sends what libraries print there to standard error instead.
func KeepStdout() (*os.File, error) {
	kept, err := unix.FcntlInt(1, unix.F_DUPFD_CLOEXEC, 3)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(kept), "standard output"), unix.Dup3(2, 1, 0)
}

// A Supervised is the Link to a supervisor outside the launcher. If that is gone, so is the point of going on.
type Supervised struct {
	steps   *wire.Steps
	records *os.File
}

// Supervise makes this process a rank that ends with its parent.
func Supervise() (*Supervised, error) {
	if err := unix.Prctl(unix.PR_SET_PDEATHSIG, uintptr(unix.SIGKILL), 0, 0, 0); err != nil {
		return nil, err
	}
	records, err := KeepStdout()
	return &Supervised{wire.NewSteps(os.Stdin, records), records}, err
}

// Next implements Link.
func (s *Supervised) Next() *plan.Step { return s.steps.Next() }

// Began implements Link. The supervisor knows the step already.
func (s *Supervised) Began(*plan.Step) {}

// Reply implements Link.
func (s *Supervised) Reply(records []results.Record) {
	if wire.Write(s.records, wire.Message{Records: records}) != nil {
		os.Exit(1)
	}
}

// Report implements Link.
func (s *Supervised) Report(status wire.Status) {
	_ = wire.Write(os.Stderr, wire.Message{Status: &status}) // a broken standard error ends a Go program by itself
}
