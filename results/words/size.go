package words

import (
	"fmt"
	"strconv"

	"github.com/docker/go-units"
)

// A Size is a message size, which people read as 4K and programs as 4096.
// It is never rounded, since a step in a curve can lie between two sizes that are one byte apart.
type Size int64

var binaryUnits = []struct {
	prefix string
	bytes  Size
}{{"G", units.GiB}, {"M", units.MiB}, {"K", units.KiB}}

var decimalUnits = []string{"B", "kB", "MB", "GB", "TB", "PB", "EB"}

// inLargestUnit counts the size in the largest unit that divides it. The prefix is empty for bytes.
func (s Size) inLargestUnit() (count, prefix string) {
	for _, unit := range binaryUnits {
		if s >= unit.bytes && s%unit.bytes == 0 {
			return strconv.FormatInt(int64(s/unit.bytes), 10), unit.prefix
		}
	}
	return strconv.FormatInt(int64(s), 10), ""
}

// String gives the size as users type it: 8, 4K.
func (s Size) String() string {
	count, prefix := s.inLargestUnit()
	return count + prefix
}

// Text gives the size for use in a sentence: 8 B, 4 KiB.
func (s Size) Text() string {
	count, prefix := s.inLargestUnit()
	if prefix == "" {
		return count + " B"
	}
	return count + " " + prefix + "iB"
}

// Bytes gives a message size for use in a sentence, as Size.Text does.
func Bytes(bytes int64) string { return Size(bytes).Text() }

// Volume prints bytes in powers of ten, as rates are.
func Volume(bytes int64) string {
	if bytes < units.KB {
		return fmt.Sprintf("%d B", bytes)
	}
	value := float64(bytes)
	unit := 0
	for value >= units.KB {
		value /= units.KB
		unit++
	}
	return Number(value) + " " + decimalUnits[unit]
}

// SizeRange names the range from the first size to the last.
func SizeRange(sizes []int64) string {
	if len(sizes) == 1 {
		return "at " + Bytes(sizes[0])
	}
	return fmt.Sprintf("from %s to %s", Bytes(sizes[0]), Bytes(sizes[len(sizes)-1]))
}
