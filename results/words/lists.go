package words

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A sentence names only the first few of a list, so that it stays readable. A rank with its host is a long name.
const (
	mostNamed      = 8
	mostRanksNamed = 4
)

// List names the first few of some things, and counts the rest.
func List[T any](things []T, name func(T) string) string { return firstFew(things, mostNamed, name) }

// Names lists the first few of some names, and counts the rest.
func Names(names []string) string {
	return List(names, func(name string) string { return name })
}

// NameRanks names the first few of some ranks for a message, with their hosts where hostOf has them.
func NameRanks(ranks []int, hostOf []string) string {
	return firstFew(ranks, mostRanksNamed, func(rank int) string {
		if rank < len(hostOf) {
			return fmt.Sprintf("rank %d on %s", rank, hostOf[rank])
		}
		return fmt.Sprintf("rank %d", rank)
	})
}

func firstFew[T any](things []T, most int, name func(T) string) string {
	var names []string
	for _, thing := range things[:min(len(things), most)] {
		names = append(names, name(thing))
	}
	list := strings.Join(names, ", ")
	if len(things) > most {
		return fmt.Sprintf("%s and %d more", list, len(things)-most)
	}
	return list
}

// Distinct returns the different values in rising order. It leaves its argument as it is.
func Distinct[T cmp.Ordered](values []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}
