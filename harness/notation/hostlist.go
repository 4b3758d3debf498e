package notation

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

const (
	// MaxHosts is the most hosts that a list may name.
	MaxHosts = 100_000
	// longestName is the limit of the DNS.
	longestName = 253
)

// ErrTooManyHosts says that a list or a file names more than MaxHosts.
var ErrTooManyHosts = fmt.Errorf("more than %d hosts", MaxHosts)

var (
	hostName    = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.-]*$`)
	brackets    = regexp.MustCompile(`\[[^\[\]]*\]`)
	numberRange = regexp.MustCompile(`^(\d{1,9})(?:-(\d{1,9}))?$`)
)

// IsHostName reports whether a host can have that name.
func IsHostName(name string) bool { return len(name) <= longestName && hostName.MatchString(name) }

// Expand reads a host list in Slurm's notation, such as login,node[01-08,12].
func Expand(text string) ([]string, error) {
	var hosts []string
	for _, item := range splitList(text) {
		names, err := expandItem(item)
		if err != nil {
			return nil, err
		}
		hosts = append(hosts, names...)
		if len(hosts) > MaxHosts {
			return nil, ErrTooManyHosts
		}
	}
	return hosts, nil
}

// expandItem reads one name, which may have several brackets, as in rack[1-2]node[01-08].
func expandItem(item string) ([]string, error) {
	// Each bracket stands for at least one digit, so this refuses a bad name before a great many of it are made.
	shortest := brackets.ReplaceAllString(item, "0")
	if !IsHostName(shortest) {
		return nil, fmt.Errorf("%.80q is not a host name or a range such as node[01-08]", item)
	}

	names := []string{""}
	rest := item
	for strings.Contains(rest, "[") {
		literal, afterOpening, _ := strings.Cut(rest, "[")
		ranges, afterClosing, _ := strings.Cut(afterOpening, "]")
		numbers, err := expandNumbers(ranges)
		if err != nil {
			return nil, fmt.Errorf("%.80s: %w", item, err)
		}
		if len(names)*len(numbers) > MaxHosts {
			return nil, ErrTooManyHosts
		}
		names = withEachNumber(names, literal, numbers)
		rest = afterClosing
	}
	for i := range names {
		names[i] += rest
	}
	return names, nil
}

// withEachNumber continues each name with a literal, and then with each of the numbers.
func withEachNumber(names []string, literal string, numbers []string) []string {
	longer := make([]string, 0, len(names)*len(numbers))
	for _, name := range names {
		for _, number := range numbers {
			longer = append(longer, name+literal+number)
		}
	}
	return longer
}

// expandNumbers reads what stands within one pair of brackets.
func expandNumbers(ranges string) ([]string, error) {
	var numbers []string
	for part := range strings.SplitSeq(ranges, ",") {
		ends := numberRange.FindStringSubmatch(strings.TrimSpace(part))
		if ends == nil {
			return nil, fmt.Errorf("%q is not a number or a range such as 01-08", part)
		}
		first, last := ends[1], cmp.Or(ends[2], ends[1])
		low, _ := strconv.Atoi(first)
		high, _ := strconv.Atoi(last)
		if low > high {
			return nil, fmt.Errorf("the range %s is reversed", part)
		}
		if len(numbers)+high-low >= MaxHosts {
			return nil, ErrTooManyHosts
		}
		for n := low; n <= high; n++ {
			numbers = append(numbers, paddedLike(first, n))
		}
	}
	return numbers, nil
}

// paddedLike writes a number of a range, with zeros in front until it is as long as the range's first number.
func paddedLike(first string, number int) string { return fmt.Sprintf("%0*d", len(first), number) }
