// Package rollcall finds out which hosts are dead, and what the others call themselves, with few launchers.
//
// It asks a group of hosts with one launcher, and divides only a group in which some host does not answer.
// So the launchers grow with the number of dead hosts, and with the logarithm of the number of hosts.
package rollcall

import (
	"context"
	"math/rand/v2"
	"slices"

	"golang.org/x/sync/errgroup"
)

const (
	// parts is how many groups one is divided into. A group with a dead host may hang for the whole timeout,
	// so few rounds matter more than few launchers. 16,384 hosts take 5 rounds.
	parts = 8
	// askedAtOnce bounds the launchers that run side by side.
	askedAtOnce = 32
)

// An Ask starts one process on each of the hosts, with one launcher. It returns the different names that those
// processes give for their hosts, in any order. If one host is dead, the others may or may not answer.
type Ask func(ctx context.Context, hosts []string) (ownNames []string)

// A group is some hosts, with the names that were heard when they were asked together.
type group struct{ hosts, ownNames []string }

func (g group) isComplete() bool { return len(g.ownNames) >= len(g.hosts) }

// An attendance is what a roll call has found.
type attendance struct {
	// present has groups in which every host answered. silent has hosts that did not answer when asked alone.
	present []group
	silent  []string
	// anyWorks says that something has started on some host.
	anyWorks bool
}

// Dead returns the hosts on which nothing can be started. Each of them has been asked alone, twice.
// anyWorks says whether another host is known to work, and the result says whether any host now is.
// If none is, the launcher is the likelier cause, and only a sample of the hosts is returned.
func (ask Ask) Dead(ctx context.Context, hosts []string, anyWorks bool) (dead []string, _ bool) {
	first := ask.call(ctx, hosts, anyWorks)
	// A healthy host can be slow to answer while the launcher still clears up the lost job.
	second := attendance{anyWorks: first.anyWorks}
	second.note(ask.each(ctx, singly(first.silent)))
	if ctx.Err() != nil {
		return nil, second.anyWorks
	}
	return second.silent, second.anyWorks
}

func (ask Ask) call(ctx context.Context, hosts []string, anyWorks bool) attendance {
	a := attendance{anyWorks: anyWorks}
	doubted := a.note(ask.each(ctx, divide(hosts)))
	if len(doubted) > 0 && !a.anyWorks {
		// Either each group has a dead host, or nothing starts anywhere. Some single hosts tell which.
		var sampled attendance
		sampled.note(ask.each(ctx, singly(sample(hosts))))
		if !sampled.anyWorks {
			return sampled
		}
		a.anyWorks = true
	}
	for len(doubted) > 0 && ctx.Err() == nil {
		doubted = a.note(ask.each(ctx, doubted))
	}
	return a
}

// note takes in the answers of some groups, and returns the smaller groups that are still to be asked.
func (a *attendance) note(asked []group) (doubted [][]string) {
	for _, g := range asked {
		a.anyWorks = a.anyWorks || len(g.ownNames) > 0
		switch {
		case g.isComplete():
			a.present = append(a.present, g)
		case len(g.hosts) == 1:
			a.silent = append(a.silent, g.hosts[0])
		default:
			doubted = append(doubted, divide(a.withoutHeard(g))...)
		}
	}
	return doubted
}

// withoutHeard notes the hosts of an incomplete group that answered under their given names, and returns the rest.
func (a *attendance) withoutHeard(g group) []string {
	heard := map[string]bool{}
	for ownName, host := range Match(g.hosts, g.ownNames) {
		heard[host] = true
		a.present = append(a.present, group{hosts: []string{host}, ownNames: []string{ownName}})
	}
	return slices.DeleteFunc(slices.Clone(g.hosts), func(host string) bool { return heard[host] })
}

// each asks each list of hosts with a launcher of its own.
func (ask Ask) each(ctx context.Context, lists [][]string) []group {
	groups := make([]group, len(lists))
	var calls errgroup.Group
	calls.SetLimit(askedAtOnce)
	for i, hosts := range lists {
		groups[i].hosts = hosts
		calls.Go(func() error {
			if ctx.Err() == nil {
				groups[i].ownNames = ask(ctx, hosts)
			}
			return nil
		})
	}
	_ = calls.Wait() // no call returns an error
	return groups
}

// divide keeps neighbours together, since hosts often die by the rack.
func divide(hosts []string) [][]string {
	var lists [][]string
	count := min(parts, len(hosts))
	for i := range count {
		lists = append(lists, hosts[i*len(hosts)/count:(i+1)*len(hosts)/count])
	}
	return lists
}

func singly(hosts []string) [][]string { return slices.Collect(slices.Chunk(hosts, 1)) }

// sample picks hosts at random, so that one dead rack does not look like a dead cluster. They keep their order.
func sample(hosts []string) []string {
	picks := rand.Perm(len(hosts))[:min(askedAtOnce, len(hosts))]
	slices.Sort(picks)
	var picked []string
	for _, i := range picks {
		picked = append(picked, hosts[i])
	}
	return picked
}
