package catalog

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"commbench/results"
)

func variantWith(k *Kernel, name, value string) results.Variant {
	variant := k.Variant()
	variant.Options = variant.Options.With(name, value)
	return variant
}

func TestAModeNeedsItsOwnFunction(t *testing.T) {
	for want, variant := range map[string]results.Variant{
		"MPI_Ireduce_scatter_block": variantWith(ReduceScatter, "mode", "nonblocking"),
		"MPI_Ineighbor_alltoall":    variantWith(Halo, "mode", "nonblocking"),
		"MPI_Barrier_init":          variantWith(Barrier, "mode", "persistent"),
	} {
		if form := Of(variant); form.Needs[0] != want || !form.Has(Overlap) {
			t.Errorf("%v needs %v", variant, form.Needs)
		}
	}
	if Barrier.Has(Overlap) || Barrier.Needs[0] != "MPI_Barrier" {
		t.Error("a form has changed its kernel")
	}
}

func TestTheSuiteHasEveryKernelAndNoConflict(t *testing.T) {
	suite := Suite()
	for _, k := range All {
		if !k.Hidden && !slices.Contains(suite, k.Variant()) {
			t.Errorf("%s is missing", k.Name)
		}
	}
	for _, variant := range suite {
		if conflict := Of(variant).Conflict; conflict != "" {
			t.Errorf("%v: %s", variant, conflict)
		}
	}
}

func TestEachRankIsItsNeighboursNeighbour(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ranks := rapid.IntRange(2, 200).Draw(t, "ranks")
		grid := gridOf(ranks, rapid.IntRange(1, 3).Draw(t, "dimensions"))
		for rank := range ranks {
			if got := neighbours(grid, rank); len(got) != len(neighbours(grid, 0)) || len(got) == 0 {
				t.Fatalf("rank %d of %v has the neighbours %v", rank, grid, got)
			}
			for _, other := range neighbours(grid, rank) {
				if other >= ranks || !slices.Contains(neighbours(grid, other), rank) {
					t.Fatalf("in %v, rank %d has the neighbour %d", grid, rank, other)
				}
			}
		}
	})
	if got := gridOf(64, 3); !slices.Equal(got, []int{4, 4, 4}) {
		t.Error(got)
	}
}

// The figures are for 8 ranks, in messages of the size. nccl-tests counts the whole vector where we count one block.
func TestBusAndLinkLoads(t *testing.T) {
	oneEach := []int{0, 1, 2, 3, 4, 5, 6, 7}
	fourEach := []int{0, 0, 0, 0, 1, 1, 1, 1}
	for kernel, want := range map[*Kernel]struct{ bus, linkOfFourEach float64 }{
		Allreduce:     {1.75, 1},
		Reduce:        {1, 1},
		Bcast:         {1, 1},
		Allgather:     {7, 4},
		ReduceScatter: {7, 4},
		Gather:        {7, 4},
		Scatter:       {7, 4},
		Alltoall:      {7, 16},
		Sendrecv:      {1, 1},
		Exchange:      {2, 2},
	} {
		at := Place{Variant: kernel.Variant(), Ranks: 8, HostOf: oneEach}
		if bus, link := kernel.BusMessages(8), kernel.LinkMessages(at); bus != want.bus || link != want.bus {
			t.Errorf("%s: bus %v, and link %v with one rank a host", kernel.Name, bus, link)
		}
		at.HostOf = fourEach
		if link := kernel.LinkMessages(at); link != want.linkOfFourEach {
			t.Errorf("%s: link %v with four ranks a host", kernel.Name, link)
		}
	}
	if link := BiBandwidth.LinkMessages(Place{Ranks: 8, HostOf: fourEach}); link != 4 {
		t.Errorf("four streams each way load one direction with %v", link)
	}
}

func TestStridedDataArrivesInItsPiecesAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		at := Place{Variant: variantWith(PingPong, "layout", "strided"), Rank: 1, Ranks: 2}
		at.Bytes = rapid.Int64Range(1, 20000).Draw(t, "bytes")
		form := Of(at.Variant)
		data := form.Data(Payload{Epoch: 3, Ranks: 2}, at, 1)
		block := form.Receives(at)[0]
		sent, received := make([]byte, block.Bytes), make([]byte, block.Bytes)
		data.Fill(sent, block)
		data.Poison(received)
		if data.Check(received, block) == nil || data.Check(sent, block) == nil {
			t.Fatal("no data, or data in the gaps, has passed")
		}
		piece := PieceBytes(at.Bytes)
		for offset := int64(0); offset < block.Bytes; offset += 2 * piece {
			copy(received[offset:][:piece], sent[offset:])
		}
		if damage := data.Check(received, block); damage != nil {
			t.Fatal(damage)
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
		data := Accumulate.Data(payload, Place{Rank: 1, Ranks: 2}, calls).(updateData)
		window := make([]byte, 4)
		data.afterCalls(calls-1).Fill(window, Block{})
		if data.Check(window, Block{}) == nil {
			t.Fatal("it has passed")
		}
	})
}

func TestOverlapIsTheShareOfTheTimeThatIsHidden(t *testing.T) {
	for exposedUs, want := range map[float64]float64{0: 100, 25: 75, 100: 0, 130: 0} {
		if got := Overlap.Value(Median{Us: exposedUs, AgainstUs: 100}); math.Abs(got-want) > 1e-9 {
			t.Errorf("%v of 100 us exposed gives %v%%", exposedUs, got)
		}
	}
}
