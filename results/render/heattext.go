package render

import (
	"fmt"
	"math"
	"strings"

	"commbench/results/report"
	"commbench/results/words"
)

const (
	// mostFigureRows is the largest matrix whose figures a reader can take in.
	mostFigureRows = 16
	// A matrix of shades has at most mostShadeRows, to fit on a screen. Under fewestShadeRows it shows no pattern.
	fewestShadeRows = 4
	mostShadeRows   = 48
	// A row of shades starts with a label of up to longestLabel characters, and has rowPadding spaces in all.
	longestLabel = 24
	rowPadding   = 4
	// noFigure stands in a matrix for what was not measured.
	noFigure = "-"
)

// shades run from the best value to the worst.
var shades = []rune("·░▒▓█")

func unmeasured(value float32) bool { return math.IsNaN(float64(value)) }

// heatText prints the figures themselves where they fit the width, and otherwise shades.
func heatText(h *report.Heatmap, width int) string {
	if len(h.Labels) <= mostFigureRows {
		figures := heatFigures(h)
		header, _, _ := strings.Cut(figures, "\n")
		if len(header) <= width {
			return figures
		}
	}
	return heatShades(h, width)
}

func heatFigures(h *report.Heatmap) string {
	var rows []report.Row
	for i, label := range h.Labels {
		row := report.Row{label}
		for column := range h.Labels {
			row = append(row, heatFigure(h.Cell(i, column)))
		}
		rows = append(rows, row)
	}
	columns := append([]string{h.Unit + " to:"}, h.Labels...)
	return plainTable(report.NewTable(columns, rows))
}

func heatFigure(value float32) any {
	if unmeasured(value) {
		return noFigure
	}
	return float64(value)
}

// heatShades prints one character for each cell, or for each block of cells.
func heatShades(h *report.Heatmap, width int) string {
	labelWidth := 0
	for _, label := range h.Labels {
		labelWidth = max(labelWidth, min(len(label), longestLabel))
	}
	room := width - labelWidth - rowPadding
	small := h.Shrunk(max(fewestShadeRows, min(mostShadeRows, room)))

	var out strings.Builder
	for row, label := range small.Labels {
		fmt.Fprintf(&out, "  %-*.*s ", labelWidth, labelWidth, words.WithoutControls(label))
		for column := range small.Labels {
			out.WriteRune(shadeOf(h, small.Cell(row, column)))
		}
		out.WriteByte('\n')
	}
	out.WriteString(shadeKey(h))
	if small.By > 1 {
		fmt.Fprintf(&out, "\n  Each cell is the worst of %d by %d.", small.By, small.By)
	}
	return out.String()
}

func shadeOf(h *report.Heatmap, value float32) rune {
	if unmeasured(value) {
		return ' '
	}
	level := int(h.Badness(value) * float64(len(shades)))
	return shades[min(level, len(shades)-1)]
}

func shadeKey(h *report.Heatmap) string {
	best := words.Number(float64(h.High))
	worst := words.Number(float64(h.Low))
	if h.HighIsBad {
		best, worst = worst, best
	}
	return fmt.Sprintf("  Rows send to columns. %s runs from %s to %s %s.", string(shades), best, worst, h.Unit)
}
