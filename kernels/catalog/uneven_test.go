package catalog

import (
	"slices"
	"testing"

	"commbench/kernels/pattern"
)

func TestSkewedBlocksDifferAndKeepTheirTotal(t *testing.T) {
	at := Place{Variant: Alltoallv.Variant(), Rank: 1, Ranks: 5, Bytes: 1004}
	at.Type = "int32"
	at.Options = at.Options.With("counts", "skewed")
	var sizes []int64
	for _, block := range Alltoallv.Sends(at) {
		sizes = append(sizes, block.Bytes)
	}
	if want := []int64{1604, 1004, 404, 804, 1204}; !slices.Equal(sizes, want) {
		t.Errorf("got %v, want %v", sizes, want)
	}
	if total := pattern.TotalBytes(Alltoallv.Receives(at)); total != 5*at.Bytes {
		t.Errorf("the rank receives %d bytes", total)
	}
}
