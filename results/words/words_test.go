package words

import (
	"math"
	"strconv"
	"testing"

	"github.com/docker/go-units"
	"pgregory.net/rapid"
)

func checkTexts[T comparable](t *testing.T, text func(T) string, wanted map[T]string) {
	t.Helper()
	for value, want := range wanted {
		if got := text(value); got != want {
			t.Errorf("%v: got %q, want %q", value, got, want)
		}
	}
}

func TestNumbersHaveThreeDigitsAndNoExponent(t *testing.T) {
	checkTexts(t, Number, map[float64]string{0: "0", 1.5: "1.50", -12.34: "-12.3", 1e7: "10000000", 1e-5: "0.0000100"})
	checkTexts(t, Duration, map[float64]string{999: "999 us", 1500: "1.50 ms", 2e6: "2.00 s"})
}

func TestASmallShareIsNotZero(t *testing.T) {
	checkTexts(t, Percent, map[float64]string{3e-7: "0.00003%", 0: "0%", 0.0123: "1.2%", 0.0996: "10%", 1.234: "123%"})
}

func TestSizesAreExactAndVolumesAreRounded(t *testing.T) {
	checkTexts(t, Bytes, map[int64]string{0: "0 B", 1536: "1536 B", 4096: "4 KiB", 8193: "8193 B", 1 << 30: "1 GiB"})
	checkTexts(t, Volume, map[int64]string{999: "999 B", 1500: "1.50 kB", math.MaxInt64: "9.22 EB"})
}

func TestASizeCanBeTypedAgain(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bytes := rapid.Int64Range(0, 5000).Draw(t, "count") << rapid.IntRange(0, 30).Draw(t, "shift")
		text := Size(bytes).String()
		if got, err := units.RAMInBytes(text); err != nil || got != bytes {
			t.Errorf("%d was printed as %s", bytes, text)
		}
	})
}

func TestPlurals(t *testing.T) {
	checkTexts(t, func(n int) string { return Count(n, "launch") }, map[int]string{1: "1 launch", 2: "2 launches"})
	checkTexts(t, func(n int) string { return Count(n, "row") }, map[int]string{0: "0 rows", 1: "1 row"})
}

func TestLongListsCountTheRest(t *testing.T) {
	numbers := []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}
	checkTexts(t, func(n int) string { return List(numbers[:n], strconv.Itoa) }, map[int]string{
		0:  "",
		8:  "0, 1, 2, 3, 4, 5, 6, 7",
		10: "0, 1, 2, 3, 4, 5, 6, 7 and 2 more",
	})
	checkTexts(t, func(n int) string { return NameRanks(numbers[:n], []string{"n1"}) }, map[int]string{
		1: "rank 0 on n1",
		5: "rank 0 on n1, rank 1, rank 2, rank 3 and 1 more",
	})
}
