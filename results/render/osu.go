package render

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// ErrNoOSU says that a result has no counterpart among OSU's.
var ErrNoOSU = errors.New("--format osu is for curves: pingpong, bandwidth and the collectives")

func writeOSU(w *bufio.Writer, r *report.Report, _ int) error {
	if r.Kind != results.KindCurves {
		return ErrNoOSU
	}
	for _, curve := range r.OSU {
		fmt.Fprintf(w, "\n# OSU MPI %s Test (commbench)\n# %s\n", curve.Title, words.WithoutControls(curve.Name))
		hasSizes := len(curve.Rows) == 0 || curve.Rows[0].Bytes != nil
		if hasSizes {
			writeOSUTable(w, curve)
		} else {
			fmt.Fprintf(w, "# %s\n%17.2f\n", curve.Columns[0], curve.Rows[0].Figures[0])
		}
	}
	return nil
}

// writeOSUTable uses the widths of OSU's own columns, so that scripts written for OSU can read it.
func writeOSUTable(w io.Writer, curve report.OSUCurve) {
	fmt.Fprintf(w, "# Datatype: %s.\n", curve.Datatype)
	fmt.Fprintf(w, "%-10s", "# Size")
	for _, column := range curve.Columns {
		fmt.Fprintf(w, "%18s", column)
	}
	if len(curve.Rows) > 0 && curve.Rows[0].Validation != "" {
		fmt.Fprintf(w, "%18s", "Validation")
	}
	fmt.Fprintln(w)

	for _, row := range curve.Rows {
		fmt.Fprintf(w, "%-10d", *row.Bytes)
		for _, figure := range row.Figures {
			fmt.Fprintf(w, "%18.2f", figure)
		}
		if row.Validation != "" {
			fmt.Fprintf(w, "%18s", row.Validation)
		}
		fmt.Fprintln(w)
	}
}
