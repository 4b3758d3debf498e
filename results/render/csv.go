package render

import (
	"bufio"
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"commbench/results/report"
)

// formulaStarts are the characters that make a spreadsheet run a cell.
const formulaStarts = "=+-@\t\r"

func writeCSV(w *bufio.Writer, r *report.Report, _ int) error { return writeTableCSV(w, r.Data) }

func writeTableCSV(w io.Writer, table report.Table) error {
	out := csv.NewWriter(w)
	line := make([]string, len(table.Columns))
	for i, name := range table.Columns {
		line[i] = escapeFormula(name)
	}
	if err := out.Write(line); err != nil {
		return err
	}
	for row := range table.Rows {
		for i, cell := range row {
			line[i] = csvCell(cell)
		}
		if err := out.Write(line); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

func csvCell(cell any) string {
	if text, isText := cell.(string); isText {
		return escapeFormula(text)
	}
	return forPrograms(cell)
}

// escapeFormula keeps a spreadsheet from running text as a formula. A number with a sign is left as it is.
func escapeFormula(text string) string {
	if text == "" || !strings.ContainsRune(formulaStarts, rune(text[0])) {
		return text
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		return text
	}
	return "'" + text
}
