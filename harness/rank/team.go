package rank

import (
	"time"

	"commbench/harness/clock"
	"commbench/mpibind"
)

const (
	tagClock  = 101
	exchanges = 12
	// staleAfter is how old a reading of the clock may be when a batch starts.
	staleAfter = 100 * time.Millisecond
)

// A team is the ranks that run a kernel together, with their common clock, which is the first rank's.
type team struct {
	comm          mpibind.Comm
	ranks, hostOf []int
	// number is this team's alone, and epoch counts its fillings of a buffer, so that no two carry the same data.
	number, epoch uint64
	clock         clock.Model
	// origin is the common time just before the clocks were last synchronised.
	origin int64
}

func (t *team) clockIsStale() bool { return mpibind.Now()-t.origin > int64(staleAfter) }

// sinceOrigin converts a local time. The result is small enough to be multiplied by a number of ranks.
func (t *team) sinceOrigin(local int64) int64 { return max(0, t.clock.Reference(local)-t.origin) }

// synchronise passes the time down a binomial tree.
func (t *team) synchronise() {
	parent, children := clock.Tree(t.comm.Rank, t.comm.Size)
	if parent < 0 {
		t.origin = mpibind.Now()
	} else {
		t.learn(parent)
	}
	for _, child := range children {
		for range t.exchangesWith(child) {
			t.comm.Receive(nil, child, tagClock)
			now := mpibind.Now()
			t.comm.Send(sealed(t.clock.Reference(now), t.clock.Error(now), now, t.origin), child, tagClock)
		}
	}
}

func (t *team) sharesClock(rank int) bool { return t.hostOf[rank] == t.hostOf[t.comm.Rank] }

func (t *team) exchangesWith(rank int) int {
	if t.sharesClock(rank) {
		return 1
	}
	return exchanges
}

func (t *team) learn(parent int) {
	var answer []int64
	var asked []clock.Exchange
	var parentError int64
	for range t.exchangesWith(parent) {
		message := make([]int64, 5)
		sent := mpibind.Now()
		t.comm.Send(nil, parent, tagClock)
		t.comm.Receive(message, parent, tagClock)
		answered := mpibind.Now()
		answer = unsealed(message)
		asked = append(asked, clock.Exchange{Sent: sent, Read: answer[0], Answered: answered})
		parentError = max(parentError, answer[1])
	}
	reading := clock.Best(asked)
	// Processes of one host can still have clocks of their own, and then the parent's does not fall within the exchange.
	if local := answer[2]; t.sharesClock(parent) && asked[0].Sent <= local && local <= asked[0].Answered {
		if reading = (clock.Reading{At: local, Offset: answer[0] - local}); reading.Offset == 0 && parentError == 0 {
			t.origin = answer[3]
			return
		}
	}
	reading.Error += parentError
	t.clock.Add(reading)
	t.origin = answer[3]
}
