package launch

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"commbench/harness/launch/process"
	"commbench/harness/plan"
)

// askedAtOnce bounds the launchers that a roll call runs side by side, each with its own ssh.
const askedAtOnce = 32

// rollCall starts one process on each host by itself. It returns the hosts' own names, or "" where there is no answer.
// If no host has answered within the timeout, it asks no more, and the rest are left out.
// Hosts are asked in random order, so that one dead rack does not look like a dead cluster.
func (s *Supervisor) rollCall(ctx context.Context, side *Side, hosts []string) map[string]string {
	began := time.Now()
	var mutex sync.Mutex
	answers := map[string]string{}
	anyAnswered := false

	var calls errgroup.Group
	calls.SetLimit(askedAtOnce)
	for _, i := range rand.Perm(len(hosts)) {
		calls.Go(func() error {
			mutex.Lock()
			hopeless := !anyAnswered && time.Since(began) > s.Timeout
			mutex.Unlock()
			if hopeless || ctx.Err() != nil {
				return nil
			}
			answer := s.askName(ctx, side, hosts[i])
			mutex.Lock()
			defer mutex.Unlock()
			answers[hosts[i]] = answer
			anyAnswered = anyAnswered || answer != ""
			return nil
		})
	}
	_ = calls.Wait() // no call returns an error
	return answers
}

// askName returns what a host calls itself, or "" if nothing can be started there.
func (s *Supervisor) askName(ctx context.Context, side *Side, host string) string {
	const marker = "@commbench-here "
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	program := []string{"sh", "-c", `echo "` + marker + `$(uname -n)"`}
	launcher, err := side.start(request{layout: plan.Even([]string{host}, 1), program: program, own: true})
	if err != nil {
		return ""
	}
	defer launcher.Stop()
	answer := ""
	launcher.Wait(ctx.Done(), func(line process.Line) {
		_, name, found := strings.Cut(string(line.Text), marker)
		if found && line.Stdout {
			answer = strings.TrimSpace(name)
		}
	})
	return answer
}

// findDeadHosts returns the hosts on which nothing can be started, among those that are not known to be alive.
// It also reports whether any host at all is known to work.
func (s *Supervisor) findDeadHosts(
	ctx context.Context, side *Side, hosts []string, alive map[string]bool,
) (dead []string, anyWorks bool) {
	doubted := slices.DeleteFunc(slices.Clone(hosts), func(host string) bool { return alive[host] })
	first := s.rollCall(ctx, side, doubted)
	silent := slices.DeleteFunc(doubted, func(host string) bool {
		answer, asked := first[host]
		return !asked || answer != ""
	})
	// A healthy host can be slow to answer while the launcher still clears up the lost job, so each is asked twice.
	second := s.rollCall(ctx, side, silent)
	dead = slices.DeleteFunc(silent, func(host string) bool { return second[host] != "" })
	return dead, len(alive) > 0 || len(dead) != len(first)
}
