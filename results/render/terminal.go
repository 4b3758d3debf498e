package render

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/guptarohit/asciigraph"

	"commbench/results/report"
	"commbench/results/words"
)

// badness places a value on a heat map's scale, from 0 to 1.
func badness(h *report.Heatmap, value float32) float64 {
	share := min(1, max(0, float64((value-h.Low)/(h.High-h.Low))))
	if h.HighIsBad {
		return share
	}
	return 1 - share
}

func unmeasured(value float32) bool { return math.IsNaN(float64(value)) }

// heatText prints the figures themselves where they fit the width, and otherwise a shade for each cell or block of cells.
func heatText(h *report.Heatmap, width int) string {
	const mostFigures, mostShades = 16, 48
	if len(h.Labels) <= mostFigures {
		var rows []report.Row
		for i, label := range h.Labels {
			row := report.Row{label}
			for _, value := range h.Values[i*len(h.Labels):][:len(h.Labels)] {
				if row = append(row, float64(value)); unmeasured(value) {
					row[len(row)-1] = "-"
				}
			}
			rows = append(rows, row)
		}
		figures := plainTable(report.NewTable(append([]string{h.Unit + " to:"}, h.Labels...), rows))
		if header, _, _ := strings.Cut(figures, "\n"); len(header) <= width {
			return figures
		}
	}
	margin := min(24, len(slices.MaxFunc(h.Labels, func(a, b string) int { return len(a) - len(b) })))
	small, by := h.Shrunk(max(4, min(mostShades, width-margin-4)))
	shades := []rune("·░▒▓█")
	var out strings.Builder
	for i, label := range small.Labels {
		fmt.Fprintf(&out, "  %-*.*s ", margin, margin, harmless(label))
		for column := range small.Labels {
			shade := ' '
			if value := small.At(i, column); !unmeasured(value) {
				shade = shades[min(len(shades)-1, int(badness(h, value)*float64(len(shades))))]
			}
			out.WriteRune(shade)
		}
		out.WriteByte('\n')
	}
	best, worst := h.High, h.Low
	if h.HighIsBad {
		best, worst = worst, best
	}
	fmt.Fprintf(&out, "  Rows send to columns. %s runs from %s to %s %s.", string(shades), words.Number(float64(best)), words.Number(float64(worst)), h.Unit)
	if by > 1 {
		fmt.Fprintf(&out, "\n  Each cell is the worst of %d by %d.", by, by)
	}
	return out.String()
}

// sketch draws a chart's first few series small, on logarithmic axes.
func sketch(chart report.Chart, width int) string {
	first := chart.Series[0].Points
	var lines [][]float64
	var names []string
	for _, series := range chart.Series {
		if len(series.Points) != len(first) || len(lines) == 3 {
			continue
		}
		logs := make([]float64, len(first))
		for i, point := range series.Points {
			logs[i] = math.Log10(point.Y)
		}
		lines, names = append(lines, logs), append(names, series.Name)
	}
	graph := asciigraph.PlotMany(lines, asciigraph.Height(8), asciigraph.Width(max(10, min(60, width-14))),
		asciigraph.YAxisValueFormatter(func(log float64) string { return words.Number(math.Pow(10, log)) }))
	return harmless(fmt.Sprintf("%s, %s, from %s to %s\n%s\n%s", chart.Title, chart.YLabel,
		words.Size(first[0].X).Text(), words.Size(first[len(first)-1].X).Text(), graph, strings.Join(names, "\n")))
}
