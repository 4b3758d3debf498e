package curvereport

import (
	"fmt"
	"slices"
	"strings"

	"commbench/harness/curves"
	"commbench/results/report"
	"commbench/results/words"
)

// besideFloor sets each curve over MPI beside its floor. The prefix begins each title.
func besideFloor(measured []*curves.Curve, prefix string) (sections []report.Section) {
	for _, overhead := range curves.Overheads(measured) {
		floor := overhead.Floor.Declared.Floor.Name()
		sections = append(sections, report.Section{
			Title: fmt.Sprintf("%sMPI beside %s: %s", prefix, floor, overhead.MPI.Describe()),
			Table: report.TableOf(floorColumns(floor), slices.Values(overhead.Sizes)),
			Notes: []string{floorNote(overhead)},
		})
	}
	return sections
}

func floorColumns(floor string) []report.Column[curves.OverheadAt] {
	type size = curves.OverheadAt
	return []report.Column[size]{
		{Name: "size", Cell: func(s size) any { return words.Size(s.MPI.Bytes) }},
		{Name: "MPI us", Cell: func(s size) any { return s.MPI.Median }},
		{Name: floor + " us", Cell: func(s size) any { return s.Floor.Median }},
		{Name: "added us", Cell: func(s size) any { return s.AddedUs() }},
		{Name: "ratio", Cell: func(s size) any { return s.Ratio() }},
		{Name: "MPI MB/s", Cell: func(s size) any { return report.Figure(s.MPI.MBPerS()) }},
		{Name: floor + " MB/s", Cell: func(s size) any { return report.Figure(s.Floor.MBPerS()) }},
	}
}

// floorNote speaks of the smallest size and of the largest.
func floorNote(overhead curves.Overhead) string {
	if !overhead.IsLikeForLike() {
		return fmt.Sprintf("MPI went %s, and %s went %s, so the difference is not what the library adds.",
			overhead.MPI.Carrier().Phrase(), overhead.Floor.Declared.Floor.Name(), overhead.Floor.Carrier().Phrase())
	}
	var sentences []string
	for _, size := range slices.Compact([]curves.OverheadAt{overhead.Sizes[0], overhead.Sizes[len(overhead.Sizes)-1]}) {
		floor := fmt.Sprintf("the %s of %s", words.Duration(size.Floor.Median), overhead.Floor.Declared.Floor.Name())
		sentences = append(sentences, fmt.Sprintf("At %s the library %s%s.",
			words.Bytes(size.MPI.Bytes), addedPhrase(size, floor), limitPhrases[size.Limit()]))
	}
	return strings.Join(sentences, " ")
}

func addedPhrase(size curves.OverheadAt, floor string) string {
	switch {
	case !size.IsClear():
		return "adds nothing that this run can tell from noise to " + floor
	case size.AddedUs() < 0:
		return fmt.Sprintf("takes %s less than %s", words.Duration(-size.AddedUs()), floor)
	}
	return fmt.Sprintf("adds %s to %s", words.Duration(size.AddedUs()), floor)
}

var limitPhrases = map[curves.Limit]string{
	curves.ThePath:    ", so the path is the limit and not MPI",
	curves.TheLibrary: ", so most of the time is MPI's own",
}
