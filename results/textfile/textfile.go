package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode decodes a text file as editors save it, with or without a byte order mark.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// A filling reader fills each buffer. A scanner searches its line anew after every read, so small reads would take quadratic time.
type filling struct{ io.Reader }

func (f filling) Read(buffer []byte) (int, error) {
	n, err := io.ReadFull(f.Reader, buffer)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	return n, err
}

// Lines scans lines of up to that length, whichever way they end.
func Lines(r io.Reader, longest int) *bufio.Scanner {
	lines := bufio.NewScanner(filling{r})
	lines.Buffer(nil, longest)
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if end := bytes.IndexAny(data, "\r\n"); end >= 0 && end+1 < len(data) && data[end] == '\r' && data[end+1] != '\n' {
			return end + 1, data[:end], nil
		}
		return bufio.ScanLines(data, atEOF)
	})
	return lines
}
