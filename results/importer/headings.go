package importer

import (
	"slices"
	"strings"

	"commbench/results/importer/jobtext"
)

// takeHeading reads a line with a # in it: a title, the names of columns, or a detail of the run.
func (t *titledReader) takeHeading(text string) {
	if match := osuTitle.FindStringSubmatch(jobtext.SingleSpaced(text)); match != nil {
		t.beginOSUSection(match[1])
		return
	}
	if match := imbTitle.FindStringSubmatch(jobtext.SingleSpaced(text)); match != nil {
		t.beginSection(imb, match[1])
		t.imb.imbProgram = t.program
		return
	}

	heading := jobtext.SingleSpaced(strings.TrimPrefix(text, "#"))
	wrongBytes, reportsWrongData := sizeOfWrongData(text)
	switch {
	case isOSUColumns(heading):
		t.takeColumns(osu, osuColumn.FindAllString(heading, -1))
	case strings.Contains(text, "#repetitions"):
		t.takeColumns(imb, strings.Fields(text))
	case reportsWrongData:
		t.addWrongData(wrongBytes)
	case strings.HasPrefix(heading, captionStart):
		t.takeCaption(strings.TrimPrefix(heading, captionStart))
	default:
		t.preface.take(heading)
		t.program.take(heading)
		t.osu.take(heading)
		t.imb.take(heading)
	}
}

func (t *titledReader) beginOSUSection(title string) {
	t.beginSection(osu, plainOSUTitle(title))
	t.osu.osuPreface = t.preface
	t.preface = osuPreface{}
	if match := osuAccelerator.FindStringSubmatch(title); match != nil {
		t.osu.accelerator = match[1]
	}
}

// isOSUColumns reports whether a heading names OSU's columns. Those of a barrier begin with a time.
func isOSUColumns(heading string) bool {
	startsWith := func(prefix string) bool { return strings.HasPrefix(heading, prefix) }
	return startsWith("size ") || startsWith("avg latency") || startsWith("overall(us)")
}

// takeCaption gives up on a table whose caption is damaged, since it might then be taken for another.
func (t *titledReader) takeCaption(text string) {
	if t.tool != osu {
		return
	}
	t.osu.caption = readCaption(text)
	if t.osu.caption == nil {
		t.noteInSection("the table of %s was not read, since the line that describes it is damaged", t.title)
		t.endSection()
	}
}

// takeColumns begins a table. A title has one table, except that OSU repeats the same columns for each datatype.
func (t *titledReader) takeColumns(tool string, columns []string) {
	isRepeat := slices.Equal(columns, t.columns)
	if isRepeat && len(t.groups) == 0 {
		// Each sending thread of osu_latency_mt prints them.
		return
	}
	t.columnLines++
	isFirst := t.columnLines == 1
	isNextDatatype := t.columnLines == len(t.osu.datatypes) && isRepeat
	belongsToTitle := t.tool == tool && (isFirst || isNextDatatype)
	if !belongsToTitle {
		t.endSection()
		t.note("a table was not read, since its title is missing")
		return
	}
	if !slices.ContainsFunc(columns, isKeptFigure) {
		t.noteInSection("%s's table of %s was not read, since commbench knows none of its figures", tool, t.name())
		t.columns = nil
		return
	}
	t.columns = columns
	t.groups = map[int64]*table{}
	t.wentBack = false
}
