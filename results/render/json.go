package render

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"commbench/results/report"
)

// writeJSON streams the rows into the report's object, a line each, since there may be millions.
func writeJSON(w *bufio.Writer, r *report.Report, width int) error {
	object, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	openObject := bytes.TrimSuffix(object, []byte("\n}"))
	fmt.Fprintf(w, "%s,\n  \"rows\": [", openObject)

	keys := make([]string, len(r.Data.Columns))
	for i, name := range r.Data.Columns {
		keys[i] = jsonCell(name) + ": "
	}
	members := make([]string, len(keys))
	separator := ""
	for row := range r.Data.Rows {
		for i, cell := range row {
			members[i] = keys[i] + jsonCell(cell)
		}
		fmt.Fprintf(w, "%s\n    {%s}", separator, strings.Join(members, ", "))
		separator = ","
	}
	fmt.Fprint(w, "\n  ]")
	separator = ",\n  \"attached\": [\n"
	for _, attached := range r.Attached {
		fmt.Fprint(w, separator)
		if err := writeJSON(w, attached, width); err != nil {
			return err
		}
		separator = ",\n"
	}
	if r.Attached != nil {
		fmt.Fprint(w, "  ]")
	}
	fmt.Fprintln(w, "\n}")
	return nil
}

func jsonCell(cell any) string {
	switch cell.(type) {
	case nil:
		return "null"
	case string:
		quoted, _ := json.Marshal(cell) // Every string can be marshalled.
		return string(quoted)
	}
	return forPrograms(cell)
}
