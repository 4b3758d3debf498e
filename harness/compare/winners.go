package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"commbench/harness/compare/contrast"
	"commbench/harness/runinfo"
	"commbench/harness/suite"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

const (
	sameCell         = "same"
	inconclusiveCell = "?"
	exceptionMark    = "*"
)

// addWinners lays out a comparison of many kernels: one table of winners, with each curve's rows as detail.
func addWinners(r *report.Report, rows []contrast.Row, rules results.Comparison) {
	if rows == nil {
		return
	}
	standings := contrast.Standings(rows)
	slices.SortStableFunc(standings, func(a, b contrast.Standing) int {
		return cmp.Or(suite.Position(a.Kernel)-suite.Position(b.Kernel), cmp.Compare(a.Options, b.Options))
	})
	r.Sections = append(r.Sections, report.Section{
		Title:   "The fastest side, by kernel and range of sizes",
		Table:   winnersTable(standings),
		Notes:   []string{winnersNote(rules.Margin)},
		Answers: true,
	})
	for _, curve := range contrast.ByCurve(rows) {
		section := curveSection(curve)
		section.Detail = true
		section.Charts[0].Title = curve[0].Kernel + ": " + strings.ToLower(section.Charts[0].Title)
		r.Sections = append(r.Sections, section)
	}
	r.Conclusions = append(r.Conclusions, scoreSentence(standings, rules.Sides))
}

func winnersTable(standings []contrast.Standing) report.Table {
	isPlacedOtherwise := func(s contrast.Standing) bool { return suite.Where(s.ID) != suite.Where(standings[0].ID) }
	saysWhere := slices.ContainsFunc(standings, isPlacedOtherwise)
	columns := []report.Column[contrast.Standing]{
		{Name: "kernel", Cell: func(s contrast.Standing) any { return runinfo.NameForm(s.Variant) }},
		{Name: "ranks", Cell: func(s contrast.Standing) any { return report.CellIf(s.Ranks > 0, s.Ranks) }},
		{Name: "where", Cell: func(s contrast.Standing) any { return report.CellIf(saysWhere, suite.Where(s.ID)) }},
	}
	for i := range contrast.RangeTops {
		cell := func(s contrast.Standing) any { return leadCell(s.Ranges[i]) }
		columns = append(columns, report.Column[contrast.Standing]{Name: rangeHeading(i), Cell: cell})
	}
	table := report.TableOf(columns, slices.Values(standings))
	return report.WithoutEmpty(table.Columns, slices.Collect(table.Rows))
}

func rangeHeading(i int) string {
	if i == len(contrast.RangeTops)-1 {
		return "over " + words.Size(contrast.RangeTops[i-1]).String()
	}
	return "up to " + words.Size(contrast.RangeTops[i]).String()
}

func leadCell(lead *contrast.Lead) any {
	switch {
	case lead == nil:
		return nil
	case lead.HasException:
		return leadText(lead) + exceptionMark
	}
	return leadText(lead)
}

func leadText(lead *contrast.Lead) string {
	allLead := len(lead.Sides) == lead.Among
	switch {
	case len(lead.Sides) == 1:
		return fmt.Sprintf("%s %sx", lead.Sides[0], words.Number(lead.Factor))
	case allLead && lead.Tied:
		return sameCell
	case allLead:
		return inconclusiveCell
	case lead.Tied:
		return strings.Join(lead.Sides, " = ")
	}
	return strings.Join(lead.Sides, " or ")
}

func winnersNote(margin float64) string {
	return fmt.Sprintf("A factor is over the next side. '%s' is within %s, and '%s' is inconclusive. "+
		"%s marks a range with a size that goes another way.\n"+
		"Every size, with its ratio and interval, is in --format csv and html.",
		sameCell, words.Percent(margin), inconclusiveCell, exceptionMark)
}

// scoreSentence counts the ranges that each side has won.
func scoreSentence(standings []contrast.Standing, sides []string) string {
	wins := map[string]int{}
	var ranges, tied, shared, open int
	for _, standing := range standings {
		for _, lead := range standing.Ranges {
			switch {
			case lead == nil:
				continue
			case len(lead.Sides) == 1:
				wins[lead.Sides[0]]++
			case lead.Tied:
				tied++
			case len(lead.Sides) < lead.Among:
				shared++
			default:
				open++
			}
			ranges++
		}
	}
	var scores []string
	for _, side := range sides {
		scores = append(scores, fmt.Sprintf("%s wins %d", side, wins[side]))
	}
	sentence := fmt.Sprintf("Of %s, %s. Tied: %d.", words.Count(ranges, "range"), strings.Join(scores, ", "), tied)
	if shared > 0 {
		sentence += fmt.Sprintf(" Led by several sides: %d.", shared)
	}
	return sentence + fmt.Sprintf(" Inconclusive: %d.", open)
}

// lackedForms lists, for each side, the forms of a suite that it has no figure for.
func lackedForms(sides []contrast.Side, forms []results.Variant) (lines []string) {
	for _, side := range sides {
		if lacked := side.Lacks(forms); len(lacked) > 0 {
			lines = append(lines, fmt.Sprintf("with %s: %s", side.Label, runinfo.ListForms(lacked, forms)))
		}
	}
	return lines
}
