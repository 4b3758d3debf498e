package launch

import (
	"context"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"commbench/harness/plan"
)

// rollCall starts one process on each host by itself. It returns their own names, or "" for those that do not answer.
// If none has answered within the timeout it asks no more, and the rest are left out.
// They are asked in random order, so that one dead rack does not look like that.
func (s *Supervisor) rollCall(ctx context.Context, side *Side, hosts []string) map[string]string {
	const atOnce = 32
	answers, began, heard := map[string]string{}, time.Now(), false
	var mutex sync.Mutex
	var calls errgroup.Group
	calls.SetLimit(atOnce)
	for _, i := range rand.Perm(len(hosts)) {
		host := hosts[i]
		calls.Go(func() error {
			mutex.Lock()
			hopeless := !heard && time.Since(began) > s.Timeout
			mutex.Unlock()
			if hopeless || ctx.Err() != nil {
				return nil
			}
			answer := s.call(ctx, side, host)
			mutex.Lock()
			defer mutex.Unlock()
			answers[host] = answer
			heard = heard || answer != ""
			return nil
		})
	}
	_ = calls.Wait()
	return answers
}

func (s *Supervisor) call(ctx context.Context, side *Side, host string) (answer string) {
	const marker = "@commbench-here "
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	p, err := side.start(plan.Even([]string{host}, 1), true, "sh", "-c", `echo "`+marker+`$(uname -n)"`)
	if err != nil {
		return ""
	}
	defer p.stop()
	p.wait(ctx.Done(), func(l line) {
		if _, name, found := strings.Cut(string(l.text), marker); found && l.stdout {
			answer = strings.TrimSpace(name)
		}
	})
	return answer
}
