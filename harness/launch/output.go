package launch

import (
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"commbench/harness/launch/process"
	"commbench/results"
)

const (
	// mostLines bounds what is kept of a library that prints without end.
	mostLines = 2000
	// shownAlike is how many lines are shown that differ only in their numbers.
	shownAlike = 3
	// quotedLines of a launch that failed are shown. That is enough for a launcher's usual complaint.
	quotedLines = 8
)

var (
	numbers = regexp.MustCompile(`(0x)?[0-9a-f]*\d[0-9a-f]*`)
	// Open MPI words a refused process_vm_readv or process_vm_writev in the first way.
	crossMemoryError = regexp.MustCompile(`(Read|Wrote) -1, expected \d+, errno|process_vm_(read|write)v`)
	otherError       = regexp.MustCompile(`(?i)\b(error|warn|warning|fail|failed)\b|not enough`)
	// These come from ssh, or from a shell as it starts, and say nothing of MPI.
	harmless = regexp.MustCompile(`(?i)permanently added|x11 forwarding|setlocale|setpgid`)
)

// An output holds what a launcher and its ranks print, apart from their messages to the supervisor.
// It goes to the log and never into a record, since it may hold anything.
type output struct {
	// lines have not been shown yet.
	lines []string
	// alike counts the kept lines of each shape, which is a line without its numbers. hidden counts those not kept.
	alike  map[string]int
	hidden int
	// complaints counts the errors and warnings since the last flush.
	complaints map[results.ComplaintKind]int
}

func newOutput() *output {
	return &output{alike: map[string]int{}, complaints: map[results.ComplaintKind]int{}}
}

func (o *output) add(text string) {
	isBlankOrRule := strings.Trim(text, "-= *\t\r") == ""
	if isBlankOrRule {
		return
	}
	switch {
	case crossMemoryError.MatchString(text):
		o.complaints[results.ComplaintCrossMemory]++
	case otherError.MatchString(text) && !harmless.MatchString(text):
		o.complaints[results.ComplaintOther]++
	}
	shape := numbers.ReplaceAllString(text, "0")
	if o.alike[shape] >= shownAlike || len(o.lines) >= mostLines {
		o.hidden++
		return
	}
	if len(o.alike) < mostLines {
		o.alike[shape]++
	}
	o.lines = append(o.lines, text)
}

// flush shows the lines so far, and returns records of the complaints among them.
func (o *output) flush(log io.Writer) (records []results.Record) {
	for _, text := range o.lines {
		fmt.Fprintln(log, text)
	}
	for _, kind := range slices.Sorted(maps.Keys(o.complaints)) {
		complaint := &results.Complaint{Kind: kind, Lines: o.complaints[kind]}
		records = append(records, results.Record{Complaint: complaint})
	}
	o.lines = nil
	clear(o.complaints)
	return records
}

// close shows what is left.
func (o *output) close(log io.Writer) {
	o.flush(log)
	if o.hidden > 0 {
		fmt.Fprintf(log, "commbench: %d more lines like those above are not shown\n", o.hidden)
	}
}

// quote shows the start of what a failed launch printed.
func (o *output) quote(log io.Writer) {
	quote(log, "the launch", o.lines[:min(len(o.lines), quotedLines)])
}

// lastLines keeps the end of what an application prints, which is where it would say why it failed.
type lastLines []string

func (l *lastLines) add(line process.Line) {
	*l = append(*l, string(line.Text))
	if len(*l) > quotedLines {
		*l = (*l)[1:]
	}
}

func (l *lastLines) quote(log io.Writer) { quote(log, "the application last", *l) }

func quote(log io.Writer, who string, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintf(log, "commbench: %s printed:\n  %s\n", who, strings.Join(lines, "\n  "))
	}
}
