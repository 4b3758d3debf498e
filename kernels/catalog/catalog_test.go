package catalog

import (
	"testing"

	"pgregory.net/rapid"
)

// The exchange is played out, with each move needing its partners' matching ones.
func TestOrderedExchangeDeliversAllWithoutCrowding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		hostOf := rapid.SliceOfN(rapid.IntRange(0, 3), 2, 10).Draw(t, "hosts")
		n := len(hostOf)
		moves, turns, delivered := make([][]Move, n), make([]int, n), map[[2]int32]bool{}
		for rank := range moves {
			moves[rank] = OrderedMoves(hostOf, rank)
		}
		for progress := true; progress; {
			progress = false
			inviting := map[int]int{}
			for rank, left := range moves {
				if len(left) > 0 && left[0].TurnFrom == Nobody && left[0].From != Nobody && hostOf[left[0].From] != hostOf[rank] {
					if inviting[hostOf[rank]]++; inviting[hostOf[rank]] > 1 {
						t.Fatalf("two blocks enter host %d at once", hostOf[rank])
					}
				}
			}
			for rank := range moves {
				if len(moves[rank]) == 0 {
					continue
				}
				switch m := &moves[rank][0]; {
				case m.TurnFrom != Nobody && turns[rank] > 0:
					m.TurnFrom, turns[rank], progress = Nobody, turns[rank]-1, true
				case m.TurnFrom != Nobody:
				case m.To != Nobody && len(moves[m.To]) > 0 && moves[m.To][0].TurnFrom == Nobody && moves[m.To][0].From == int32(rank):
					delivered[[2]int32{int32(rank), m.To}], progress = true, true
					moves[m.To][0].From, m.To = Nobody, Nobody
				case m.To == Nobody && m.From == Nobody:
					if moves[rank], progress = moves[rank][1:], true; m.TurnTo != Nobody {
						turns[m.TurnTo]++
					}
				}
			}
		}
		if len(delivered) != n*(n-1) {
			t.Fatalf("%d of %d blocks arrived", len(delivered), n*(n-1))
		}
	})
}

func TestAnyDamageIsFound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, block := Payload{Epoch: rapid.Uint64Range(1, 1e6).Draw(t, "epoch"), Ranks: 4, Type: Types[0]}, Block{From: 1, Index: 2}
		buffer := make([]byte, rapid.IntRange(1, 40000).Draw(t, "size"))
		at := rapid.IntRange(0, len(buffer)-1).Draw(t, "offset")
		if p.Fill(buffer, block); p.Check(buffer, block) != nil {
			t.Fatal("sound data was refused")
		}
		for _, damage := range []func(){func() { buffer[at] ^= 1 }, func() { clear(buffer[at:]) }, func() { p.Poison(buffer[at:]) }} {
			p.Fill(buffer, block)
			if damage(); p.Check(buffer, block) == nil || p.Check(buffer, block).Offset != at {
				t.Fatalf("got %v", p.Check(buffer, block))
			}
		}
		for _, other := range []Payload{{Team: 1, Epoch: p.Epoch}, {Epoch: p.Epoch + 8}} {
			if other.Fill(buffer, block); len(buffer) > 4 && p.Check(buffer, block) == nil {
				t.Fatal("another team's data, or another message's, passed")
			}
		}
		if p.Fill(buffer, Block{From: 2, Index: 2}); len(buffer) > 4 && p.Check(buffer, block) == nil {
			t.Fatal("another rank's data passed")
		}
	})
}
