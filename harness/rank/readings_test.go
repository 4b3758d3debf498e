package rank

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"commbench/kernels/catalog"
)

func TestOneMaximumGivesEveryCombination(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		entered := rapid.SliceOfNDistinct(rapid.Int64Range(0, 1e11), 2, 40, rapid.ID).Draw(t, "entered")
		ranks := len(entered)
		lastIn := slices.Max(entered)
		all := newReadings(1, ranks, true)
		var left, took []int64
		for rank := range ranks {
			left = append(left, lastIn+rapid.Int64Range(1, 1e9).Draw(t, "after"))
			took = append(took, left[rank]-entered[rank])
			mine := newReadings(1, ranks, true)
			mine.times()[0] = took[rank]
			mine.setStay(0, rank, entered[rank], left[rank])
			mine.setStatus(int64(rank), rank == 1)
			if rank == 0 {
				copy(all.values, mine.values)
			}
			for i, value := range mine.values {
				all.values[i] = max(all.values[i], value)
			}
		}

		got := slices.Concat(
			all.combine(catalog.SlowestRank),
			all.combine(catalog.FirstToLastArrival),
			all.combine(catalog.LastArrivalToLastExit),
			[]int64{entered[all.lastIn(0).rank], left[all.lastOut(0).rank], all.clockErrorNs()},
		)
		lastOut := slices.Max(left)
		want := []int64{
			slices.Max(took), lastIn - slices.Min(entered), lastOut - lastIn, lastIn, lastOut, int64(ranks - 1),
		}
		if !slices.Equal(got, want) || !all.damaged() {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
