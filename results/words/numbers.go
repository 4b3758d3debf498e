package words

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Number prints a figure for people: three significant digits, and never an exponent.
func Number(x float64) string {
	if x == 0 || math.IsInf(x, 0) || math.IsNaN(x) {
		return fmt.Sprint(x)
	}
	return strconv.FormatFloat(x, 'f', max(0, 2-int(math.Floor(math.Log10(math.Abs(x))))), 64)
}

// Duration prints microseconds in the unit that suits them.
func Duration(us float64) string {
	switch {
	case us >= 1e6:
		return Number(us/1e6) + " s"
	case us >= 1e3:
		return Number(us/1e3) + " ms"
	}
	return Number(us) + " us"
}

// Count puts a number before a noun with a regular plural.
func Count[T int | int64](n T, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "ch"):
		noun += "e"
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Percent has two significant digits for a small share, and no decimals for a large one.
func Percent(share float64) string {
	if share >= 0.0995 || share <= 0 {
		return fmt.Sprintf("%.0f%%", 100*share)
	}
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.2g", 100*share), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64) + "%"
}
