package session

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"commbench/harness/host"
	"commbench/harness/plan"
	"commbench/results"
)

// outputDelay bounds the wait for a process that outlives the command and holds its output open, as ssh's master may.
const outputDelay = time.Second

// SwitchCounters reads a switch's drop counters through a site's own command, which prints lines of NAME NUMBER.
type SwitchCounters struct {
	Command string
	Timeout time.Duration
	Log     io.Writer

	// last is the latest reading. It is stale once a step has run whose drops belong to no measurement.
	last  results.Counters
	stale bool
}

// Begin takes the first reading, which shows whether the command works.
func (c *SwitchCounters) Begin(ctx context.Context) (err error) {
	c.last, err = c.read(ctx)
	return err
}

func (c *SwitchCounters) read(ctx context.Context) (results.Counters, error) {
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	command := exec.CommandContext(ctx, "sh", "-c", c.Command)
	command.Stderr = c.Log
	command.WaitDelay = outputDelay
	// The command gets a process group of its own, so that a timeout also ends whatever it has started.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("--counters-cmd failed: %w", err)
	}
	counters := host.Pairs(string(output))
	if len(counters) == 0 {
		return nil, fmt.Errorf("--counters-cmd printed no counter: "+
			"it should print lines such as \"port7_discards 12\", and printed %.80q", output)
	}
	return counters, nil
}

// before reads the counters afresh if untimed steps have run, so that their drops are not put down to this one.
func (c *SwitchCounters) before(ctx context.Context, step plan.Step) {
	if c == nil {
		return
	}
	if step.CheckEach {
		c.stale = true
	} else if c.stale {
		c.rise(ctx)
	}
}

// attach adds to a step's records what the counters rose by.
// Asking a switch is slow and steps are many, so it is asked only if something was sent again.
func (c *SwitchCounters) attach(ctx context.Context, records []results.Record) {
	if c == nil {
		return
	}
	for _, record := range slices.Backward(records) {
		if record.Measurement != nil && record.Measurement.Resent() > 0 {
			record.Measurement.Switch = c.rise(ctx)
			return
		}
	}
}

// rise takes a reading, and returns how far the counters rose since the one before.
func (c *SwitchCounters) rise(ctx context.Context) results.Counters {
	now, err := c.read(ctx)
	if err != nil {
		fmt.Fprintln(c.Log, "commbench:", err)
	}
	rise := now.Since(c.last)
	c.last = now
	c.stale = false
	return rise
}
