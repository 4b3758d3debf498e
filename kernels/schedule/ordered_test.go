package schedule

import (
	"testing"

	"pgregory.net/rapid"
)

// An exchange plays the ranks' moves out. Each move needs its partners' matching ones.
type exchange struct {
	hostOf []int
	// moves has what is left for each rank, and turns counts the turns that it was passed and has not used.
	moves     [][]Move
	turns     []int
	delivered map[[2]int]bool
}

// inviting returns the rank whose block this rank is ready to receive, or Nobody.
func (e *exchange) inviting(rank int) int {
	if len(e.moves[rank]) == 0 || e.moves[rank][0].TurnFrom != Nobody {
		return Nobody
	}
	return int(e.moves[rank][0].From)
}

// crowdedHost returns a host that two blocks from other hosts could enter at once, or Nobody.
func (e *exchange) crowdedHost() int {
	entering := map[int]int{}
	for rank, host := range e.hostOf {
		if sender := e.inviting(rank); sender != Nobody && e.hostOf[sender] != host {
			entering[host]++
		}
		if entering[host] > 1 {
			return host
		}
	}
	return Nobody
}

// advance does the next part of a rank's move, and reports whether it could.
func (e *exchange) advance(rank int) bool {
	if len(e.moves[rank]) == 0 {
		return false
	}
	move := &e.moves[rank][0]
	switch {
	case move.TurnFrom != Nobody:
		if e.turns[rank] == 0 {
			return false
		}
		e.turns[rank]--
		move.TurnFrom = Nobody
	case move.To != Nobody && e.inviting(int(move.To)) == rank:
		e.delivered[[2]int{rank, int(move.To)}] = true
		e.moves[move.To][0].From = Nobody
		move.To = Nobody
	case move.To == Nobody && move.From == Nobody:
		if move.TurnTo != Nobody {
			e.turns[move.TurnTo]++
		}
		e.moves[rank] = e.moves[rank][1:]
	default:
		return false
	}
	return true
}

func (e *exchange) advanceAll() (advanced bool) {
	for rank := range e.hostOf {
		if e.advance(rank) {
			advanced = true
		}
	}
	return advanced
}

func TestOrderedExchangeDeliversAllWithoutCrowding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		hostOf := rapid.SliceOfN(rapid.IntRange(0, 3), 2, 10).Draw(t, "hosts")
		ranks := len(hostOf)
		e := &exchange{hostOf: hostOf, turns: make([]int, ranks), delivered: map[[2]int]bool{}}
		for rank := range ranks {
			e.moves = append(e.moves, OrderedMoves(hostOf, rank))
		}
		for advanced := true; advanced; advanced = e.advanceAll() {
			if host := e.crowdedHost(); host != Nobody {
				t.Fatalf("two blocks enter host %d at once", host)
			}
		}
		if len(e.delivered) != ranks*(ranks-1) {
			t.Fatalf("%d of %d blocks arrived", len(e.delivered), ranks*(ranks-1))
		}
	})
}
