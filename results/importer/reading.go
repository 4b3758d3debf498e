package importer

import (
	"fmt"

	"commbench/results"
)

// The benchmarks whose output can be read.
const (
	osu      = "OSU"
	imb      = "IMB"
	netpipe3 = "NetPIPE 3"
	netpipe5 = "NetPIPE 5"
)

// mostNotes bounds each list of notes, so that a damaged file does not fill the report.
const mostNotes = 20

// A table is one run of one benchmark, at rising sizes.
type table struct {
	tool string
	// title is the tool's name for the table, in lower case, and kernel is ours.
	title, kernel string
	// mode tells apart the tables of one kernel that one run printed.
	mode          string
	ranks, window int
	// fromSavedFile is set where the rows are from the file that NetPIPE saves, and not from what it prints.
	fromSavedFile bool
	rows          []*row
}

// A row is one size of a table.
type row struct {
	bytes int64
	results.Imported
	corrupt bool
}

func (t *table) lastRow() *row { return t.rows[len(t.rows)-1] }

// lastSize is -1 in an empty table, so that any size can follow it.
func (t *table) lastSize() int64 {
	if len(t.rows) == 0 {
		return -1
	}
	return t.lastRow().bytes
}

// A reading is what has been made of the lines so far.
type reading struct {
	// line is the number of the current one.
	line   int
	tables []*table
	// unread says what was passed over, up to mostNotes of it. moreUnread counts the rest.
	unread     []string
	moreUnread int
	// wrongData has the reports of wrong data that belong to no row.
	wrongData []string
}

// note records that something on the current line was not read.
func (r *reading) note(format string, values ...any) { r.noteAt(r.line, format, values...) }

func (r *reading) noteAt(line int, format string, values ...any) {
	if len(r.unread) == mostNotes {
		r.moreUnread++
		return
	}
	r.unread = append(r.unread, fmt.Sprintf("line %d: %s", line, fmt.Sprintf(format, values...)))
}

func (r *reading) noteWrongData(format string, values ...any) {
	if len(r.wrongData) < mostNotes {
		r.wrongData = append(r.wrongData, fmt.Sprintf(format, values...))
	}
}
