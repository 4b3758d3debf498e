package launch

import (
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"commbench/results"
)

const (
	// maxNoise bounds what is kept of a library that prints without end.
	maxNoise = 2000
	// shownAlike is how many lines are shown that differ only in their numbers.
	shownAlike = 3
)

var (
	numbers = regexp.MustCompile(`(0x)?[0-9a-f]*\d[0-9a-f]*`)
	// Open MPI words a refused process_vm_readv or process_vm_writev in the first way.
	crossMemoryError = regexp.MustCompile(`(Read|Wrote) -1, expected \d+, errno|process_vm_(read|write)v`)
	otherError       = regexp.MustCompile(`(?i)\b(error|warn|warning|fail|failed)\b|not enough`)
	// What ssh and its starting have to say is nothing about MPI.
	harmless = regexp.MustCompile(`(?i)permanently added|x11 forwarding|setlocale|setpgid`)
)

// noise is what else a launcher and its ranks print.
// It goes to the log and never into a record, since it may hold anything.
type noise struct {
	// lines have not been shown yet.
	lines      []string
	alike      map[string]int
	hidden     int
	complaints map[results.ComplaintKind]int
}

func newNoise() *noise {
	return &noise{alike: map[string]int{}, complaints: map[results.ComplaintKind]int{}}
}

func (n *noise) add(text string) {
	switch {
	case strings.Trim(text, "-= *\t\r") == "":
		return
	case crossMemoryError.MatchString(text):
		n.complaints[results.ComplaintCrossMemory]++
	case otherError.MatchString(text) && !harmless.MatchString(text):
		n.complaints[results.ComplaintOther]++
	}
	shape := numbers.ReplaceAllString(text, "0")
	if n.alike[shape] >= shownAlike || len(n.lines) >= maxNoise {
		n.hidden++
		return
	}
	if len(n.alike) < maxNoise {
		n.alike[shape]++
	}
	n.lines = append(n.lines, text)
}

// flush shows the lines so far, and returns records of the complaints among them.
func (n *noise) flush(log io.Writer) (records []results.Record) {
	for _, text := range n.lines {
		fmt.Fprintln(log, text)
	}
	for _, kind := range slices.Sorted(maps.Keys(n.complaints)) {
		records = append(records, results.Record{Complaint: &results.Complaint{Kind: kind, Lines: n.complaints[kind]}})
	}
	n.lines = nil
	clear(n.complaints)
	return records
}

// close shows what is left.
func (n *noise) close(log io.Writer) {
	n.flush(log)
	if n.hidden > 0 {
		fmt.Fprintf(log, "commbench: %d more lines like those above are not shown\n", n.hidden)
	}
}

// quote shows the start of what a failed launch printed.
func (n *noise) quote(log io.Writer) {
	quote(log, "the launch", n.lines[:min(len(n.lines), quotedLines)])
}

const quotedLines = 8

func quote(log io.Writer, who string, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintf(log, "commbench: %s printed:\n  %s\n", who, strings.Join(lines, "\n  "))
	}
}
