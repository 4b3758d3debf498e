package render

import (
	"bytes"
	"compress/gzip"
	"html/template"
	"iter"
	"regexp"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"commbench/results/report"
)

// A page's tables have a font of fixed width, so the room that a table needs is known. Where the screen or the paper
// has less, the table folds: each row becomes a block, in which each value stands under its column's name.
// These widths are in characters, and the style sheets depend on cellPadding and foldedCell.
const (
	// cellPadding is the gap between columns, with a little to spare for the browser's rounding.
	cellPadding = 1.25
	// A column of sentences is at least narrowestSentence wide, so that it does not have a line for each word.
	narrowestSentence = 16
	// longestWord is the length of a timestamp. Only a longer word may be broken.
	longestWord = 32
	// foldedCell holds most figures, and lets a phone show four of them side by side.
	foldedCell = 11
)

const (
	// mostPlainCSVBytes is the largest download that is left uncompressed, for a spreadsheet to open at once.
	mostPlainCSVBytes = 1 << 20
	// longestFileName is well within every file system's limit.
	longestFileName = 100
)

// A pageTable is a table as the page's template needs it.
type pageTable struct {
	Columns []pageColumn
	Rows    iter.Seq[[]pageCell]
	// Width is the room that it needs unfolded.
	Width int
	// IsMatrix marks the figures of a heat map. If they are Upright, their columns' names are turned to save room.
	IsMatrix, Upright bool
	Download          download
}

type pageColumn struct {
	Name string
	// Width is the least room in which none of its words is broken.
	Width int
	// widest is the length of its longest cell.
	widest  int
	isWords bool
}

type pageCell struct {
	Text, Column, Class string
	Style               template.CSS
}

// A download is a table as a file within the page, which a link saves without any script.
type download struct {
	FileName   string
	URL        template.URL
	Compressed bool
}

func tableForPage(title string, table report.Table) *pageTable {
	t := &pageTable{Columns: measureCells(table), Download: downloadOf(title, table)}
	t.fitNames()
	t.Rows = func(yield func([]pageCell) bool) {
		for row := range table.Rows {
			if !yield(t.cellsOf(row)) {
				return
			}
		}
	}
	return t
}

// measureCells finds the room that each column needs for its cells.
func measureCells(table report.Table) []pageColumn {
	columns := make([]pageColumn, len(table.Columns))
	for i, name := range table.Columns {
		columns[i].Name = name
	}
	for row := range table.Rows {
		for i, cell := range row {
			content := forPeople(cell)
			column := &columns[i]
			column.widest = max(column.widest, text.StringWidth(content))
			column.Width = max(column.Width, widestWord(content), min(column.widest, narrowestSentence))
			column.isWords = column.isWords || readsAsWords(cell)
		}
	}
	return columns
}

// fitNames widens the columns for their names, and adds up the table's width.
func (t *pageTable) fitNames() {
	width := 0.0
	for i := range t.Columns {
		column := &t.Columns[i]
		switch {
		case !t.IsMatrix:
			// A heading such as "intra-node us" may also wrap after its hyphen.
			column.Width = max(column.Width, widestWord(strings.ReplaceAll(column.Name, "-", "- ")))
		case i == 0 || !t.Upright:
			column.Width = max(column.Width, widestWord(column.Name))
		}
		width += float64(column.Width) + cellPadding
	}
	t.Width = int(width) + 1
}

func widestWord(content string) int {
	widest := 0
	for word := range strings.FieldsSeq(content) {
		widest = max(widest, text.StringWidth(word))
	}
	return min(widest, longestWord)
}

func (t *pageTable) cellsOf(row report.Row) []pageCell {
	cells := make([]pageCell, len(row))
	for i, cell := range row {
		cells[i] = pageCell{Text: forPeople(cell), Column: t.Columns[i].Name, Class: t.Columns[i].Class()}
	}
	return cells
}

// Class says how the column is aligned, and how much of a folded row it takes.
func (c pageColumn) Class() string {
	var classes []string
	if c.isWords {
		classes = append(classes, "words")
	}
	switch {
	case c.widest > 2*foldedCell:
		classes = append(classes, "whole")
	case c.widest > foldedCell:
		classes = append(classes, "double")
	}
	return strings.Join(classes, " ")
}

// downloadOf has no error to return, since writing to memory cannot fail.
func downloadOf(title string, table report.Table) download {
	var plain bytes.Buffer
	_ = writeTableCSV(&plain, table)
	name := fileNameOf(title) + ".csv"
	if plain.Len() <= mostPlainCSVBytes {
		return download{FileName: name, URL: dataURL("text/csv", plain.Bytes())}
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = plain.WriteTo(packer)
	_ = packer.Close()
	return download{FileName: name + ".gz", URL: dataURL("application/gzip", packed.Bytes()), Compressed: true}
}

var unfitForFileName = regexp.MustCompile(`[^a-z0-9]+`)

func fileNameOf(title string) string {
	name := unfitForFileName.ReplaceAllString("commbench "+strings.ToLower(title), "-")
	return strings.TrimRight(name[:min(len(name), longestFileName)], "-")
}
