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
	giveUp := func(c *conversation) {
		failure := c.tally(time.Now())
		failure.Resent = host.This.Counters().Since(before).Resent()
		c.reported, failures = true, append(failures, failure)
		r.watchdog.tell(&failure)
	}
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
			if c.leads && !c.reported && r.isHopeless(c) {
				giveUp(c)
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
		case len(open) == 0 && failures == nil:
		case !told && (silence > patience(r.config) || len(waiting) == 0 && !slices.ContainsFunc(open, r.isHopeful)):
			// The conversations that this rank follows may not have had their turn.
			for _, c := range open {
				if c.leads && !c.reported {
					giveUp(c)
				}
			}
			told = true
			r.watchdog.enter(wire.Idle)
			r.watchdog.tell(nil)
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

// isHopeless reports whether a screen, or a second look, should give a conversation up.
func (r *rank) isHopeless(c *conversation) bool {
	return (r.config.Contact.Screen || r.config.Contact.Fine) && c.hopeless(time.Now(), patience(r.config))
}

func (r *rank) isHopeful(c *conversation) bool { return !c.reported && !r.isHopeless(c) }
