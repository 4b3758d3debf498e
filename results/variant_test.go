package results

import "testing"

// Two launches' variants are compared as they are, so the order of the flags must not show.
func TestOptionsDoNotDependOnTheirOrder(t *testing.T) {
	var none Options
	first := none.With("sync", "fence").With("counts", "skewed")
	second := none.With("counts", "even").With("sync", "fence").With("counts", "skewed")
	if first != "counts=skewed sync=fence" || second != first {
		t.Error(first, second)
	}
	if without := first.With("sync", "").With("counts", ""); without != none {
		t.Error(without)
	}
}
