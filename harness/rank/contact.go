package rank

import (
	"cmp"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"commbench/harness/contact"
	"commbench/harness/host"
	"commbench/harness/plan"
	"commbench/harness/rank/relay"
	"commbench/harness/rank/share"
	"commbench/harness/wire"
	"commbench/mpibind"
	"commbench/results"
)

const (
	// A rank leads at most mostActive conversations at once, so that first contact fills no queue.
	// One that has been silent for activeFor no longer counts.
	mostActive = 4
	activeFor  = 100 * time.Millisecond
	// mostConnectTimes show what connecting costs, and keep the introductions short.
	mostConnectTimes = 16
	// After a silence of spinFor, a rank sleeps between polls for one part in sleepDivisor of the silence.
	// Its longest sleep is one part in longestSleepDivisor of an idle rank's, since a partner may be timing it.
	spinFor             = time.Millisecond
	sleepDivisor        = 16
	longestSleepDivisor = 10
)

// A firstContact is one rank's conversations with all its partners.
type firstContact struct {
	*rank
	// ladder has the sizes that each conversation exchanges, and out and in are the buffers for them.
	ladder  []int
	out, in []byte
	// waiting has the conversations that this rank leads and has not begun. open has those under way.
	waiting, open  []*conversation
	countersBefore results.Counters
	// heard is when any conversation last advanced.
	heard time.Time
	// finished is set once the rank has reported all that it will, and only answers others.
	finished bool

	connectNs map[int]int64
	failures  []results.ContactFailure
}

// meetTeam tries the pairs of this rank's team that a sparse first contact has left out. If one fails, a supervisor
// ends the launch. Without a supervisor, meetTeam reports that on every rank, and returns the records on rank 0.
func (r *rank) meetTeam(team *share.Team) (failed bool, records []results.Record) {
	if !r.config.Contact.Sparse(r.world.Size) {
		return false, nil
	}
	var failures []results.ContactFailure
	if strangers := r.strangersIn(team); strangers != nil {
		// The screen at the start has found any host that loses many packets, so the shortest ladder will do.
		_, failures = r.makeContact(strangers, plan.Contact{}.Ladder(r.world.Size))
	}
	if !r.config.Unsupervised {
		return false, nil
	}
	failures = slices.Concat(relay.Gather(r.world, failures)...)
	if failures != nil {
		records = contactRecords(&results.Contact{Hosts: r.start.RankHosts(), Sparse: true, Failures: failures})
	}
	return relay.Broadcast(r.world, failures != nil), records
}

// strangersIn lists the ranks of a team that this rank needs to reach, and has not tried yet.
func (r *rank) strangersIn(team *share.Team) (strangers []int) {
	if team == nil {
		return nil
	}
	for _, member := range plan.TeamPartners(slices.Index(team.Ranks, r.world.Rank), team.HostOf) {
		if partner := team.Ranks[member]; !r.met[partner] && !slices.Contains(strangers, partner) {
			strangers = append(strangers, partner)
		}
	}
	return strangers
}

func contactRecords(failed *results.Contact) []results.Record {
	return []results.Record{{Contact: failed}, {Fault: contact.Fault(failed)}}
}

// makeContact connects this rank to some partners, with nonblocking calls and no collective, since one cut link
// hangs those for everyone. It returns how long the first exchange took with each of the partners that it led.
// A rank that gives up on a partner reports it, and goes on answering the others until it is ended.
// An unsupervised rank returns the failures instead.
func (r *rank) makeContact(partners, ladder []int) (connectNs map[int]int64, failures []results.ContactFailure) {
	r.watchdog.enter(wire.Contacting)
	r.world.ReturnErrors(true)
	f := r.newFirstContact(partners, ladder)
	began := time.Now()
	for len(f.open)+len(f.waiting) > 0 || f.failures != nil {
		f.advance()
		f.openMore()
		if len(f.open) == 0 && f.failures == nil {
			continue
		}
		if f.finished || !f.isPastHope() {
			f.pause()
			continue
		}
		f.finish()
		if r.config.Unsupervised {
			return f.connectNs, f.failures
		}
	}
	r.startup.Contact = cmp.Or(r.startup.Contact, time.Since(began)) // only the launch's first contact counts
	r.world.ReturnErrors(false)
	r.watchdog.enter(wire.Idle)
	mpibind.Free(f.out)
	mpibind.Free(f.in)
	return f.connectNs, nil
}

func (r *rank) newFirstContact(partners, ladder []int) *firstContact {
	f := &firstContact{
		rank:           r,
		ladder:         ladder,
		out:            mpibind.Alloc(plan.ContactBytes),
		in:             mpibind.Alloc(plan.ContactBytes),
		countersBefore: host.This.Counters(),
		connectNs:      map[int]int64{},
	}
	clear(f.out)
	for _, partner := range partners {
		r.met[partner] = true
		c := newConversation(r.world.Rank, partner)
		if c.leads {
			f.waiting = append(f.waiting, c)
		} else {
			f.open = append(f.open, c)
		}
	}
	f.heard = time.Now()
	return f
}

// advance takes each open conversation as far as it will go, and closes those that have climbed the ladder.
func (f *firstContact) advance() {
	f.poll()
	for _, c := range f.open {
		f.watchdog.call(&c.ContactFailure)
		for c.Trips < len(f.ladder) && c.advance(f.world, f.out[:f.ladder[c.Trips]], f.in) {
			f.heard = time.Now()
		}
		if !c.leads {
			continue
		}
		if !c.reported && f.isHopeless(c) {
			f.giveUp(c)
		}
		if c.Trips > 0 && len(f.connectNs) < mostConnectTimes {
			f.connectNs[c.partner] = c.firstNs
		}
	}
	f.watchdog.call(nil)
	f.open = slices.DeleteFunc(f.open, func(c *conversation) bool { return c.Trips == len(f.ladder) })
}

// poll finds out which transfers have ended. If the library blocks in that, the longest silence is the likely cause.
func (f *firstContact) poll() {
	var requests []*mpibind.Request
	var quietest *conversation
	for _, c := range f.open {
		requests = append(requests, c.receive, c.send)
		if c.send != nil && (quietest == nil || c.heard.Before(quietest.heard)) {
			quietest = c
		}
	}
	if quietest != nil {
		f.watchdog.call(&quietest.ContactFailure)
	}
	mpibind.TestAll(requests)
}

// openMore begins as many of the waiting conversations as there is room for.
func (f *firstContact) openMore() {
	room := mostActive
	for _, c := range f.open {
		if c.leads && time.Since(c.heard) < activeFor {
			room--
		}
	}
	opened := max(0, min(room, len(f.waiting)))
	f.open = append(f.open, f.waiting[:opened]...)
	f.waiting = f.waiting[opened:]
}

// isHopeless reports whether a screen, or a second look, should give a conversation up.
func (f *firstContact) isHopeless(c *conversation) bool {
	givesUpEarly := f.config.Contact.Screen || f.config.Contact.Fine
	return givesUpEarly && c.hopeless(time.Now(), patience(f.config))
}

// isPastHope reports whether all has been silent for too long, or no conversation is left that could still succeed.
func (f *firstContact) isPastHope() bool {
	if time.Since(f.heard) > patience(f.config) {
		return true
	}
	mayStillSucceed := func(c *conversation) bool { return !c.reported && !f.isHopeless(c) }
	return len(f.waiting) == 0 && !slices.ContainsFunc(f.open, mayStillSucceed)
}

func (f *firstContact) giveUp(c *conversation) {
	failure := c.progress(time.Now())
	failure.Resent = host.This.Counters().Since(f.countersBefore).Resent()
	c.reported = true
	f.failures = append(f.failures, failure)
	f.watchdog.tell(&failure)
}

// finish gives up the open conversations that this rank leads. Those that it follows may not have had their turn.
func (f *firstContact) finish() {
	for _, c := range f.open {
		if c.leads && !c.reported {
			f.giveUp(c)
		}
	}
	f.finished = true
	f.watchdog.enter(wire.Idle)
	f.watchdog.tell(nil)
}

// pause leaves the core to other ranks between polls.
func (f *firstContact) pause() {
	silence := time.Since(f.heard)
	if silence >= spinFor {
		sleep(min(silence/sleepDivisor, f.world.LongestSleep()/longestSleepDivisor))
		return
	}
	if !f.finished {
		f.watchdog.enter(wire.Contacting)
	}
	_, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0)
}

// sleep waits on the calling thread's own timer. time.Sleep would use the runtime's, which is set to be late.
func sleep(span time.Duration) {
	left := unix.NsecToTimespec(span.Nanoseconds())
	for unix.Nanosleep(&left, &left) == unix.EINTR {
	}
}
