package importer

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// A title is found anywhere in a line, since another writer may have left no newline before it.
	osuTitle = regexp.MustCompile(`# ?osu (?:mpi(?:-(cuda|rocm|openacc|sycl))? )?(.*?)(?: latency)? ?test\b`)
	imbTitle = regexp.MustCompile(`# ?benchmarking (\S+)`)

	// The names of OSU's columns have spaces in them.
	osuColumn = regexp.MustCompile(strings.Join([]string{
		`size`,
		`(?:p\d+ tail |avg |min |max )?lat(?:ency)? ?\(us\)`,
		`(?:(?:bi-)?bandwidth ?\()?mb/s\)?`,
		`\w+ comm\. ?\(us\)`,
		`\S+`,
	}, "|"))

	osuBuffers  = regexp.MustCompile(`^send buffer on (\w+) .* receive buffer on (\w+)`)
	osuPairs    = regexp.MustCompile(`^\[ pairs: (\d{1,6}) \](?: \[ window size: (\d{1,6}) \])?`)
	osuDatatype = regexp.MustCompile(`^datatype: (\w+)`)
	imbRanks    = regexp.MustCompile(`^#processes = (\d{1,7})`)
	imbGroups   = regexp.MustCompile(`^\( (\d{1,7}) groups of (\d{1,7}) processes`)
	imbMode     = regexp.MustCompile(`^mode: ([\w-]+)`)
)

// takeHeading reads a line with a # in it: a title, the names of columns, or a detail of the run.
func (t *titledReader) takeHeading(text string) {
	if match := osuTitle.FindStringSubmatch(text); match != nil {
		accelerator, title := match[1], match[2]
		t.beginSection(osu, title, accelerator)
		return
	}
	if match := imbTitle.FindStringSubmatch(text); match != nil {
		t.beginSection(imb, match[1], "")
		return
	}

	heading := strings.Join(strings.Fields(strings.TrimPrefix(text, "#")), " ")
	wrongBytes, reportsWrongData := sizeOfWrongData(text)
	switch {
	case strings.HasPrefix(heading, "size "), strings.HasPrefix(heading, "avg latency"):
		t.takeColumns(osu, osuColumn.FindAllString(heading, -1))
	case strings.Contains(text, "#repetitions"):
		t.takeColumns(imb, strings.Fields(text))
	case reportsWrongData:
		t.addWrongData(wrongBytes)
	default:
		t.takeOSUDetail(heading)
		t.takeIMBDetail(heading)
	}
}

// takeOSUDetail reads what OSU says of a run between its title and its columns.
func (s *section) takeOSUDetail(heading string) {
	if match := osuPairs.FindStringSubmatch(heading); match != nil {
		s.common.ranks = 2 * int(number(match[1]))
		s.common.window = int(number(match[2]))
	}
	if match := osuBuffers.FindStringSubmatch(heading); match != nil {
		// Buffers in the hosts' own memory are the usual case, which has no mode.
		s.common.mode = strings.TrimPrefix(match[1]+" to "+match[2], "host to host")
	}
	match := osuDatatype.FindStringSubmatch(heading)
	if match != nil && !slices.Contains(s.datatypes, match[1]) {
		s.datatypes = append(s.datatypes, match[1])
	}
}

// takeIMBDetail reads what IMB says of a run between its title and its columns.
func (s *section) takeIMBDetail(heading string) {
	if match := imbRanks.FindStringSubmatch(heading); match != nil {
		s.common.ranks = int(number(match[1]))
	}
	if match := imbGroups.FindStringSubmatch(heading); match != nil {
		s.common.mode = match[1] + " groups at once"
		s.common.ranks = int(number(match[2]))
	}
	if match := imbMode.FindStringSubmatch(heading); match != nil {
		s.common.mode = strings.TrimSpace(s.common.mode + " " + match[1])
	}
}

// takeColumns begins a table. A title has one table, except that OSU repeats the same columns for each datatype.
func (t *titledReader) takeColumns(tool string, columns []string) {
	t.columnLines++
	isFirst := t.columnLines == 1
	isNextDatatype := t.columnLines == len(t.datatypes) && slices.Equal(columns, t.columns)
	belongsToTitle := t.common.tool == tool && (isFirst || isNextDatatype)
	if !belongsToTitle {
		t.endSection()
		t.note("a table was not read, since its title is missing")
		return
	}
	if !slices.ContainsFunc(columns, isKeptFigure) {
		t.noteInSection(
			"%s's table of %s was not read, since commbench knows none of its figures", tool, t.common.kernel)
		t.columns = nil
		return
	}
	t.columns = columns
	t.groups = map[int64]*table{}
	t.wentBack = false
}
