package rank

import (
	"slices"
	"time"

	"commbench/mpibind"
	"commbench/results"
)

const (
	tagContact = 100
	// A round trip is a stall if it takes stallRatio times the shortest of the recentTrips, and contactStall more.
	// That is less than a transport waits before it sends again, and more than a busy host takes to answer.
	contactStall = 50 * time.Millisecond
	stallRatio   = 3
	recentTrips  = 4
	// A conversation keeps stalling if its stalls take one part in stalledDivisor of the patience.
	stalledDivisor = 4
	// A round trip is a recovery if the one before it took this many times as long, and contactStall more.
	recoveryRatio = 10
	// crawlBytesPerSecond is a rate that no working network is under.
	crawlBytesPerSecond = 32 << 10
)

// A conversation climbs the ladder of sizes with one partner: the lower rank sends, and the higher echoes.
type conversation struct {
	results.ContactFailure
	partner         int
	leads, reported bool
	send, receive   *mpibind.Request
	// heard is when the latest round trip began or ended, and connected when the first one ended.
	heard, connected time.Time
	firstNs          int64
	recent           []time.Duration
}

func newConversation(me, partner int) *conversation {
	pair := results.ContactFailure{A: min(me, partner), B: max(me, partner)}
	return &conversation{ContactFailure: pair, partner: partner, leads: me < partner}
}

// advance takes the conversation's next step, if it can.
func (c *conversation) advance(world mpibind.Comm, message, in []byte) bool {
	switch {
	case c.receive == nil && c.send == nil:
		c.heard = time.Now()
		c.Pending = len(message)
		c.receive = world.StartReceive(in, c.partner, tagContact)
		if c.leads {
			c.send = world.StartSend(message, c.partner, tagContact)
		}
	case c.receive != nil && c.receive.Succeeded():
		c.receive = nil
		if !c.leads {
			c.send = world.StartSend(message, c.partner, tagContact)
		}
	case c.receive == nil && c.send.Succeeded():
		c.send = nil
		c.endTrip(time.Now())
	default:
		return false
	}
	return true
}

func (c *conversation) endTrip(now time.Time) {
	took := now.Sub(c.heard)
	if c.Trips == 0 {
		c.firstNs = int64(took)
		c.connected = now
	} else {
		if c.isStall(took) {
			c.Stalls++
			c.StalledNs += int64(took)
			c.ResumedNs += int64(took)
		}
		if last := len(c.recent) - 1; last >= 0 && c.recent[last] > contactStall+recoveryRatio*took {
			c.Recoveries++
		}
		c.recent = append(c.recent[max(0, len(c.recent)-recentTrips+1):], took)
	}
	c.Trips++
	c.Bytes += int64(c.Pending)
	c.Passed = c.Pending
	c.heard = now
}

func (c *conversation) isStall(took time.Duration) bool {
	var usual time.Duration
	if len(c.recent) > 0 {
		usual = slices.Min(c.recent)
	}
	return took > stallRatio*usual+contactStall
}

// progress says how the conversation has gone up to now.
func (c *conversation) progress(now time.Time) results.ContactFailure {
	progress := c.ContactFailure
	if c.Trips == 0 {
		return progress
	}
	progress.ElapsedNs = int64(now.Sub(c.connected))
	if waited := now.Sub(c.heard); c.isStall(waited) {
		progress.StalledNs += int64(waited)
	}
	return progress
}

// hopeless reports whether the conversation keeps stalling, or crawls, so that measuring over it would take minutes.
func (c *conversation) hopeless(now time.Time, patience time.Duration) bool {
	progress := c.progress(now)
	elapsed := time.Duration(progress.ElapsedNs)
	// After a chance stall, a silence may be a black hole or the wait for a resend. Only the whole patience tells.
	stalledNs := progress.ResumedNs
	if progress.StallsOften() {
		stalledNs = progress.StalledNs
	}
	stalls := time.Duration(stalledNs) > patience/stalledDivisor
	crawls := elapsed > patience && float64(progress.Bytes) < crawlBytesPerSecond*elapsed.Seconds()
	return stalls || crawls
}
