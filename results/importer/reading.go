package importer

import "fmt"

// The benchmarks whose output can be read.
const (
	osu      = "OSU"
	imb      = "IMB"
	netpipe3 = "NetPIPE 3"
	netpipe5 = "NetPIPE 5"
	nccl     = "nccl-tests"
	perftest = "perftest"
)

// mostNotes bounds each list of notes, so that a damaged file does not fill the report.
const mostNotes = 20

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
