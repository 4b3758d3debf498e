// Package host reads the facts and counters of the Linux host that it runs on.
// What a host does not offer is left out: no reading here is worth failing a run for.
package host

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"commbench/results"
)

// A Root is the folder that holds proc and sys.
type Root string

// This is the running system.
const This Root = "/"

func (r Root) path(parts ...string) string { return filepath.Join(string(r), filepath.Join(parts...)) }

func (r Root) glob(pattern string) []string {
	paths, _ := filepath.Glob(r.path(pattern))
	return paths
}

// usualFileBytes holds the largest of the files that are read for each step.
const usualFileBytes = 8 << 10

// readText returns the content of a file, or nothing if it cannot be read.
// Counters are read twice a step, and os.ReadFile would take three times the system calls and the memory.
func readText(path ...string) string {
	file, err := unix.Open(filepath.Join(path...), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	defer unix.Close(file)
	content := make([]byte, 0, usualFileBytes)
	for {
		content = slices.Grow(content, 1)
		count, err := unix.Read(file, content[len(content):cap(content)])
		if count <= 0 && err != unix.EINTR {
			return string(bytes.TrimSpace(content))
		}
		content = content[:len(content)+max(0, count)]
	}
}

// readNumber returns the whole number in a file, and whether there is one.
func readNumber(path ...string) (int64, bool) {
	value, err := strconv.ParseInt(readText(path...), 10, 64)
	return value, err == nil
}

// linkedName returns the last part of where a symbolic link leads, or nothing if there is no such link.
func linkedName(path ...string) string {
	target, err := os.Readlink(filepath.Join(path...))
	if err != nil {
		return ""
	}
	return filepath.Base(target)
}

// Pairs reads lines that end in a whole number, each named by what stands before it. A comment starts with #.
func Pairs(lines string) results.Counters {
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\r\n=,", r) }
	pairs := results.Counters{}
	for line := range strings.Lines(lines) {
		fields := strings.FieldsFunc(line, isSeparator)
		if len(fields) < 2 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		last := len(fields) - 1
		name := strings.TrimSuffix(strings.Join(fields[:last], " "), ":")
		if value, err := strconv.ParseInt(fields[last], 10, 64); err == nil {
			pairs[name] = value
		}
	}
	return pairs
}
