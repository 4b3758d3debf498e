package render

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"commbench/results/report"
	"commbench/results/words"
)

// forPrograms prints a cell, with six significant digits and no exponent.
func forPrograms(cell any) string {
	switch value := cell.(type) {
	case nil:
		return ""
	case words.Size:
		return strconv.FormatInt(int64(value), 10)
	case float64:
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 6, 64), 64)
		return strconv.FormatFloat(rounded, 'f', -1, 64)
	}
	return fmt.Sprint(cell)
}

// inert keeps a spreadsheet from running text as a formula.
func inert(text string) string {
	if _, notNumber := strconv.ParseFloat(text, 64); text != "" && notNumber != nil && strings.ContainsRune("=+-@\t\r", rune(text[0])) {
		return "'" + text
	}
	return text
}

func writeCSV(w *bufio.Writer, r *report.Report, _ int) error {
	out := csv.NewWriter(w)
	line := make([]string, len(r.Data.Columns))
	for i, name := range r.Data.Columns {
		line[i] = inert(name)
	}
	_ = out.Write(line) // Error has it
	for row := range r.Data.Rows {
		for i, cell := range row {
			if line[i] = forPrograms(cell); cell == line[i] {
				line[i] = inert(line[i])
			}
		}
		_ = out.Write(line)
	}
	out.Flush()
	return out.Error()
}

// writeJSON streams the rows into the report's object, a line each, since there may be millions.
func writeJSON(w *bufio.Writer, r *report.Report, _ int) error {
	head, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	quoted := func(text string) string {
		literal, _ := json.Marshal(text) // a string always has one
		return string(literal)
	}
	keys := make([]string, len(r.Data.Columns))
	for i, name := range r.Data.Columns {
		keys[i] = quoted(name) + ": "
	}
	fmt.Fprintf(w, "%s,\n  \"rows\": [", bytes.TrimSuffix(head, []byte("\n}")))
	members, separator := make([]string, len(keys)), ""
	for row := range r.Data.Rows {
		for i, cell := range row {
			switch value := cell.(type) {
			case nil:
				members[i] = keys[i] + "null"
			case string:
				members[i] = keys[i] + quoted(value)
			default:
				members[i] = keys[i] + forPrograms(cell)
			}
		}
		fmt.Fprintf(w, "%s\n    {%s}", separator, strings.Join(members, ", "))
		separator = ","
	}
	fmt.Fprintln(w, "\n  ]\n}")
	return nil
}
