package importer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"commbench/results/importer/jobtext"
)

// A titledReader reads OSU and IMB. Both print a title, the names of the columns, and rows.
type titledReader struct {
	*reading
	section
	// preface and program have what OSU and IMB print before a title.
	preface osuPreface
	program imbProgram
}

// A section is all that stands under one title.
type section struct {
	// tool is empty before the first title, and after a title that was lost.
	tool, title string
	osu         osuDetails
	imb         imbDetails
	// titleLine is where it began, and accountedFor says that it has given a row or a note.
	titleLine    int
	accountedFor bool
	// columnLines counts the lines of column names.
	columnLines int
	columns     []string
	// groups has the table of each of IMB's groups of processes, or just one.
	groups map[int64]*table
	// wentBack says that the latest row had a smaller size than the one before it.
	wentBack bool
}

var (
	wrongDataReport = regexp.MustCompile(`error \S+,size = (\d{1,14})|data validation error.*message size (\d{1,14})`)
	gaveUpReport    = regexp.MustCompile(`^(?:\d+ +)?(\d{1,14}) +(time-out|out-of-mem|int-overflow)`)
	brokenFigure    = regexp.MustCompile(`^-?(\d+[.,]|nan|inf)`)
)

// reasonsToGiveUp explains what IMB prints in place of a row's figures.
var reasonsToGiveUp = map[string]string{
	"time-out":     "it timed out",
	"out-of-mem":   "it lacked memory",
	"int-overflow": "its counts would overflow",
}

// inTable reports whether the names of a table's columns have been read, so that rows may follow.
func (t *titledReader) inTable() bool { return t.columns != nil }

// take reads one line.
func (t *titledReader) take(text string) {
	// A row may have a comment after it, or the next title if it lacks its newline.
	if beforeHash, _, hasHash := strings.Cut(text, "#"); hasHash {
		t.takeTableLine(beforeHash)
		t.takeHeading(text)
		return
	}
	if bytes, isReport := sizeOfWrongData(text); isReport {
		t.addWrongData(bytes)
		return
	}
	switch {
	case strings.HasPrefix(text, "dimensions"):
		t.preface.take(text)
	case strings.HasPrefix(text, "nprocs:") && t.tool == osu:
		t.takeInit(text)
	default:
		t.takeTableLine(text)
	}
}

// takeInit reads the line that osu_init prints in place of a table.
func (t *titledReader) takeInit(text string) {
	r, ranks := readInit(jobtext.SingleSpaced(text))
	if r == nil {
		return
	}
	fresh := t.newTable()
	fresh.ranks = ranks
	fresh.rows = []*row{r}
	t.tables = append(t.tables, &fresh)
	t.accountedFor = true
	t.endSection()
}

// takeTableLine reads a line that may be a row. Other programs' lines are ignored.
func (t *titledReader) takeTableLine(text string) {
	if !t.inTable() {
		return
	}
	words := strings.Fields(text)
	if len(words) == 0 {
		return
	}
	if r, fits := readRow(t.columns, words); fits {
		t.addRow(r)
		return
	}
	if match := gaveUpReport.FindStringSubmatch(text); match != nil {
		bytes, reason := match[1], reasonsToGiveUp[match[2]]
		t.noteInSection("%s has no figure at %s bytes, because %s", t.name(), bytes, reason)
		return
	}
	if looksLikeRow(words) {
		t.noteInSection("this row of %s was not read, since it does not fit the table's columns", t.name())
	}
}

// looksLikeRow reports whether words that fit no columns are probably a row, with its start or its figures damaged.
func looksLikeRow(words []string) bool {
	last := len(words) - 1
	endsInDigit := func(word string) bool { return unicode.IsDigit(rune(word[len(word)-1])) }
	if jobtext.IsFigure(words[last]) && slices.ContainsFunc(words[:last], endsInDigit) {
		return true
	}
	_, startsWithSize := jobtext.Whole(words[0])
	return startsWithSize && slices.ContainsFunc(words[1:], brokenFigure.MatchString)
}

// noteInSection notes something under the current title that was not read.
func (t *titledReader) noteInSection(format string, values ...any) {
	t.note(format, values...)
	t.accountedFor = true
}

func (t *titledReader) beginSection(tool, title string) {
	t.endSection()
	t.titleLine = t.line
	t.tool = tool
	t.title = title
}

// newTable starts a table with all that has been said under the title.
func (s *section) newTable() table {
	if s.tool == osu {
		return s.osu.table(s.title, s.columns)
	}
	return s.imb.table(s.title, s.columns)
}

// name is our name for what stands under the title.
func (s *section) name() string { return s.newTable().Kernel }

func (t *titledReader) endSection() {
	if t.tool != "" && !t.accountedFor {
		t.noteAt(t.titleLine, "%s's table of %s has no row that could be read", t.tool, t.name())
	}
	t.section = section{}
}

// tableOf returns the table of one of IMB's groups. Any other section has only group 0.
func (t *titledReader) tableOf(group int64) *table {
	if known := t.groups[group]; known != nil {
		return known
	}
	fresh := t.newTable()
	if slices.Contains(t.columns, groupColumn) {
		fresh.tellApart(fmt.Sprint("group ", group))
	}
	t.groups[group] = &fresh
	t.tables = append(t.tables, &fresh)
	return &fresh
}

// addRow appends a row to its table, whose sizes must rise.
func (t *titledReader) addRow(r groupRow) {
	into := t.tableOf(r.group)
	t.accountedFor = true
	if t.tool == osu {
		t.osu.inOurTerms(r.row, into)
	} else {
		t.imb.inOurTerms(r.row, into)
	}
	switch {
	case r.bytes > into.lastSize():
		into.rows = append(into.rows, r.row)
		t.wentBack = false
	case r.bytes == into.lastSize() && into.lastRow().corrupt:
		// IMB prints a size's figures after its report of wrong data. They are not to be trusted.
	case !t.wentBack:
		t.wentBack = true
		t.note("a row was not read, since its size of %d bytes goes back within the table of %s", r.bytes, into.Kernel)
	default:
		t.note("the rows from here to the next title were not read: " +
			"they seem to be another table, whose title is missing")
		t.endSection()
	}
}

// sizeOfWrongData reads a report of wrong data, IMB's or OSU's.
func sizeOfWrongData(text string) (bytes int64, isReport bool) {
	if !strings.Contains(text, "error") {
		return 0, false // This is much quicker than the pattern.
	}
	match := wrongDataReport.FindStringSubmatch(text)
	if match == nil {
		return 0, false
	}
	// Only one of the two forms has matched, and the other's size is empty.
	bytes, _ = jobtext.Whole(match[1] + match[2])
	return bytes, true
}

// addWrongData puts a report of wrong data in place of the row of that size.
func (t *titledReader) addWrongData(bytes int64) {
	t.accountedFor = true
	if !t.inTable() {
		t.noteWrongData("line %d reports wrong data in a message of %d bytes", t.line, bytes)
		return
	}
	into := t.tableOf(0)
	if into.lastSize() != bytes {
		into.rows = append(into.rows, &row{bytes: bytes})
	}
	into.lastRow().corrupt = true
}
