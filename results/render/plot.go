package render

import (
	"errors"
	"io"

	"commbench/results/render/figure"
	"commbench/results/report"
)

// PlotFormats are the endings of the files that Plot writes.
var PlotFormats = []string{"svg", "png"}

// Plot draws a report's heat maps and charts as one figure.
func Plot(w io.Writer, r *report.Report, format string) error {
	var maps []*report.Heatmap
	for _, section := range notableSections(r) {
		if section.Heat != nil {
			maps = append(maps, section.Heat)
		}
	}
	joined := charts(r)
	if len(maps) == 0 && len(joined) == 0 {
		return errors.New("this result has nothing to draw")
	}
	return figure.Write(w, format, maps, joined)
}
