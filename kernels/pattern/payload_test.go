package pattern

import (
	"testing"

	"pgregory.net/rapid"
)

func drawPayload(t *rapid.T) Payload {
	return Payload{Epoch: rapid.Uint64Range(1, 1e6).Draw(t, "epoch"), Ranks: 4, Type: byteType}
}

func TestAnyDamageIsFoundAtItsOffset(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		payload := drawPayload(t)
		block := Block{From: 1, Index: 2}
		buffer := make([]byte, rapid.IntRange(1, 40000).Draw(t, "size"))
		offset := rapid.IntRange(0, len(buffer)-1).Draw(t, "offset")
		for name, spoil := range map[string]func([]byte){
			"a wrong bit": func(rest []byte) { rest[0] ^= 1 },
			"zeros":       func(rest []byte) { clear(rest) },
			"poison":      payload.Poison,
		} {
			payload.Fill(buffer, block)
			if damage := payload.Check(buffer, block); damage != nil {
				t.Fatalf("right data was refused: %v", damage)
			}
			spoil(buffer[offset:])
			if damage := payload.Check(buffer, block); damage == nil || damage.Offset != offset {
				t.Fatalf("%s: got %v", name, damage)
			}
		}
	})
}

func TestOtherDataDoesNotPass(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		payload := drawPayload(t)
		block := Block{From: 1, Index: 2}
		buffer := make([]byte, rapid.IntRange(5, 40000).Draw(t, "size"))
		for whose, fill := range map[string]func(){
			"another team's":    func() { Payload{Team: 1, Epoch: payload.Epoch}.Fill(buffer, block) },
			"another message's": func() { Payload{Epoch: payload.Epoch + 8}.Fill(buffer, block) },
			"another rank's":    func() { payload.Fill(buffer, Block{From: 2, Index: 2}) },
			"another block's":   func() { payload.Fill(buffer, Block{From: 1, Index: 3}) },
		} {
			fill()
			if payload.Check(buffer, block) == nil {
				t.Fatal(whose, "data passed")
			}
		}
	})
}

// A library may reduce in any order, so the result must be exact in the narrowest type.
func TestAReductionIsExactInAFloat(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		payload := drawPayload(t)
		payload.Ranks = rapid.IntRange(2, 3000).Draw(t, "ranks")
		payload.Op = new(rapid.SampledFrom(Ops).Draw(t, "op"))
		element := rapid.IntRange(0, tileElements-1).Draw(t, "element")
		values := make([]int64, element+1)
		payload.values(Block{From: Everyone}, values)
		result := values[element]
		if result == 0 || max(result, -result) > exactInFloat {
			t.Fatal(result)
		}
	})
}

func TestOneLostUpdateShowsEvenInAFloat(t *testing.T) {
	const mostCalls = 2048
	if largestInitial+mostCalls*largestOperand > exactInFloat {
		t.Error("a batch's sums would be rounded")
	}
	rapid.Check(t, func(t *rapid.T) {
		calls := rapid.Int64Range(1, mostCalls).Draw(t, "calls")
		payload := Payload{Epoch: rapid.Uint64().Draw(t, "epoch"), Ranks: 2, Type: FindType("float")}
		data := payload.Updated(Sum, true, calls).(updateData)
		window := make([]byte, 4)
		data.afterCalls(calls-1).Fill(window, Block{})
		if data.Check(window, Block{}) == nil {
			t.Fatal("it has passed")
		}
	})
}
