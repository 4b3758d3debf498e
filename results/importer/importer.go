// Package importer opens a result: our own file, or the output of OSU, IMB or NetPIPE with whatever else a job printed around it.
package importer

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"commbench/results"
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
	text := bufio.NewReader(results.Text(file))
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

// A row is one line of another benchmark's table.
type row struct {
	tool, kernel string
	bytes        int64
	results.Imported
	corrupt bool
}

// A parser takes the lines one by one, in lower case, and returns the rows that it finds.
type parser interface {
	line(text string) *row
}

// tag matches what launchers put before a rank's lines.
var tag = regexp.MustCompile(`^(.*\[\d+,\d+\]<std(out|err)>:|\[\d+\] | *\d+: )`)

// Read reads the output of OSU, IMB or NetPIPE. A size that comes again belongs to a further launch.
func Read(r io.Reader) (*results.Run, error) {
	limited := &io.LimitedReader{R: r, N: maxForeign + 1}
	lines := results.Lines(limited, maxForeign+1)
	tables := &tables{}
	parsers := []parser{tables, &netpipe{}}
	var rows []*row
	for lines.Scan() {
		const longestRow = 400
		if len(lines.Bytes()) > longestRow {
			continue
		}
		text := strings.ToLower(lines.Text())
		if strings.ContainsAny(text, ":]") {
			text = tag.ReplaceAllString(text, "")
		}
		for _, p := range parsers {
			if found := p.line(strings.TrimSpace(text)); found != nil {
				rows = append(rows, found)
				break
			}
		}
	}
	switch {
	case limited.N == 0:
		return nil, errTooLarge
	case lines.Err() != nil:
		return nil, lines.Err()
	case rows == nil:
		return nil, errors.New("it is no commbench result, and holds no table of OSU, IMB or NetPIPE")
	}
	rescaleIMB(rows)
	return assemble(withoutEchoes(rows))
}

func assemble(rows []*row) (*results.Run, error) {
	type place struct {
		kernel string
		ranks  int
		bytes  int64
	}
	run := &results.Run{Header: results.Header{Format: results.FormatVersion, Kind: results.KindCurves}}
	launches, toolOf := map[place]int{}, map[string]string{}
	var tools []string
	for _, r := range rows {
		if earlier := toolOf[r.kernel]; earlier != "" && earlier != r.tool {
			return nil, fmt.Errorf("it holds %s by both %s and %s, whose figures are not alike: give each a file of its own", r.kernel, earlier, r.tool)
		}
		if toolOf[r.kernel] = r.tool; !slices.Contains(tools, r.tool) {
			tools = append(tools, r.tool)
		}
		at := place{r.kernel, r.Ranks, r.bytes}
		launches[at]++
		record := results.Record{Launch: launches[at], Point: &results.Point{Variant: results.Variant{Kernel: r.kernel}, Bytes: r.bytes, Imported: &r.Imported}}
		if r.corrupt {
			record.Point, record.Fault = nil, &results.Fault{
				Kind: results.FaultCorruption, Bytes: r.bytes, Message: fmt.Sprintf("%s found wrong data in %s of %d bytes", r.tool, r.kernel, r.bytes),
			}
		}
		if err := run.Add(record); err != nil {
			return nil, err
		}
	}
	run.Header.Source, run.End = strings.Join(tools, " and "), &results.End{Complete: true}
	return run, nil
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
