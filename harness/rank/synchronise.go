package rank

import (
	"time"

	"commbench/harness/clock"
	"commbench/harness/rank/relay"
	"commbench/mpibind"
)

const (
	tagClock = 101
	// exchangesBetweenHosts is how often a rank asks another host for the time. The quickest answer is used.
	exchangesBetweenHosts = 12
	// staleAfter is how old a reading of the clock may be when a batch starts.
	staleAfter = 100 * time.Millisecond
)

// A timeAnswer is what a rank tells one that asked it for the time.
type timeAnswer struct {
	// teamNs is the team's time, to within errorNs, and localNs is the answering rank's own time.
	teamNs, errorNs, localNs int64
	origin                   int64
}

func (a timeAnswer) message() []int64 { return relay.Sealed(a.teamNs, a.errorNs, a.localNs, a.origin) }

func timeAnswerIn(message []int64) timeAnswer {
	words := relay.Unsealed(message)
	return timeAnswer{teamNs: words[0], errorNs: words[1], localNs: words[2], origin: words[3]}
}

func (t *team) clockIsStale() bool { return mpibind.Now()-t.origin > int64(staleAfter) }

// sinceOrigin converts a local time. The result is small enough to be multiplied by a number of ranks.
func (t *team) sinceOrigin(local int64) int64 { return max(0, t.clock.Reference(local)-t.origin) }

// synchronise passes the first rank's time down a binomial tree.
func (t *team) synchronise() {
	parent, children := clock.Tree(t.comm.Rank, t.comm.Size)
	if parent < 0 {
		t.origin = mpibind.Now()
	} else {
		t.learnTime(parent)
	}
	for _, child := range children {
		for range t.exchangesWith(child) {
			t.tellTime(child)
		}
	}
}

func (t *team) sharesHost(rank int) bool { return t.hostOf[rank] == t.hostOf[t.comm.Rank] }

func (t *team) exchangesWith(rank int) int {
	if t.sharesHost(rank) {
		return 1
	}
	return exchangesBetweenHosts
}

func (t *team) tellTime(child int) {
	t.comm.Receive(nil, child, tagClock)
	now := mpibind.Now()
	answer := timeAnswer{teamNs: t.clock.Reference(now), errorNs: t.clock.Error(now), localNs: now, origin: t.origin}
	t.comm.Send(answer.message(), child, tagClock)
}

func (t *team) learnTime(parent int) {
	var answer timeAnswer
	var exchanges []clock.Exchange
	var parentError int64
	message := answer.message()
	for range t.exchangesWith(parent) {
		sent := mpibind.Now()
		t.comm.Send(nil, parent, tagClock)
		t.comm.Receive(message, parent, tagClock)
		answered := mpibind.Now()
		answer = timeAnswerIn(message)
		exchanges = append(exchanges, clock.Exchange{Sent: sent, Read: answer.teamNs, Answered: answered})
		parentError = max(parentError, answer.errorNs)
	}
	t.origin = answer.origin

	reading := clock.Best(exchanges)
	// Processes of one host can still have clocks of their own. The parent's then does not fall within the exchange.
	withinExchange := exchanges[0].Sent <= answer.localNs && answer.localNs <= exchanges[0].Answered
	if t.sharesHost(parent) && withinExchange {
		reading = clock.Reading{At: answer.localNs, Offset: answer.teamNs - answer.localNs}
		if reading.Offset == 0 && parentError == 0 {
			return // this rank reads the team's own clock
		}
	}
	reading.Error += parentError
	t.clock.Add(reading)
}
