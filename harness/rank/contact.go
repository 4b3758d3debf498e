package rank

import (
	"slices"
	"time"

	"commbench/harness/plan"
	"commbench/harness/wire"
	"commbench/mpibind"
	"commbench/results"
)

const (
	tagContact = 100
	// A rank leads only a few lively conversations at once, so that first contact fills no queue.
	atOnce, livelyFor = 4, 100 * time.Millisecond
)

// A conversation climbs the ladder of sizes with one partner: the lower rank sends, and the higher echoes.
type conversation struct {
	results.ContactFailure
	partner, rung int
	leads         bool
	send, receive *mpibind.Request
	heard         time.Time
	firstNs       int64
}

// makeContact connects this rank to its partners, with nonblocking calls and no collective, since one cut link
// hangs those for everyone. It returns how long the first exchange took with each of the partners that it led.
// A rank that gives up on a partner reports it and goes on answering the others until it is ended;
// an unsupervised one returns the failures too.
func (r *rank) makeContact() (connectNs map[int]int64, failures []results.ContactFailure) {
	r.watchdog.enter(wire.Contacting)
	r.world.ReturnErrors(true)
	me, ladder := r.world.Rank, r.config.Contact.Ladder()
	out, in := mpibind.Alloc(plan.ContactBytes), mpibind.Alloc(plan.ContactBytes)
	clear(out)
	var waiting, open []*conversation
	for _, partner := range r.config.Contact.Partners(me, r.world.Size) {
		c := &conversation{ContactFailure: results.ContactFailure{A: min(me, partner), B: max(me, partner)}, partner: partner, leads: me < partner}
		if c.leads {
			waiting = append(waiting, c)
		} else {
			open = append(open, c)
		}
	}
	connectNs = map[int]int64{}
	heard, told := time.Now(), false
	for len(open)+len(waiting) > 0 {
		lively := 0
		open = slices.DeleteFunc(open, func(c *conversation) bool {
			r.watchdog.call(&c.ContactFailure)
			for c.rung < len(ladder) && c.advance(r.world, out[:ladder[c.rung]], in) {
				heard = c.heard
			}
			if c.leads && time.Since(c.heard) < livelyFor {
				lively++
			}
			// The first few partners show the cost, and keep the introductions short.
			if c.leads && c.rung > 0 && len(connectNs) < 4*atOnce {
				connectNs[c.partner] = c.firstNs
			}
			return c.rung == len(ladder)
		})
		r.watchdog.call(nil)
		for ; lively < atOnce && len(waiting) > 0; lively++ {
			open, waiting = append(open, waiting[0]), waiting[1:]
		}
		switch silence := time.Since(heard); {
		case silence < time.Millisecond:
			r.watchdog.enter(wire.Contacting)
			yield()
		case silence > patience(r.config) && !told:
			if failures, told = r.giveUp(open), true; r.config.Unsupervised {
				return connectNs, failures
			}
		default:
			time.Sleep(min(silence/16, time.Millisecond))
		}
	}
	r.world.ReturnErrors(false)
	r.watchdog.enter(wire.Idle)
	r.watchdog.tell(nil)
	return connectNs, nil
}

// giveUp reports the unfinished conversations that this rank leads. Those that it follows may not have had their turn.
func (r *rank) giveUp(open []*conversation) (failures []results.ContactFailure) {
	for _, c := range open {
		if c.leads {
			r.watchdog.tell(&c.ContactFailure)
			failures = append(failures, c.ContactFailure)
		}
	}
	r.watchdog.enter(wire.Idle)
	r.watchdog.tell(nil)
	return failures
}

// advance takes the conversation's next step, if it can.
func (c *conversation) advance(world mpibind.Comm, message, in []byte) bool {
	switch {
	case c.receive == nil && c.send == nil:
		c.heard = time.Now()
		if c.receive = world.StartReceive(in, c.partner, tagContact); c.leads {
			c.send = world.StartSend(message, c.partner, tagContact)
		}
		return true
	case c.receive != nil && c.receive.Test():
		if c.receive = nil; !c.leads {
			c.send = world.StartSend(message, c.partner, tagContact)
		}
	case c.receive == nil && c.send.Test():
		if c.rung == 0 {
			c.firstNs = int64(time.Since(c.heard))
		}
		c.send, c.Passed, c.rung = nil, len(message), c.rung+1
		c.heard = time.Now()
	default:
		return false
	}
	return true
}
