package graph

import (
	"maps"
	"testing"

	"pgregory.net/rapid"
)

func TestATableHoldsWhatAMapDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		hosts := rapid.IntRange(1, 300).Draw(t, "hosts")
		table := NewTable[int32](hosts)
		want := map[int]int32{}
		for _, dst := range rapid.SliceOfN(rapid.IntRange(0, hosts-1), hosts/2, 2*hosts).Draw(t, "destinations") {
			*table.Place(Edge{Dst: dst})++
			want[dst]++
		}
		if got := maps.Collect(table.Row(0)); !maps.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
		for dst := range hosts {
			if got := table.At(Edge{Dst: dst}); got != want[dst] {
				t.Fatalf("got %d at %d, want %d", got, dst, want[dst])
			}
		}
	})
}
