package render

import (
	"bytes"
	"fmt"
	"html/template"
	"image"
	"image/png"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jedib0t/go-pretty/v6/text"

	"commbench/results/render/figure"
	"commbench/results/report"
)

const (
	// mostPageRows bounds a page's heat map, which holds the value of every cell.
	mostPageRows = 1280
	// mostPictureRows each get a pixel on a phone. A browser that shrinks a larger picture drops cells from it.
	mostPictureRows = 256
	// mostAxisLabels fit along a map on a phone, if none is longer than longestAxisLabel.
	mostAxisLabels   = 16
	longestAxisLabel = 12
	// widestLevelMatrix is the room on a phone, in characters. A wider matrix turns its columns' names upright.
	widestLevelMatrix = 48
	// A cell whose badness is above darkBadness is so dark that white figures read better on it than black ones.
	darkBadness = 0.53
)

// A pageMap is a heat map as the page's template needs it.
type pageMap struct {
	*report.Heatmap
	Picture, Scale template.URL
	// PictureBy is how many of the labelled things a pixel of the picture stands for.
	PictureBy int
	Ticks     []axisLabel
	// Figures has every value of a small map, and the worst values of a large one.
	Figures *pageTable
	// Download has every cell. The page's script reads the values from it.
	Download download
	Readout  mapReadout
}

// An axisLabel lies that many percent along an axis.
type axisLabel struct {
	Text    string
	Percent float64
}

// A mapReadout is what the page's script needs besides the values.
type mapReadout struct {
	Labels    []string `json:"labels"`
	Unit      string   `json:"unit"`
	HighIsBad bool     `json:"highIsBad"`
	// RowsPerPixel is how many rows of values each row of the picture covers.
	RowsPerPixel int `json:"rowsPerPixel"`
}

func mapForPage(whole *report.Heatmap) *pageMap {
	h := whole.Shrunk(mostPageRows)
	picture := h.Shrunk(mostPictureRows)
	matrix := matrixTable(h)
	m := &pageMap{
		Heatmap:   h,
		Picture:   pictureURL(figure.HeatImage(picture, mostPictureRows)),
		Scale:     pictureURL(figure.ScaleImage(h)),
		PictureBy: picture.By,
		Ticks:     axisLabels(picture.Labels),
		Download:  downloadOf(h.Title, matrix),
		Readout: mapReadout{
			Labels:       matrix.Columns[1:],
			Unit:         h.Unit,
			HighIsBad:    h.HighIsBad,
			RowsPerPixel: picture.By / h.By,
		},
	}
	if len(h.Labels) <= mostFigureRows {
		m.Figures = colouredMatrix(h, matrix)
	} else {
		m.Figures = tableForPage(h.Title+" extremes", extremesTable(h))
	}
	return m
}

// Extreme says which end of the scale is the bad one.
func (m *pageMap) Extreme() string {
	if m.HighIsBad {
		return "highest"
	}
	return "lowest"
}

// LongestTick is the room that the labels of the axes need, in characters.
func (m *pageMap) LongestTick() (longest int) {
	for _, tick := range m.Ticks {
		longest = max(longest, text.StringWidth(tick.Text))
	}
	return longest
}

// matrixTable has a row for each sender, and a column for each receiver.
func matrixTable(h *report.Heatmap) report.Table {
	columns := []string{"from"}
	for row := range h.Labels {
		columns = append(columns, h.Span(row))
	}
	rows := func(yield func(report.Row) bool) {
		for i, label := range columns[1:] {
			row := make(report.Row, len(columns))
			row[0] = label
			for column := range h.Labels {
				row[1+column] = report.Figure(float64(h.Cell(i, column)))
			}
			if !yield(row) {
				return
			}
		}
	}
	return report.Table{Columns: columns, Rows: rows}
}

// colouredMatrix puts each figure on its cell's colour.
func colouredMatrix(h *report.Heatmap, matrix report.Table) *pageTable {
	t := &pageTable{Columns: measureCells(matrix), IsMatrix: true}
	t.fitNames()
	if t.Width > widestLevelMatrix {
		t = &pageTable{Columns: measureCells(matrix), IsMatrix: true, Upright: true}
		t.fitNames()
	}
	var rows [][]pageCell
	for row := range matrix.Rows {
		cells := t.cellsOf(row)
		for column := range h.Labels {
			cell := &cells[1+column]
			cell.Column = "to " + cell.Column
			cell.Style = cellColours(h, h.Cell(len(rows), column))
		}
		rows = append(rows, cells)
	}
	t.Rows = slices.Values(rows)
	return t
}

func cellColours(h *report.Heatmap, value float32) template.CSS {
	if unmeasured(value) {
		return ""
	}
	ink := "#000"
	if h.Badness(value) > darkBadness {
		ink = "#fff"
	}
	red, green, blue, _ := figure.HeatColour(h, value).RGBA()
	return template.CSS(fmt.Sprintf("background: #%02x%02x%02x; color: %s", red>>8, green>>8, blue>>8, ink))
}

func extremesTable(h *report.Heatmap) report.Table {
	from, to := "from", "to"
	if h.BothWays {
		from, to = "between", "and"
	}
	return report.TableOf([]report.Column[report.Extreme]{
		{Name: from, Cell: func(e report.Extreme) any { return h.Name(e.From) }},
		{Name: to, Cell: func(e report.Extreme) any { return h.Name(e.To) }},
		{Name: h.Unit, Cell: func(e report.Extreme) any { return float64(e.Value) }},
	}, slices.Values(h.Extremes()))
}

// axisLabels picks evenly spaced labels, and puts each at the middle of its row.
func axisLabels(labels []string) (picked []axisLabel) {
	rowsPerLabel := (len(labels) + mostAxisLabels - 1) / mostAxisLabels
	for row := 0; row < len(labels); row += rowsPerLabel {
		percent := 100 * (float64(row) + 0.5) / float64(len(labels))
		picked = append(picked, axisLabel{Text: shortLabel(labels[row]), Percent: percent})
	}
	return picked
}

// shortLabel drops a long name's domain, and then its start, since the number at its end tells hosts apart.
func shortLabel(label string) string {
	if utf8.RuneCountInString(label) <= longestAxisLabel {
		return label
	}
	if host, _, hasDomain := strings.Cut(label, "."); hasDomain && strings.ContainsFunc(host, unicode.IsLetter) {
		label = host + "…"
	}
	letters := []rune(label)
	if len(letters) <= longestAxisLabel {
		return label
	}
	return "…" + string(letters[len(letters)-longestAxisLabel+1:])
}

func pictureURL(picture image.Image) template.URL {
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, picture) // Writing to memory cannot fail.
	return dataURL("image/png", encoded.Bytes())
}
