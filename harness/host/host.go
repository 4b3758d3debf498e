// Package host reads the facts and counters of the Linux host that it runs on.
// What a host does not offer is left out: no reading here is worth failing a run for.
package host

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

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

// readText returns the content of a file, or nothing if it cannot be read.
func readText(path ...string) string {
	content, _ := os.ReadFile(filepath.Join(path...))
	return strings.TrimSpace(string(content))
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
