package abi

import (
	"regexp"
	"strings"
)

// MPICH and its relatives describe themselves in lines such as "MPICH Version: 4.0.2" and "MPICH Device: ch4:ucx".
var (
	versionLine = regexp.MustCompile(`^(\w+) Version\s*:\s*(\S+)`)
	deviceLine  = regexp.MustCompile(`(?m)^\w+ Device\s*:\s*(\S+)`)
	// Cray's line is "MPI VERSION    : CRAY MPICH version 8.1.25.17 (ANL base 3.4a2)".
	crayLine = regexp.MustCompile(`CRAY MPICH version (\S+)`)
)

// ParseVersion shortens what MPI_Get_library_version returns to a name with a version, and MPICH's device.
func ParseVersion(text string) (version, device string) {
	if match := deviceLine.FindStringSubmatch(text); match != nil {
		device = match[1]
	}
	if match := crayLine.FindStringSubmatch(text); match != nil {
		return "Cray MPICH " + match[1], device
	}
	if match := versionLine.FindStringSubmatch(text); match != nil {
		return match[1] + " " + match[2], device
	}
	// The others begin with their name and version, and go on after a comma or on another line.
	firstLine, _, _ := strings.Cut(text, "\n")
	name, _, _ := strings.Cut(firstLine, ",")
	return strings.Join(strings.Fields(name), " "), device
}
