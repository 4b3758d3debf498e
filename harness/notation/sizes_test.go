package notation

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestSizes(t *testing.T) {
	for text, want := range map[string]string{
		"1K..4K":               "[1024 2048 4096]",
		"40k, 0,8,3000,8":      "[0 8 3000 40960]",
		"0..4":                 "[0 1 2 4]",
		"0..1K+512":            "[0 512 1024]",
		"1..64*4":              "[1 4 16 64]",
		"4..16/2":              "[4 6 8 11 16]",
		"1.5KiB":               "[1536]",
		"2147483647":           "[2147483647]",
		"":                     "not a size",
		"8..1":                 "reversed",
		"2G":                   "32-bit",
		"99999999999999999999": "size",
		"-1":                   "not a size",
		"1..8*1":               "a range takes",
		"1..8/257":             "a range takes",
		"0..1M+1":              "use a larger step",
		"1.5":                  "not a size",
	} {
		if got := fmt.Sprint(Sizes(text)); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestPerturbLeavesOutSmallSizesAndThosePastTheLargest(t *testing.T) {
	got := Perturb([]int64{4, 64, MaxSize}, 3)
	if !slices.Equal(got, []int64{4, 61, 64, 67, MaxSize}) {
		t.Error(got)
	}
}

func FuzzSizes(f *testing.F) {
	f.Add("1K..4M/4,0")
	f.Fuzz(func(t *testing.T, text string) {
		sizes, err := Sizes(text)
		if err != nil {
			return
		}
		if !slices.IsSorted(sizes) || sizes[0] < 0 || sizes[len(sizes)-1] > MaxSize {
			t.Error(sizes)
		}
	})
}
