package analysis

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"commbench/results"
)

var (
	number   = results.Number
	duration = results.Duration
)

func sizeText(bytes int64) string { return results.Size(bytes).Text() }

func same(text string) string { return text }

// list names the first few of some things.
func list[T any](things []T, name func(T) string) string {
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

// count puts a number before a noun with a regular plural.
func count[T int | int64](n T, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "ch"):
		noun += "e"
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// percent has two significant digits for a small share, and no decimals for a large one.
func percent(share float64) string {
	if share >= 0.0995 || share <= 0 {
		return fmt.Sprintf("%.0f%%", 100*share)
	}
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.2g", 100*share), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64) + "%"
}

// volume prints bytes in powers of ten, as rates are.
func volume(bytes int64) string {
	value, unit := float64(bytes), 0
	for ; value >= 1000; value /= 1000 {
		unit++
	}
	if unit == 0 {
		return fmt.Sprintf("%d B", bytes)
	}
	return fmt.Sprintf("%s %cB", number(value), " kMGTPE"[unit])
}

// spanOf names the range from the first size to the last.
func spanOf(sizes []int64) string {
	if len(sizes) == 1 {
		return "at " + sizeText(sizes[0])
	}
	return fmt.Sprintf("from %s to %s", sizeText(sizes[0]), sizeText(sizes[len(sizes)-1]))
}

// withoutEmpty drops the columns that have nothing in them.
func withoutEmpty(columns []string, rows []results.Row) results.Table {
	for column := len(columns) - 1; column >= 0; column-- {
		if slices.ContainsFunc(rows, func(row results.Row) bool { return row[column] != nil && row[column] != "" }) {
			continue
		}
		columns = slices.Delete(columns, column, column+1)
		for i := range rows {
			rows[i] = slices.Delete(rows[i], column, column+1)
		}
	}
	return results.NewTable(columns, rows)
}

// only returns a cell if the condition holds, and otherwise an empty one.
func only(condition bool, cell any) any {
	if condition {
		return cell
	}
	return nil
}

// pick returns the first value if the condition holds, and otherwise the second.
func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
