// Package resultfile writes and reads the file that keeps a run's records, in every format that a release has had.
package resultfile

import (
	"bufio"
	"bytes"
	jsonv1 "encoding/json"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"slices"

	"commbench/results"
	"commbench/results/textfile"
)

const (
	// maxLine bounds a record. The largest describes the hosts of a launch.
	maxLine = 256 << 20
	// openingBytes is how far into a file its first record is looked for.
	openingBytes = 4096
)

// ErrNotResult says that a file does not begin as a result file does.
var ErrNotResult = errors.New("not a commbench result: it does not start with a header record. " +
	"A result is what -o saves, and not what --format json or trace prints")

// decoding reads what encoding/json writes. That package's own way of reporting errors would scan each line twice.
var decoding = json.JoinOptions(jsonv1.DefaultOptionsV1(), jsonv1.ReportErrorsWithLegacySemantics(false))

// Begins reports whether some text begins as a result file does. It takes nothing from the reader.
func Begins(text *bufio.Reader) bool {
	opening, _ := text.Peek(openingBytes)
	for line := range bytes.Lines(opening) {
		if line = bytes.TrimSpace(line); !isBlankOrComment(line) {
			return line[0] == '{'
		}
	}
	return false
}

func isBlankOrComment(line []byte) bool {
	return len(line) == 0 || line[0] == '#' || bytes.HasPrefix(line, []byte("//"))
}

// Read reads a result as a stream. One that was cut short opens without its End.
func Read(r io.Reader) (*results.Run, error) {
	text := bufio.NewReaderSize(textfile.Decode(r), openingBytes)
	if !Begins(text) {
		return nil, ErrNotResult
	}
	lines := textfile.Lines(text, maxLine)
	run := &results.Run{}
	var order order
	for number := 1; lines.Scan(); number++ {
		line := bytes.TrimSpace(lines.Bytes())
		if isBlankOrComment(line) {
			continue
		}
		record, err := decodeRecord(line, run.Header.Format)
		if errors.Is(err, io.ErrUnexpectedEOF) && !lines.Scan() {
			break // the file ends in the middle of its last line
		}
		if err != nil {
			return nil, undecodedLine(number, line, err)
		}
		if err := checkFormat(run, record); err != nil {
			return nil, err
		}
		if err := order.next(run, record, line); err != nil {
			return nil, damagedLine(number, err)
		}
		if err := run.Add(record); err != nil {
			return nil, damagedLine(number, err)
		}
	}
	trim(run)
	return run, lines.Err()
}

// trim frees the room that points keep for later measurements, which counts where many results are read together.
func trim(run *results.Run) {
	for _, launch := range run.Launches {
		for _, point := range launch.Points {
			point.Stretches = slices.Clone(point.Stretches)
			for _, series := range point.Series {
				if series != nil {
					series.Samples = slices.Clone(series.Samples)
				}
			}
		}
	}
}

// decodeRecord reads a line of a file of that format.
func decodeRecord(line []byte, format int) (results.Record, error) {
	if format == 1 {
		var old format1Record
		err := json.Unmarshal(line, &old, decoding)
		return old.migrate(), err
	}
	var record results.Record
	err := json.Unmarshal(line, &record, decoding)
	return record, err
}

// checkFormat refuses a first record that is no header, and a header of a later release.
func checkFormat(run *results.Run, record results.Record) error {
	header := record.Header
	isFirst := run.Header.Format == 0
	if isFirst && (header == nil || header.Format < 1) {
		return ErrNotResult
	}
	if header != nil && header.Format > results.FormatVersion {
		return fmt.Errorf("the file has format %d and this commbench reads up to %d: use a newer one",
			header.Format, results.FormatVersion)
	}
	return nil
}

// undecodedLine knows a report in JSON by its first line, which leaves its object open and has no header.
func undecodedLine(number int, line []byte, cause error) error {
	if number == 1 && errors.Is(cause, io.ErrUnexpectedEOF) && !bytes.Contains(line, []byte(`"header"`)) {
		return ErrNotResult
	}
	return damagedLine(number, cause)
}

func damagedLine(number int, cause error) error {
	if number == 1 {
		return fmt.Errorf("line 1 is damaged: %w", cause)
	}
	return fmt.Errorf("line %d is damaged: %w. The lines before it still open: head -n %d FILE > part.jsonl",
		number, cause, number-1)
}
