package profile

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
)

// scratch makes private folders in those places that allow it, and removes them at the end.
type scratch struct{ made []string }

func temporaryPlaces() []string {
	return slices.Compact([]string{os.TempDir(), "/tmp", "/var/tmp", "/dev/shm"})
}

// makeInFirst makes a folder in the first of the places that allows it.
func (s *scratch) makeInFirst(places ...string) (string, error) {
	for _, place := range places {
		if place == "" {
			continue
		}
		if folder, err := os.MkdirTemp(place, "commbench."); err == nil {
			s.made = append(s.made, folder)
			return filepath.Abs(folder)
		}
	}
	return "", errors.New("no temporary folder can be made: set TMPDIR to a folder that you may write to")
}

// makeInEach makes a folder in every temporary place that allows it.
func (s *scratch) makeInEach() (folders []string) {
	for _, place := range temporaryPlaces() {
		if folder, err := s.makeInFirst(place); err == nil {
			folders = append(folders, folder)
		}
	}
	return folders
}

func (s *scratch) remove() {
	for _, folder := range s.made {
		_ = os.RemoveAll(folder) // nothing more can be done about it
	}
}
