package render

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// ErrNoOSU says that a result has no counterpart among OSU's.
var ErrNoOSU = errors.New("--format osu is for curves: those of one kernel, or of the suite")

func writeOSU(w *bufio.Writer, r *report.Report, _ int) error {
	if r.Kind != results.KindCurves {
		return ErrNoOSU
	}
	for _, curve := range r.OSU {
		if err := writeOSUHeading(w, curve); err != nil {
			return err
		}
		switch {
		case len(curve.Columns) == 0:
			writeOSUInit(w, curve)
		case len(curve.Rows) > 0 && curve.Rows[0].Bytes == nil:
			writeOSUWithoutSizes(w, curve)
		default:
			writeOSUTable(w, curve)
		}
	}
	return nil
}

func writeOSUHeading(w io.Writer, curve report.OSUCurve) error {
	caption, err := json.Marshal(curve.Caption)
	if err != nil {
		return err
	}
	comment := func(lines ...string) {
		for _, line := range lines {
			fmt.Fprintf(w, "# %s\n", words.WithoutControls(line))
		}
	}
	fmt.Fprintln(w)
	comment(curve.Preface...)
	comment("OSU "+osuBenchmark(curve)+" Test (commbench)", curve.Name, "commbench: "+string(caption))
	comment(curve.Details...)
	return nil
}

// osuBenchmark gives "MPI-CUDA Allreduce Latency", or "MPI_Put-CUDA Latency" for a title that names its function.
func osuBenchmark(curve report.OSUCurve) string {
	first, rest := "MPI", curve.Title
	if strings.HasPrefix(curve.Title, "MPI_") {
		first, rest, _ = strings.Cut(curve.Title, " ")
	}
	if curve.Accelerator != "" {
		first += "-" + curve.Accelerator
	}
	return first + " " + rest
}

// writeOSUInit gives whole milliseconds, as osu_init does.
func writeOSUInit(w io.Writer, curve report.OSUCurve) {
	for _, row := range curve.Rows {
		least, most, mean := row.Figures[0], row.Figures[1], row.Figures[2]
		fmt.Fprintf(w, "nprocs: %d, min: %.0f ms, max: %.0f ms, avg: %.0f ms\n", curve.Caption.Ranks, least, most, mean)
	}
}

// writeOSUWithoutSizes puts the first figure under the end of its column's name.
func writeOSUWithoutSizes(w io.Writer, curve report.OSUCurve) {
	first := "# " + curve.Columns[0]
	fmt.Fprint(w, first)
	writeOSUCells(w, "%18s", curve.Columns[1:])
	fmt.Fprintln(w)

	figures := curve.Rows[0].Figures
	fmt.Fprintf(w, "%*.2f", len(first), figures[0])
	writeOSUCells(w, " %17.2f", figures[1:])
	fmt.Fprintln(w)
}

// writeOSUTable uses the widths of OSU's own columns, so that scripts written for OSU can read it.
func writeOSUTable(w io.Writer, curve report.OSUCurve) {
	fmt.Fprintf(w, "%-10s", "# Size")
	writeOSUCells(w, "%18s", curve.Columns)
	if len(curve.Rows) > 0 && curve.Rows[0].Validation != "" {
		fmt.Fprintf(w, "%18s", "Validation")
	}
	fmt.Fprintln(w)

	for _, row := range curve.Rows {
		fmt.Fprintf(w, "%-10d", *row.Bytes)
		writeOSUCells(w, " %17.2f", row.Figures)
		if row.Validation != "" {
			fmt.Fprintf(w, "%18s", row.Validation)
		}
		fmt.Fprintln(w)
	}
}

func writeOSUCells[T any](w io.Writer, format string, cells []T) {
	for _, cell := range cells {
		fmt.Fprintf(w, format, cell)
	}
}
