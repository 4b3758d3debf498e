package resultfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"commbench/results"
)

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
func (w *Writer) Write(records ...results.Record) error {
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

// Replace makes these records the file's whole content. A pipe or a device gets only the final records.
// The new content is written beside the old and then takes its name, so that a kill or a full disk loses neither.
func (w *Writer) Replace(final bool, records ...results.Record) error {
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
	replacement := &Writer{file: next}
	if err := errors.Join(replacement.Write(records...), next.Close()); err != nil {
		return err
	}
	_ = os.Chmod(next.Name(), info.Mode()) // a FAT stick has no modes
	w.replaced = true
	return os.Rename(next.Name(), path)
}

// beside creates a file in the result file's folder, and returns the result file's real path too.
func (w *Writer) beside() (next *os.File, path string, err error) {
	path, err = filepath.EvalSymlinks(w.file.Name())
	if err == nil {
		next, err = os.CreateTemp(filepath.Dir(path), ".commbench.")
	}
	if err != nil {
		const remedy = "Give -o a path in a folder that you may write to"
		return nil, "", fmt.Errorf("cannot save the result: %w. %s", err, remedy)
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
	info, err := w.file.Stat()
	isEmpty := err == nil && info.Mode().IsRegular() && info.Size() == 0
	if isEmpty && !w.replaced {
		return errors.Join(w.file.Close(), os.Remove(w.file.Name()))
	}
	return w.file.Close()
}
