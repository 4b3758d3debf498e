package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// titled reads OSU and IMB. Both print a title, the names of the columns, and rows.
type titled struct {
	*reading
	section
}

// A section is all that stands under one title.
type section struct {
	// like is what its tables have in common. It has no tool before the first title, or after one that was lost.
	like table
	// titleLine is where it began, and read says that it has given a row or a note.
	titleLine int
	read      bool
	// datatypes are those that OSU has named, and headings counts the lines of column names.
	datatypes []string
	headings  int
	columns   []string
	// groups has the table of each of IMB's groups of processes, or just one.
	groups map[int64]*table
	// strays counts the rows in a row that went back in size.
	strays int
}

const osu, imb = "OSU", "IMB"

var (
	// A title is found anywhere in a line, since another writer may have left no newline before it.
	osuTitle   = regexp.MustCompile(`# ?osu (?:mpi(?:-(cuda|rocm|openacc|sycl))? )?(.*?)(?: latency)? ?test\b`)
	imbTitle   = regexp.MustCompile(`# ?benchmarking (\S+)`)
	osuBuffers = regexp.MustCompile(`^send buffer on (\w+) .* receive buffer on (\w+)`)
	osuPairs   = regexp.MustCompile(`^\[ pairs: (\d{1,6}) \](?: \[ window size: (\d{1,6}) \])?`)
	osuType    = regexp.MustCompile(`^datatype: (\w+)`)
	imbRanks   = regexp.MustCompile(`^#processes = (\d{1,7})`)
	imbGroups  = regexp.MustCompile(`^\( (\d{1,7}) groups of (\d{1,7}) processes`)
	imbMode    = regexp.MustCompile(`^mode: ([\w-]+)`)
	osuColumn  = regexp.MustCompile(
		`size|(?:p\d+ tail |avg |min |max )?lat(?:ency)? ?\(us\)|(?:(?:bi-)?bandwidth ?\()?mb/s\)?|\w+ comm\. ?\(us\)|\S+`)
	wrongData = regexp.MustCompile(`error \S+,size = (\d{1,14})|data validation error.*message size (\d{1,14})`)
	gaveUp    = regexp.MustCompile(`^(?:\d+ +)?(\d{1,14}) +(time-out|out-of-mem|int-overflow)`)
)

// kernels maps the peers' names to ours. Any other keeps its own; so does OSU's reduce-scatter, whose size is the whole vector's.
var kernels = map[string]string{
	"OSU latency":                           "pingpong",
	"OSU bi-directional bandwidth":          "bibandwidth",
	"OSU multiple bandwidth / message rate": "bandwidth",
	"OSU all-to-all personalized exchange":  "alltoall",
	"OSU broadcast":                         "bcast",
	"IMB uniband":                           "bandwidth",
	"IMB biband":                            "bibandwidth",
	"IMB reduce_scatter_block":              "reduce-scatter",
}

var reasonsToGiveUp = map[string]string{
	"time-out": "it timed out", "out-of-mem": "it lacked memory", "int-overflow": "its counts would overflow",
}

func (t *titled) take(text string) {
	if before, _, found := strings.Cut(text, "#"); found {
		if words := strings.Fields(before); len(words) > 0 && t.columns != nil {
			t.takeWords(before, words)
		}
		t.takeHeading(text)
		return
	}
	if strings.Contains(text, "error") && t.takeError(text) {
		return
	}
	if t.columns != nil {
		t.takeWords(text, strings.Fields(text))
	}
}

// takeWords takes a line within a table.
func (t *titled) takeWords(text string, words []string) {
	if len(words) == len(t.columns) && t.takeRow(words) {
		return
	}
	if match := gaveUp.FindStringSubmatch(text); match != nil {
		t.pass("%s has no figure at %s bytes, because %s", t.like.kernel, match[1], reasonsToGiveUp[match[2]])
	} else if looksLikeRow(words) {
		t.pass("this row of %s was not read, since it does not fit the table's columns", t.like.kernel)
	}
}

// pass notes something under the current title that was not read.
func (t *titled) pass(format string, values ...any) {
	t.note(format, values...)
	t.read = true
}

func looksLikeRow(words []string) bool {
	_, startsWithSize := whole(words[0])
	_, endsInFigure := figure(words[len(words)-1])
	hasPoint := slices.ContainsFunc(words[1:], func(word string) bool { return brokenFigure.MatchString(word) })
	endsInDigit := func(word string) bool { return unicode.IsDigit(rune(word[len(word)-1])) }
	hasSize := slices.ContainsFunc(words[:len(words)-1], endsInDigit)
	return hasSize && endsInFigure || startsWithSize && hasPoint
}

var brokenFigure = regexp.MustCompile(`^-?(\d+[.,]|nan|inf)`)

// end closes the current section.
func (t *titled) end() {
	if t.like.tool != "" && !t.read {
		t.noteAt(t.titleLine, "%s's table of %s has no row that could be read", t.like.tool, t.like.kernel)
	}
	t.section = section{}
}

func (t *titled) begin(tool, title, mode string) {
	t.end()
	t.titleLine, t.like = t.line, table{tool: tool, kernel: cmp.Or(kernels[tool+" "+title], title), mode: mode}
	if t.like.kernel == "pingpong" || tool == osu && (title == "bandwidth" || t.like.kernel == "bibandwidth") {
		t.like.ranks = 2
	}
}

func (t *titled) takeHeading(text string) {
	heading := strings.Join(strings.Fields(strings.TrimPrefix(text, "#")), " ")
	if match := osuTitle.FindStringSubmatch(text); match != nil {
		t.begin(osu, match[2], match[1])
	} else if match := imbTitle.FindStringSubmatch(text); match != nil {
		t.begin(imb, match[1], "")
	} else if strings.HasPrefix(heading, "size ") || strings.HasPrefix(heading, "avg latency") {
		t.takeColumns(osu, osuColumn.FindAllString(heading, -1))
	} else if strings.Contains(text, "#repetitions") {
		t.takeColumns(imb, strings.Fields(text))
	} else if !strings.Contains(text, "error") || !t.takeError(text) {
		t.takeDetail(heading)
	}
}

// takeDetail reads what the lines between a title and its columns say of the run.
func (t *titled) takeDetail(heading string) {
	number := func(digits string) int {
		n, _ := strconv.Atoi(digits)
		return n
	}
	if match := osuPairs.FindStringSubmatch(heading); match != nil {
		t.like.ranks, t.like.window = 2*number(match[1]), number(match[2])
	} else if match := imbRanks.FindStringSubmatch(heading); match != nil {
		t.like.ranks = number(match[1])
	} else if match := imbGroups.FindStringSubmatch(heading); match != nil {
		t.like.ranks, t.like.mode = number(match[2]), match[1]+" groups at once"
	} else if match := imbMode.FindStringSubmatch(heading); match != nil {
		t.like.mode = strings.TrimSpace(t.like.mode + " " + match[1])
	} else if match := osuBuffers.FindStringSubmatch(heading); match != nil {
		t.like.mode = strings.TrimPrefix(match[1]+" to "+match[2], "host to host")
	} else if match := osuType.FindStringSubmatch(heading); match != nil && !slices.Contains(t.datatypes, match[1]) {
		t.datatypes = append(t.datatypes, match[1])
	}
}

// takeColumns begins a table. Under one title there is one, or for OSU one of the same columns for each datatype.
func (t *titled) takeColumns(tool string, columns []string) {
	t.headings++
	further := t.headings == len(t.datatypes) && slices.Equal(columns, t.columns)
	if t.like.tool != tool || t.headings > 1 && !further {
		t.end()
		t.note("a table was not read, since its title is missing")
		return
	}
	t.columns, t.groups, t.strays = columns, map[int64]*table{}, 0
	if !slices.ContainsFunc(columns, func(column string) bool { return (&row{}).field(column) != nil }) {
		t.pass("%s's table of %s was not read, since commbench knows none of its figures", tool, t.like.kernel)
		t.columns = nil
	}
}

// tableOf returns the table of one of IMB's groups. Any other section has only group 0.
func (t *titled) tableOf(group int64) *table {
	if t.groups[group] != nil {
		return t.groups[group]
	}
	made := t.like
	if t.headings > 1 {
		made.kernel += " of " + t.datatypes[len(t.datatypes)-1]
	}
	if slices.Contains(t.columns, "group") {
		made.mode += fmt.Sprint(", group ", group)
	}
	t.groups[group], t.tables = &made, append(t.tables, &made)
	return &made
}

// takeError reads a report of wrong data. It stands in place of the row of that size.
func (t *titled) takeError(text string) bool {
	match := wrongData.FindStringSubmatch(text)
	if match == nil {
		return false
	}
	bytes, _ := whole(match[1] + match[2])
	t.read = true
	if t.columns == nil {
		if len(t.wrong) < mostNotes {
			t.wrong = append(t.wrong, fmt.Sprintf("line %d reports wrong data in a message of %d bytes", t.line, bytes))
		}
		return true
	}
	into := t.tableOf(0)
	if into.lastSize() == bytes {
		into.rows[len(into.rows)-1].corrupt = true
	} else {
		into.rows = append(into.rows, &row{bytes: bytes, corrupt: true})
	}
	return true
}

func (t *titled) takeRow(words []string) bool {
	r, group, sound := readRow(t.columns, words)
	if !sound {
		return false
	}
	into := t.tableOf(group)
	t.read = true
	switch last := into.lastSize(); {
	case r.bytes > last:
		into.rows, t.strays = append(into.rows, r), 0
	case r.bytes == last && into.rows[len(into.rows)-1].corrupt:
	case t.strays == 0:
		t.strays++
		t.note("a row was not read, since its size of %d bytes goes back within the table of %s", r.bytes, into.kernel)
	default:
		t.note("the rows from here to the next title were not read: they seem to be another table, whose title is missing")
		t.end()
	}
	return true
}
