package notation

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// MaxHosts is the most hosts that a list may name.
const MaxHosts = 100_000

const longestName = 253

var (
	hostName    = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.-]*$`)
	numberRange = regexp.MustCompile(`^(\d{1,9})(?:-(\d{1,9}))?$`)
	lastNumber  = regexp.MustCompile(`^(.*?)(\d{1,9})$`)

	ErrTooManyHosts = fmt.Errorf("more than %d hosts", MaxHosts)
)

// splitList divides a list at the commas and spaces that lie outside brackets.
func splitList(text string) []string {
	inside := false
	return strings.FieldsFunc(text, func(r rune) bool {
		inside = r == '[' || inside && r != ']'
		return !inside && strings.ContainsRune(", \t\r\n", r)
	})
}

// Expand reads a host list in Slurm's notation, such as login,node[01-08,12].
func Expand(text string) ([]string, error) {
	var hosts []string
	for _, item := range splitList(text) {
		names, err := expandItem(item)
		if err != nil {
			return nil, err
		}
		if hosts = append(hosts, names...); len(hosts) > MaxHosts {
			return nil, ErrTooManyHosts
		}
	}
	return hosts, nil
}

func expandItem(item string) ([]string, error) {
	// Each bracket stands for at least one digit, so this refuses a bad name before a great many of it are made.
	if shape := brackets.ReplaceAllString(item, "0"); !hostName.MatchString(shape) || len(shape) > longestName {
		return nil, fmt.Errorf("%.80q is not a host name or a range such as node[01-08]", item)
	}
	names := []string{""}
	for rest := item; rest != ""; {
		literal, after, bracketed := strings.Cut(rest, "[")
		numbers := []string{""}
		if rest = ""; bracketed {
			var ranges string
			var err error
			ranges, rest, _ = strings.Cut(after, "]")
			if numbers, err = expandNumbers(ranges); err != nil {
				return nil, fmt.Errorf("%.80s: %w", item, err)
			}
		}
		if len(names)*len(numbers) > MaxHosts {
			return nil, ErrTooManyHosts
		}
		longer := make([]string, 0, len(names)*len(numbers))
		for _, name := range names {
			for _, number := range numbers {
				longer = append(longer, name+literal+number)
			}
		}
		names = longer
	}
	return names, nil
}

var brackets = regexp.MustCompile(`\[[^\[\]]*\]`)

func expandNumbers(ranges string) ([]string, error) {
	var numbers []string
	for part := range strings.SplitSeq(ranges, ",") {
		ends := numberRange.FindStringSubmatch(strings.TrimSpace(part))
		if ends == nil {
			return nil, fmt.Errorf("%q is not a number or a range such as 01-08", part)
		}
		low, _ := strconv.Atoi(ends[1])
		high, _ := strconv.Atoi(cmp.Or(ends[2], ends[1]))
		if low > high {
			return nil, fmt.Errorf("the range %s is reversed", part)
		}
		if len(numbers)+high-low >= MaxHosts {
			return nil, ErrTooManyHosts
		}
		for n := low; n <= high; n++ {
			numbers = append(numbers, fmt.Sprintf("%0*d", len(ends[1]), n))
		}
	}
	return numbers, nil
}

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
	return numberedHost{parts[1], parts[2], number}
}

// Compress writes a set of hosts in Slurm's notation.
func Compress(hosts []string) string {
	sorted := make([]numberedHost, len(hosts))
	for i, host := range hosts {
		sorted[i] = numbered(host)
	}
	slices.SortFunc(sorted, func(a, b numberedHost) int {
		return cmp.Or(cmp.Compare(a.prefix, b.prefix), cmp.Compare(len(a.digits), len(b.digits)), cmp.Compare(a.number, b.number))
	})
	sorted = slices.Compact(sorted)
	var items []string
	for len(sorted) > 0 {
		alike := 1
		for alike < len(sorted) && sorted[0].digits != "" && sorted[alike].prefix == sorted[0].prefix {
			alike++
		}
		if alike == 1 {
			items = append(items, sorted[0].prefix+sorted[0].digits)
		} else {
			items = append(items, sorted[0].prefix+"["+compressNumbers(sorted[:alike])+"]")
		}
		sorted = sorted[alike:]
	}
	return strings.Join(items, ",")
}

func compressNumbers(hosts []numberedHost) string {
	var ranges []string
	for len(hosts) > 0 {
		first, run := hosts[0], 1
		for run < len(hosts) && hosts[run].digits == fmt.Sprintf("%0*d", len(first.digits), first.number+run) {
			run++
		}
		if run == 1 {
			ranges = append(ranges, first.digits)
		} else {
			ranges = append(ranges, first.digits+"-"+hosts[run-1].digits)
		}
		hosts = hosts[run:]
	}
	return strings.Join(ranges, ",")
}

// SameHost reports whether two names are one, whatever their case and whether or not one has its domain.
func SameHost(a, b string) bool {
	a, b = strings.ToLower(a), strings.ToLower(b)
	return a == b || strings.HasPrefix(a, b+".") || strings.HasPrefix(b, a+".")
}
