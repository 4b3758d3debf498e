package words

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// NameRanks names the first few of some ranks for a message, with their hosts where hostOf has them.
func NameRanks(ranks []int, hostOf []string) string {
	const named = 4
	var names []string
	for _, rank := range ranks[:min(len(ranks), named)] {
		if names = append(names, fmt.Sprintf("rank %d", rank)); rank < len(hostOf) {
			names[len(names)-1] += " on " + hostOf[rank]
		}
	}
	if len(ranks) > named {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(ranks)-named)
	}
	return strings.Join(names, ", ")
}

func Distinct[T cmp.Ordered](values []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

// List names the first few of some things.
func List[T any](things []T, name func(T) string) string {
	const named = 8
	var names []string
	for _, thing := range things[:min(len(things), named)] {
		names = append(names, name(thing))
	}
	if len(things) > named {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(things)-named)
	}
	return strings.Join(names, ", ")
}

// Names lists the first few of some names.
func Names(names []string) string {
	return List(names, func(name string) string { return name })
}
