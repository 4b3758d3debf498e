package render

import (
	"strings"
	"unicode"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"commbench/results/report"
	"commbench/results/words"
)

// grid fills a table for people. A column with words is aligned to the left, and one of figures to the right.
func grid(t report.Table, escape func(string) string) table.Writer {
	writer := table.NewWriter()
	header := make(table.Row, len(t.Columns))
	configs := make([]table.ColumnConfig, len(t.Columns))
	for i, name := range t.Columns {
		header[i] = escape(name)
		configs[i] = aligned(i, text.AlignRight)
	}
	writer.AppendHeader(header)

	for row := range t.Rows {
		cells := make(table.Row, len(row))
		for i, cell := range row {
			cells[i] = escape(forPeople(cell))
			if readsAsWords(cell) {
				configs[i] = aligned(i, text.AlignLeft)
			}
		}
		writer.AppendRow(cells)
	}
	writer.SetColumnConfigs(configs)
	return writer
}

func aligned(column int, side text.Align) table.ColumnConfig {
	return table.ColumnConfig{Number: column + 1, Align: side, AlignHeader: side}
}

// readsAsWords tells words and lists from text that stands for a figure, such as 4K, 1.2..1.4 or a dash.
func readsAsWords(cell any) bool {
	content, isText := cell.(string)
	if !isText || content == "" || content == noFigure {
		return false
	}
	startsWithDigit := unicode.IsDigit(rune(content[0]))
	isList := strings.Contains(content, ", ")
	return !startsWithDigit || isList
}

// plainTable lays a table out with spaces alone.
func plainTable(t report.Table) string {
	writer := grid(t, words.WithoutControls)
	writer.SetStyle(table.Style{Box: table.BoxStyle{PaddingLeft: "  "}})
	writer.SuppressTrailingSpaces()
	return writer.Render()
}
