package results

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxLine bounds a record. The largest describes the hosts of a launch.
const maxLine = 256 << 20

// A Writer appends records to a result file as they come.
type Writer struct {
	file *os.File
	// stale is set while the file still holds the result that it is to replace.
	stale bool
	// replaced is set once another file has taken its name.
	replaced bool
	// records is how many have been written.
	records int
}

// Create opens a result file, and refuses an existing one unless force is set.
// Even then the old content stays until the first write, so a run that cannot start loses nothing.
func Create(path string, force bool) (*Writer, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if !errors.Is(err, fs.ErrExist) {
		return &Writer{file: file}, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.Mode().IsRegular() && !force {
		return nil, fmt.Errorf("%s exists: choose another name, or add --force to replace it", path)
	}
	file, err = os.OpenFile(path, os.O_WRONLY, 0)
	return &Writer{file: file, stale: info.Mode().IsRegular()}, err
}

// Write appends records, each as one line.
func (w *Writer) Write(records ...Record) error {
	var lines bytes.Buffer
	for _, record := range records {
		w.records++
		record.Number = w.records
		if err := json.NewEncoder(&lines).Encode(record); err != nil {
			return err
		}
	}
	if w.stale {
		if err := w.file.Truncate(0); err != nil {
			return err
		}
		w.stale = false
	}
	_, err := w.file.Write(lines.Bytes())
	return unsaved(err)
}

// Replace makes these records the file's whole content. What is no regular file, such as a pipe, gets the final ones alone.
// The new content is written beside the old and then takes its name, so that a kill or a full disk loses neither.
func (w *Writer) Replace(final bool, records ...Record) error {
	info, err := w.file.Stat()
	if err != nil || !info.Mode().IsRegular() && !final {
		return err
	}
	if !info.Mode().IsRegular() {
		return w.Write(records...)
	}
	next, path, err := w.beside()
	if err != nil {
		return err
	}
	defer os.Remove(next.Name())
	if err := errors.Join((&Writer{file: next}).Write(records...), next.Close()); err != nil {
		return err
	}
	_ = os.Chmod(next.Name(), info.Mode()) // a FAT stick has no modes
	w.replaced = true
	return os.Rename(next.Name(), path)
}

// beside creates a file in the result file's folder, and returns the result file's real path too.
func (w *Writer) beside() (next *os.File, path string, err error) {
	if path, err = filepath.EvalSymlinks(w.file.Name()); err == nil {
		next, err = os.CreateTemp(filepath.Dir(path), ".commbench.")
	}
	if err != nil {
		return nil, "", fmt.Errorf("cannot save the result: %w. Give -o a path in a folder that you may write to", err)
	}
	return next, path, nil
}

// Prove shows, before anything is run, that Replace will work. It leaves the file's content as it is.
func (w *Writer) Prove() error {
	const trialBytes = 64 << 10
	info, err := w.file.Stat()
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return w.Write()
	}
	trial, _, err := w.beside()
	if err != nil {
		return err
	}
	defer os.Remove(trial.Name())
	_, err = trial.Write(make([]byte, trialBytes))
	return unsaved(errors.Join(err, trial.Close()))
}

func unsaved(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot save the result: %w. Free some space, or give -o a path on another disk", err)
}

// Close closes the file, and removes it if nothing was ever written to it.
func (w *Writer) Close() error {
	if info, err := w.file.Stat(); err == nil && info.Mode().IsRegular() && info.Size() == 0 && !w.replaced {
		return errors.Join(w.file.Close(), os.Remove(w.file.Name()))
	}
	return w.file.Close()
}

// Text decodes a text file as editors save it, with or without a byte order mark.
func Text(r io.Reader) io.Reader {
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

// ErrNotResult says that a file does not begin as a result file does.
var ErrNotResult = errors.New("not a commbench result: it does not start with a header record")

// Read reads a result as a stream. One that was cut short opens without its End.
func Read(r io.Reader) (*Run, error) {
	text := bufio.NewReader(Text(r))
	if opening, _ := text.Peek(256); !bytes.HasPrefix(bytes.TrimSpace(opening), []byte("{")) {
		return nil, ErrNotResult
	}
	lines := Lines(text, maxLine)
	run := &Run{}
	var order order
	for number := 1; lines.Scan(); number++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		var record Record
		err := json.NewDecoder(bytes.NewReader(lines.Bytes())).Decode(&record)
		switch {
		case errors.Is(err, io.ErrUnexpectedEOF) && !lines.Scan():
			return run, lines.Err()
		case err == nil && run.Header.Format == 0 && (record.Header == nil || record.Header.Format < 1):
			return nil, ErrNotResult
		case err == nil && record.Header != nil && record.Header.Format > FormatVersion:
			return nil, fmt.Errorf("the file has format %d and this commbench reads up to %d: use a newer one", record.Header.Format, FormatVersion)
		case err == nil:
			err = order.next(run, record, bytes.TrimSpace(lines.Bytes()))
		}
		if err == nil {
			if run.Header.Format == 1 {
				migrateFormat1(&record)
			}
			err = run.Add(record)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d is damaged: %w. The lines before it still open: head -n %d FILE > part.jsonl", number, err, number-1)
		}
	}
	return run, lines.Err()
}
