package schedule

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestEachRankIsItsNeighboursNeighbour(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ranks := rapid.IntRange(2, 200).Draw(t, "ranks")
		grid := Grid(ranks, rapid.IntRange(1, 3).Draw(t, "dimensions"))
		for rank := range ranks {
			if got := Neighbours(grid, rank); len(got) != len(Neighbours(grid, 0)) || len(got) == 0 {
				t.Fatalf("rank %d of %v has the neighbours %v", rank, grid, got)
			}
			for _, other := range Neighbours(grid, rank) {
				if other >= ranks || !slices.Contains(Neighbours(grid, other), rank) {
					t.Fatalf("in %v, rank %d has the neighbour %d", grid, rank, other)
				}
			}
		}
	})
	if got := Grid(64, 3); !slices.Equal(got, []int{4, 4, 4}) {
		t.Error(got)
	}
}
