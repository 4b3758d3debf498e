package words

import (
	"fmt"
	"strconv"
)

// A Size is a message size, which people read as 4K and programs as 4096.
type Size int64

func (s Size) String() string {
	for i, suffix := range []string{"G", "M", "K"} {
		if unit := Size(1) << (30 - 10*i); s >= unit && s%unit == 0 {
			return fmt.Sprintf("%d%s", s/unit, suffix)
		}
	}
	return strconv.FormatInt(int64(s), 10)
}

// Text gives the size for use in a sentence: 8 B, 4 KiB.
func (s Size) Text() string {
	text := s.String()
	if last := len(text) - 1; text[last] > '9' {
		return text[:last] + " " + text[last:] + "iB"
	}
	return text + " B"
}

func Bytes(bytes int64) string { return Size(bytes).Text() }

// Volume prints bytes in powers of ten, as rates are.
func Volume(bytes int64) string {
	value, unit := float64(bytes), 0
	for ; value >= 1000; value /= 1000 {
		unit++
	}
	if unit == 0 {
		return fmt.Sprintf("%d B", bytes)
	}
	return fmt.Sprintf("%s %cB", Number(value), " kMGTPE"[unit])
}

// SizeRange names the range from the first size to the last.
func SizeRange(sizes []int64) string {
	if len(sizes) == 1 {
		return "at " + Bytes(sizes[0])
	}
	return fmt.Sprintf("from %s to %s", Bytes(sizes[0]), Bytes(sizes[len(sizes)-1]))
}
