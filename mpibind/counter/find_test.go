package counter

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func folders(paths ...string) func() []string { return func() []string { return paths } }

func TestTheCounterIsBuiltOnceAndCopiedIfItCannotLoad(t *testing.T) {
	// LD_PRELOAD cannot name a file in this cache.
	t.Setenv("XDG_CACHE_HOME", filepath.Join(t.TempDir(), "with space"))
	t.Setenv("CC", "cc -Wall -Wextra -Wno-unused-parameter -Werror")
	temporary := t.TempDir()
	copied, err := Find(folders(temporary))
	if err != nil || copied != filepath.Join(temporary, Name()) {
		t.Fatal(copied, err)
	}

	t.Setenv("CC", "false")
	_, err = Find(folders())
	if !errors.Is(err, errCompiler) {
		t.Errorf("with nowhere to copy the counter to, and no compiler: %v", err)
	}

	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	cached := filepath.Join(Cache(), Name())
	if err := os.Rename(copied, cached); err != nil {
		t.Fatal(err)
	}
	found, err := Find(nil)
	if err != nil || found != cached {
		t.Error(found, err)
	}
}

func TestADamagedCounterIsNotUsable(t *testing.T) {
	path := filepath.Join(t.TempDir(), Name())
	if err := os.WriteFile(path, nil, 0o700); err != nil {
		t.Fatal(err)
	}
	if usable(path) {
		t.Error("an empty file was taken for the counter")
	}
}

func TestAFailedBuildGivesARemedyAndLeavesNothing(t *testing.T) {
	t.Setenv("CC", "false")
	folder := t.TempDir()
	_, err := Build(folder)
	if err == nil || !strings.Contains(err.Error(), "--prepare") {
		t.Error(err)
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("the build left %v", left)
	}
}
