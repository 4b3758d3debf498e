package rank

import (
	"slices"
	"time"

	"commbench/harness/host"
	"commbench/harness/plan"
	"commbench/harness/wire"
	"commbench/mpibind"
	"commbench/results"
)

// A rank leads only a few lively conversations at once, so that first contact fills no queue.
const atOnce, livelyFor = 4, 100 * time.Millisecond

// makeContact connects this rank to its partners, with nonblocking calls and no collective, since one cut link
// hangs those for everyone. It returns how long the first exchange took with each of the partners that it led.
// A rank that gives up on a partner reports it and goes on answering the others until it is ended;
// an unsupervised one returns the failures too.
func (r *rank) makeContact() (connectNs map[int]int64, failures []results.ContactFailure) {
	r.watchdog.enter(wire.Contacting)
	r.world.ReturnErrors(true)
	ladder, before := r.config.Contact.Ladder(r.world.Size), host.This.Counters()
	out, in := mpibind.Alloc(plan.ContactBytes), mpibind.Alloc(plan.ContactBytes)
	clear(out)
	var waiting, open []*conversation
	for _, partner := range r.config.Contact.Partners(r.world.Rank, r.world.Size) {
		if c := newConversation(r.world.Rank, partner); c.leads {
			waiting = append(waiting, c)
		} else {
			open = append(open, c)
		}
	}
	connectNs = map[int]int64{}
	heard, told := time.Now(), false
	for len(open)+len(waiting) > 0 || failures != nil {
		lively := 0
		open = slices.DeleteFunc(open, func(c *conversation) bool {
			r.watchdog.call(&c.ContactFailure)
			for c.Trips < len(ladder) && c.advance(r.world, out[:ladder[c.Trips]], in) {
				heard = c.heard
			}
			if c.leads && time.Since(c.heard) < livelyFor {
				lively++
			}
			// The first few partners show the cost, and keep the introductions short.
			if c.leads && c.Trips > 0 && len(connectNs) < 4*atOnce {
				connectNs[c.partner] = c.firstNs
			}
			return c.Trips == len(ladder)
		})
		r.watchdog.call(nil)
		for ; lively < atOnce && len(waiting) > 0; lively++ {
			open, waiting = append(open, waiting[0]), waiting[1:]
		}
		silence := time.Since(heard)
		switch {
		case !told && (silence > patience(r.config) || len(waiting) == 0 && r.despairs(open)):
			failures, told = r.giveUp(open, host.This.Counters().Since(before).Resent()), true
			if r.config.Unsupervised {
				return connectNs, failures
			}
		case silence >= time.Millisecond:
			time.Sleep(min(silence/16, time.Millisecond))
		case told:
			yield()
		default:
			r.watchdog.enter(wire.Contacting)
			yield()
		}
	}
	r.world.ReturnErrors(false)
	r.watchdog.enter(wire.Idle)
	r.watchdog.tell(nil)
	return connectNs, nil
}

// despairs reports whether all that is left of a screen, or of a second look, is conversations that are hopeless.
func (r *rank) despairs(open []*conversation) bool {
	if len(open) == 0 || !r.config.Contact.Screen && !r.config.Contact.Fine {
		return false
	}
	now := time.Now()
	return !slices.ContainsFunc(open, func(c *conversation) bool {
		neverAnswered := c.leads && c.Trips == 0 && !c.heard.IsZero() && now.Sub(c.heard) > patience(r.config)
		return !neverAnswered && !c.hopeless(now, patience(r.config))
	})
}

// giveUp reports the unfinished conversations that this rank leads. Those that it follows may not have had their turn.
func (r *rank) giveUp(open []*conversation, resent int64) (failures []results.ContactFailure) {
	for _, c := range open {
		if c.leads {
			failure := c.tally(time.Now())
			failure.Resent = resent
			r.watchdog.tell(&failure)
			failures = append(failures, failure)
		}
	}
	r.watchdog.enter(wire.Idle)
	r.watchdog.tell(nil)
	return failures
}
