package render

import (
	"bufio"
	"errors"
	"fmt"

	"commbench/results"
	"commbench/results/report"
)

// ErrNoOSU says that a result has no counterpart among OSU's.
var ErrNoOSU = errors.New("--format osu is for curves: pingpong, bandwidth and the collectives")

func writeOSU(w *bufio.Writer, r *report.Report, _ int) error {
	if r.Kind != results.KindCurves {
		return ErrNoOSU
	}
	for _, curve := range r.OSU {
		sized := len(curve.Rows) == 0 || curve.Rows[0].Bytes != nil
		fmt.Fprintf(w, "\n# OSU MPI %s Test (commbench)\n# %s\n", curve.Title, harmless(curve.Name))
		if !sized {
			fmt.Fprintf(w, "# %s\n%17.2f\n", curve.Columns[0], curve.Rows[0].Figures[0])
			continue
		}
		fmt.Fprintf(w, "# Datatype: %s.\n%-10s", curve.Datatype, "# Size")
		for _, column := range curve.Columns {
			fmt.Fprintf(w, "%18s", column)
		}
		if len(curve.Rows) > 0 && curve.Rows[0].Validation != "" {
			fmt.Fprintf(w, "%18s", "Validation")
		}
		for _, row := range curve.Rows {
			fmt.Fprintf(w, "\n%-10d", *row.Bytes)
			for _, figure := range row.Figures {
				fmt.Fprintf(w, "%18.2f", figure)
			}
			if row.Validation != "" {
				fmt.Fprintf(w, "%18s", row.Validation)
			}
		}
		fmt.Fprintln(w)
	}
	return nil
}
