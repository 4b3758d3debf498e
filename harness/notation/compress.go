package notation

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var lastNumber = regexp.MustCompile(`^(.*?)(\d{1,9})$`)

// A numberedHost is a name, divided before the number at its end. A name without one has no digits.
type numberedHost struct {
	prefix, digits string
	number         int
}

func numbered(host string) numberedHost {
	parts := lastNumber.FindStringSubmatch(host)
	if parts == nil {
		return numberedHost{prefix: host}
	}
	number, _ := strconv.Atoi(parts[2])
	return numberedHost{prefix: parts[1], digits: parts[2], number: number}
}

func compareNumbered(a, b numberedHost) int {
	return cmp.Or(
		cmp.Compare(a.prefix, b.prefix),
		cmp.Compare(len(a.digits), len(b.digits)),
		cmp.Compare(a.number, b.number),
	)
}

// Compress writes a set of hosts in Slurm's notation.
func Compress(hosts []string) string {
	sorted := make([]numberedHost, len(hosts))
	for i, host := range hosts {
		sorted[i] = numbered(host)
	}
	slices.SortFunc(sorted, compareNumbered)
	sorted = slices.Compact(sorted)

	var items []string
	for len(sorted) > 0 {
		first := sorted[0]
		count := countSharingPrefix(sorted)
		if count == 1 {
			items = append(items, first.prefix+first.digits)
		} else {
			items = append(items, first.prefix+"["+compressNumbers(sorted[:count])+"]")
		}
		sorted = sorted[count:]
	}
	return strings.Join(items, ",")
}

// countSharingPrefix counts the hosts at the start that fit within one pair of brackets.
func countSharingPrefix(hosts []numberedHost) int {
	first := hosts[0]
	if first.digits == "" {
		return 1
	}
	count := 1
	for count < len(hosts) && hosts[count].prefix == first.prefix {
		count++
	}
	return count
}

// compressNumbers writes what stands within one pair of brackets.
func compressNumbers(hosts []numberedHost) string {
	var ranges []string
	for len(hosts) > 0 {
		first := hosts[0]
		count := 1
		for count < len(hosts) && hosts[count].digits == paddedLike(first.digits, first.number+count) {
			count++
		}
		if count == 1 {
			ranges = append(ranges, first.digits)
		} else {
			ranges = append(ranges, first.digits+"-"+hosts[count-1].digits)
		}
		hosts = hosts[count:]
	}
	return strings.Join(ranges, ",")
}
