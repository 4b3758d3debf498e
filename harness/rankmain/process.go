package rankmain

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

// prepared marks a process that prepare has started afresh.
const prepared = "COMMBENCH_PREPARED"

// prepare starts the process afresh with the rank's environment, and returns only in that fresh process.
// The library is preloaded, after any PMPI tool, since one that hooks malloc must be there from the start.
func prepare(config wire.Config) error {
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

// keepStdout returns standard output, and sends what libraries print there to standard error instead.
func keepStdout() (*os.File, error) {
	kept, err := unix.FcntlInt(1, unix.F_DUPFD_CLOEXEC, 3)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(kept), "standard output"), unix.Dup3(2, 1, 0)
}

// A supervisorLink is the rank.Link to a supervisor outside the launcher. If that is gone, so is the point of going on.
type supervisorLink struct {
	steps   *wire.Steps
	records *os.File
}

// supervise makes this process a rank that ends with its parent.
func supervise() (*supervisorLink, error) {
	if err := unix.Prctl(unix.PR_SET_PDEATHSIG, uintptr(unix.SIGKILL), 0, 0, 0); err != nil {
		return nil, err
	}
	records, err := keepStdout()
	return &supervisorLink{wire.NewSteps(os.Stdin, records), records}, err
}

// Next implements rank.Link.
func (s *supervisorLink) Next() *plan.Step { return s.steps.Next() }

// Began implements rank.Link. The supervisor knows the step already.
func (s *supervisorLink) Began(*plan.Step) {}

// Reply implements rank.Link.
func (s *supervisorLink) Reply(records []results.Record) {
	if wire.Write(s.records, wire.Message{Records: records}) != nil {
		os.Exit(1)
	}
}

// Report implements rank.Link.
func (s *supervisorLink) Report(status wire.Status) {
	_ = wire.Write(os.Stderr, wire.Message{Status: &status}) // a broken standard error ends a Go program by itself
}
