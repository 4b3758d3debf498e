package report

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"
)

// A Table has rows made on demand, since all pairs of a large cluster would not fit in memory as cells.
type Table struct {
	Columns []string
	Rows    iter.Seq[Row]
}

// A Row's cells are strings, ints, int64s, float64s or words.Sizes.
// A nil cell is a figure that the samples cannot support.
type Row []any

// NewTable makes a table of rows at hand.
func NewTable(columns []string, rows []Row) Table {
	return Table{Columns: columns, Rows: slices.Values(rows)}
}

// Cell makes a cell of a figure that may be absent.
func Cell[T int64 | float64](figure *T) any {
	if figure == nil {
		return nil
	}
	return *figure
}

// Figure makes a cell, which is empty for what the samples cannot support.
func Figure(x float64) any {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return x
}

// TimeLayout has a fixed width, so that times sort as text.
const TimeLayout = "2006-01-02T15:04:05.000000Z07:00"

// SortedByTime makes a table of rows whose first cell is a time in TimeLayout.
// The names of its columns are separated by commas.
func SortedByTime(columns string, rows []Row) Table {
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(a[0].(string), b[0].(string)) })
	return NewTable(strings.Split(columns, ","), rows)
}

// WithoutEmpty makes a table without the columns that have nothing in them. It changes both of its arguments.
func WithoutEmpty(columns []string, rows []Row) Table {
	for column := range slices.Backward(columns) {
		isFilled := func(row Row) bool { return row[column] != nil && row[column] != "" }
		if slices.ContainsFunc(rows, isFilled) {
			continue
		}
		columns = slices.Delete(columns, column, column+1)
		for i := range rows {
			rows[i] = slices.Delete(rows[i], column, column+1)
		}
	}
	return NewTable(columns, rows)
}

// CellIf returns a cell if the condition holds, and otherwise an empty one.
func CellIf(condition bool, cell any) any {
	if condition {
		return cell
	}
	return nil
}

// A Column makes one cell of a table from each item.
type Column[T any] struct {
	Name string
	Cell func(T) any
}

// TableOf makes a table with a row for each item, when the rows are asked for.
func TableOf[T any](columns []Column[T], items iter.Seq[T]) Table {
	var table Table
	for _, column := range columns {
		table.Columns = append(table.Columns, column.Name)
	}
	table.Rows = func(yield func(Row) bool) {
		for item := range items {
			row := make(Row, len(columns))
			for i, column := range columns {
				row[i] = column.Cell(item)
			}
			if !yield(row) {
				return
			}
		}
	}
	return table
}
