// Package notation reads what users type and save: sizes, rates, host lists, host files, topologies and specs.
package notation

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/docker/go-units"
)

const (
	// MaxSize is the largest message: MPI counts are 32-bit.
	MaxSize = math.MaxInt32
	// MaxSizes is the most sizes that one sweep may have.
	MaxSizes = 10000
)

var (
	sizeForm  = regexp.MustCompile(`(?i)^(\d+|\d*\.\d+ ?[kmg]) ?([kmgt]i?b?|i?b)?$`)
	rangeForm = regexp.MustCompile(`^(.*?)\.\.([^+/*]*)(?:([+/*])(.*))?$`)

	errTooManySizes = fmt.Errorf("more than %d sizes: use a larger step", MaxSizes)
)

// Size reads a number of bytes such as 40K. K is 1024.
func Size(text string) (int64, error) {
	text = strings.TrimSpace(text)
	size, err := units.RAMInBytes(text)
	if err != nil || !sizeForm.MatchString(text) {
		return 0, fmt.Errorf("%q is not a size: write bytes, or a number with K, M or G", text)
	}
	if size < 0 || size > MaxSize {
		return 0, fmt.Errorf("%s is past the largest message, %d bytes (MPI counts are 32-bit): choose a size under 2G", text, MaxSize)
	}
	return size, nil
}

// Sizes reads a comma-separated list of sizes and ranges, and returns them in rising order.
// A range doubles (1K..4M), steps (0..8K+512), multiplies (1..4M*4) or has several points a doubling (1K..4M/4).
func Sizes(text string) ([]int64, error) {
	var sizes []int64
	for item := range strings.SplitSeq(text, ",") {
		parts := rangeForm.FindStringSubmatch(item)
		if parts == nil {
			parts = []string{item, item, item, "", ""}
		}
		more, err := sizeRange(parts[1], parts[2], parts[3], parts[4])
		if err != nil {
			return nil, err
		}
		if sizes = append(sizes, more...); len(sizes) > MaxSizes {
			return nil, errTooManySizes
		}
	}
	slices.Sort(sizes)
	return slices.Compact(sizes), nil
}

func sizeRange(from, to, operator, operand string) ([]int64, error) {
	low, err := Size(from)
	if err != nil {
		return nil, err
	}
	high, err := Size(to)
	if err != nil {
		return nil, err
	}
	if low > high {
		return nil, fmt.Errorf("the range %s..%s is reversed: write %s..%s", from, to, to, from)
	}
	nth, err := progression(low, operator, operand)
	if err != nil {
		return nil, err
	}
	sizes := []int64{low}
	for i := 0.0; math.Round(nth(i)) <= float64(high); i++ {
		if size := int64(math.Round(nth(i))); size > sizes[len(sizes)-1] {
			sizes = append(sizes, size)
		}
		if len(sizes) > MaxSizes {
			return nil, errTooManySizes
		}
	}
	return sizes, nil
}

func progression(low int64, operator, operand string) (func(i float64) float64, error) {
	if operator == "" {
		operator, operand = "*", "2"
	}
	by, err := Size(operand)
	first, step := float64(max(low, 1)), float64(by)
	switch {
	case err != nil:
		return nil, err
	case operator == "+" && by > 0:
		return func(i float64) float64 { return float64(low) + i*step }, nil
	case operator == "*" && by > 1:
		return func(i float64) float64 { return first * math.Pow(step, i) }, nil
	case operator == "/" && by > 0 && by <= 256:
		return func(i float64) float64 { return first * math.Exp2(i/step) }, nil
	}
	return nil, errors.New("a range takes a step of at least 1 (+512), a factor of at least 2 (*4), or 1 to 256 points a doubling (/4)")
}

// Perturb adds, around each size, the sizes that many bytes below and above it.
func Perturb(sizes []int64, by int64) []int64 {
	all := slices.Clone(sizes)
	for _, size := range sizes {
		if size > 2*by && size+by <= MaxSize {
			all = append(all, size-by, size+by)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

var rateForm = regexp.MustCompile(`^([\d.]+) ?([kKmMgGtT])((?i:i?b(?:its?|ytes?)?))(?i:/s|ps)?$`)

// Rate reads a bandwidth such as 100MB/s or 10Gbit, and returns it in MB/s.
func Rate(text string) (float64, error) {
	parts := rateForm.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return 0, fmt.Errorf("%q is not a bandwidth: write it with its unit, as 100MB/s or 10Gbit/s", text)
	}
	value, err := strconv.ParseFloat(parts[1], 64)
	if err != nil || value <= 0 {
		return 0, fmt.Errorf("%q is not a bandwidth above zero", text)
	}
	unit, base := strings.ToLower(parts[3]), 1000.0
	if strings.HasPrefix(unit, "i") {
		base = 1024
	}
	switch small := strings.TrimLeft(parts[3], "iI") == "b"; {
	case strings.Contains(unit, "bit"), small && parts[2] < "a":
		value /= 8
	case small:
		return 0, fmt.Errorf("%q could be bits or bytes: write %[2]sB/s or %[2]sbit/s", text, parts[1]+strings.ToUpper(parts[2]))
	}
	return value * math.Pow(base, float64(1+strings.Index("kmgt", strings.ToLower(parts[2])))) / 1e6, nil
}

// Percent reads a share such as 5%, and returns it as a fraction.
func Percent(text string) (float64, error) {
	number, marked := strings.CutSuffix(strings.TrimSpace(text), "%")
	value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil || !marked && value != 0 || !(value >= 0 && value <= 1000) {
		return 0, fmt.Errorf("%q is not a percentage: write it as 5%%", text)
	}
	return value / 100, nil
}
