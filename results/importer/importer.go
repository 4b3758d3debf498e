// Package importer opens a result: our own file, or the output of OSU, IMB or NetPIPE with whatever else a job printed around it.
package importer

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"commbench/results"
	"commbench/results/textfile"
)

// maxForeign bounds another benchmark's output.
const maxForeign = 256 << 20

// Open reads a result of any kind.
func Open(path string) (*results.Run, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var run *results.Run
	text := bufio.NewReader(textfile.Decode(file))
	opening, err := text.Peek(4096)
	switch info, _ := file.Stat(); {
	case len(opening) == 0 && errors.Is(err, io.EOF):
		err = errors.New("the file is empty")
	case len(opening) == 0:
	case bytes.HasPrefix(bytes.TrimSpace(opening), []byte("{")):
		run, err = results.Read(text)
	case info.Size() > maxForeign:
		err = errTooLarge
	default:
		run, err = Read(text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	run.Name = path
	return run, nil
}

var errTooLarge = fmt.Errorf("it is no commbench result, and larger than the %d MiB that another benchmark's output may be", maxForeign>>20)

// A table is one run of one benchmark, at rising sizes.
type table struct {
	tool, kernel, mode string
	ranks, window      int
	rows               []*row
}

// A row is one size of a table.
type row struct {
	bytes int64
	results.Imported
	corrupt bool
}

func (t *table) lastSize() int64 {
	if len(t.rows) == 0 {
		return -1
	}
	return t.rows[len(t.rows)-1].bytes
}

// A reading is what has been made of the lines so far.
type reading struct {
	// line is the number of the current one.
	line   int
	tables []*table
	// unread says what was passed over, up to mostNotes of it. more counts the rest.
	unread []string
	more   int
	// wrong has the reports of wrong data that belong to no row.
	wrong []string
}

const mostNotes = 20

func (r *reading) note(format string, values ...any) { r.noteAt(r.line, format, values...) }

func (r *reading) noteAt(line int, format string, values ...any) {
	if len(r.unread) == mostNotes {
		r.more++
		return
	}
	r.unread = append(r.unread, fmt.Sprintf("line %d: ", line)+fmt.Sprintf(format, values...))
}

var (
	colour = regexp.MustCompile("\x1b\\[[0-9;]*[a-z]")
	// openMPITag can also come in the middle of a line that was flushed in parts, and so can hydraTag.
	openMPITag = regexp.MustCompile(`(\[[\w@.-]*\d+,\d+\])+<std(out|err)>: ?`)
	hydraTag   = regexp.MustCompile(`(--> +)(\[\d+\]|\d+:) `)
	// prefix matches what stands before each line in a mail or a CI log, and under Hydra, srun, PALS and pdsh.
	prefix = regexp.MustCompile(`^\s*((>|\[?\d{4}-\d\d-\d\d[t ]\d\d:\d\d:\d\d[\d.,:+z-]*\]?|\[\d\d:\d\d:\d\d[\d.]*\]|` +
		`\[\d+\]|([a-z][\w.-]* +)?\d+:(\s|$)|[a-z][\w.-]*\d[\w.-]*:\s)\s*)+`)
)

// bare returns a line in lower case, without what was put around it.
func bare(line []byte) string {
	// Another writer's long line may lack its newline, and then ours is at its end.
	const longestRow = 400
	text := strings.ToLower(string(line[max(0, len(line)-longestRow):]))
	if strings.ContainsAny(text, ":]>\x1b") {
		text = colour.ReplaceAllString(text, "")
		if tags := openMPITag.FindStringIndex(text); tags != nil {
			text = openMPITag.ReplaceAllString(text[tags[0]:], "")
		}
		text = prefix.ReplaceAllString(hydraTag.ReplaceAllString(text, "$1"), "")
	}
	return strings.TrimSpace(text)
}

// Read reads the output of OSU, IMB or NetPIPE. A table that comes again belongs to a further launch.
func Read(r io.Reader) (*results.Run, error) {
	limited := &io.LimitedReader{R: r, N: maxForeign + 1}
	lines := textfile.Lines(limited, maxForeign+1)
	read := &reading{}
	titled, netpipe := &titled{reading: read}, &netpipe{reading: read}
	for lines.Scan() {
		read.line++
		if text := bare(lines.Bytes()); text != "" && !netpipe.take(text, titled.columns != nil) {
			titled.take(text)
		}
	}
	titled.end()
	switch {
	case limited.N == 0:
		return nil, errTooLarge
	case lines.Err() != nil:
		return nil, lines.Err()
	}
	read.tables = withoutEchoes(slices.DeleteFunc(read.tables, func(t *table) bool { return t.rows == nil }))
	rescaleIMB(read.tables)
	if read.more > 0 {
		read.unread = append(read.unread, fmt.Sprintf("%d more lines or tables were not read", read.more))
	}
	switch {
	case len(read.tables) > 0 || read.wrong != nil:
		return read.assemble()
	case read.unread != nil:
		return nil, fmt.Errorf("none of its tables could be read: %s", strings.Join(read.unread, "; "))
	}
	return nil, errors.New("it is no commbench result, and holds no table of OSU, IMB or NetPIPE")
}

func (r *reading) assemble() (*results.Run, error) {
	type curve struct {
		kernel, mode string
		ranks        int
	}
	run := &results.Run{Header: results.Header{Format: results.FormatVersion, Kind: results.KindCurves}, Unread: r.unread}
	launches, toolOf := map[curve]int{}, map[string]string{}
	var tools []string
	var records []results.Record
	for _, t := range r.tables {
		if earlier := toolOf[t.kernel]; earlier != "" && earlier != t.tool {
			return nil, fmt.Errorf("it holds %s by both %s and %s, whose figures are not alike: give each a file of its own",
				t.kernel, earlier, t.tool)
		}
		toolOf[t.kernel] = t.tool
		if !slices.Contains(tools, t.tool) {
			tools = append(tools, t.tool)
		}
		at := curve{t.kernel, t.mode, t.ranks}
		launches[at]++
		for _, row := range t.rows {
			records = append(records, t.record(launches[at], row))
		}
	}
	for _, message := range r.wrong {
		fault := &results.Fault{Kind: results.FaultCorruption, Message: message}
		records = append(records, results.Record{Launch: 1, Fault: fault})
	}
	for _, record := range records {
		if err := run.Add(record); err != nil {
			return nil, err
		}
	}
	run.Header.Source, run.End = cmp.Or(strings.Join(tools, " and "), "another benchmark"), &results.End{Complete: true}
	return run, nil
}

func (t *table) record(launch int, r *row) results.Record {
	if r.corrupt {
		message := fmt.Sprintf("%s found wrong data in %s of %d bytes", t.tool, t.kernel, r.bytes)
		fault := &results.Fault{Kind: results.FaultCorruption, Bytes: r.bytes, Message: message}
		return results.Record{Launch: launch, Fault: fault}
	}
	r.Ranks, r.Mode = t.ranks, t.mode
	point := &results.Measurement{
		Variant: results.Variant{Kernel: t.kernel}, Bytes: r.bytes, Window: t.window, Imported: &r.Imported,
	}
	return results.Record{Launch: launch, Measurement: point}
}

var decimal = regexp.MustCompile(`^\d{1,15}\.\d{2,12}$`)

// figure reads a number as the benchmarks print theirs: with at least two decimals, which a line cut short lacks.
func figure(word string) (float64, bool) {
	value, _ := strconv.ParseFloat(word, 64)
	return value, decimal.MatchString(word)
}

func whole(word string) (int64, bool) {
	value, err := strconv.ParseUint(word, 10, 48)
	return int64(value), err == nil
}
