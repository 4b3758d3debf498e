package launch

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"commbench/harness/launch/process"
	"commbench/harness/launch/rollcall"
	"commbench/harness/plan"
)

// answerMarker comes before a host's own name in its answer to a roll call.
const answerMarker = "@commbench-here "

// rollCall returns the way to ask hosts for their names through a side's launcher.
func (s *Supervisor) rollCall(side *Side) rollcall.Ask {
	return func(ctx context.Context, hosts []string) []string { return side.askNames(ctx, hosts, s.Timeout) }
}

// askNames starts a process on each host, and returns what those that answer call themselves.
// It waits until the launcher ends, or until no further host has answered for the timeout.
func (s *Side) askNames(ctx context.Context, hosts []string, timeout time.Duration) []string {
	program := []string{"sh", "-c", `echo "` + answerMarker + `$(uname -n)"`}
	launcher, err := s.start(request{layout: plan.Even(hosts, 1), program: program, own: true})
	if err != nil {
		return nil
	}
	defer launcher.Stop()

	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	silence := time.AfterFunc(timeout, giveUp)
	defer silence.Stop()
	heard := map[string]bool{}
	launcher.Wait(ctx.Done(), func(line process.Line) {
		_, name, found := strings.Cut(string(line.Text), answerMarker)
		name = strings.TrimSpace(name)
		if found && line.Stdout && name != "" && !heard[name] {
			heard[name] = true
			silence.Reset(timeout)
		}
	})
	return slices.Collect(maps.Keys(heard))
}

// findDeadHosts returns the hosts on which nothing can be started, among those that are not known to be alive.
// It also reports whether any host at all is known to work.
func (s *Supervisor) findDeadHosts(
	ctx context.Context, side *Side, hosts []string, alive map[string]bool,
) (dead []string, anyWorks bool) {
	doubted := slices.DeleteFunc(slices.Clone(hosts), func(host string) bool { return alive[host] })
	return s.rollCall(side).Dead(ctx, doubted, len(alive) > 0)
}
