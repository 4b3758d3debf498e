package render

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"commbench/results/report"
)

// harmless keeps users' text from steering the terminal.
func harmless(line string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' {
			return ' '
		}
		return r
	}, line)
}

// paragraph prints text after a lead, with further lines indented to match. Only a terminal's lines are wrapped.
func paragraph(w io.Writer, width int, lead, body string) {
	for line := range strings.Lines(harmless(body)) {
		if line = strings.TrimRight(line, "\n"); width > len(lead)+20 {
			line = text.WrapSoft(line, min(width, 120)-len(lead))
		}
		for part := range strings.SplitSeq(line, "\n") {
			fmt.Fprintln(w, lead+strings.TrimRight(part, " "))
			lead = strings.Repeat(" ", len(lead))
		}
	}
}

// Findings prints findings as the table format does.
func Findings(w io.Writer, findings []report.Finding, width int) {
	const indent = "      "
	for _, f := range findings {
		paragraph(w, width, strings.ToUpper(string(f.Severity))+"  ", f.Message+" ["+string(f.Kind)+"]")
		for _, evidence := range f.Evidence {
			paragraph(w, width, indent+"- ", evidence)
		}
		paragraph(w, width, indent, f.Next)
	}
}

// grid fills a table, with its text to the left and its figures to the right.
func grid(t report.Table, escape func(string) string) table.Writer {
	grid := table.NewWriter()
	header, configs := make(table.Row, len(t.Columns)), make([]table.ColumnConfig, len(t.Columns))
	for i, name := range t.Columns {
		header[i], configs[i] = escape(name), table.ColumnConfig{Number: i + 1, Align: text.AlignRight, AlignHeader: text.AlignRight}
	}
	grid.AppendHeader(header)
	for row := range t.Rows {
		cells := make(table.Row, len(row))
		for i, cell := range row {
			if words, isText := cell.(string); isText && words != "" && (!unicode.IsDigit(rune(words[0])) && words != "-" || strings.Contains(words, ", ")) {
				configs[i].Align, configs[i].AlignHeader = text.AlignLeft, text.AlignLeft
			}
			cells[i] = escape(forPeople(cell))
		}
		grid.AppendRow(cells)
	}
	grid.SetColumnConfigs(configs)
	return grid
}

func plainTable(t report.Table) string {
	g := grid(t, harmless)
	g.SetStyle(table.Style{Box: table.BoxStyle{PaddingLeft: "  "}})
	g.SuppressTrailingSpaces()
	return g.Render()
}

func writeFacts(w io.Writer, facts []report.Fact, width int) {
	longest := 0
	for _, fact := range facts {
		longest = max(longest, len(fact.Name))
	}
	for _, fact := range facts {
		paragraph(w, width, harmless(fmt.Sprintf("%-*s  ", longest+1, fact.Name+":")), fact.Value)
	}
}

// writeText puts a verdict's findings first. Elsewhere they come last, where a terminal leaves them in sight.
func writeText(w *bufio.Writer, r *report.Report, width int) error {
	started := false
	block := func(present bool, write func()) {
		if present && started {
			fmt.Fprintln(w)
		}
		if started = started || present; present {
			write()
		}
	}
	lines := func(lines []string) func() { return func() { paragraph(w, width, "", strings.Join(lines, "\n")) } }
	findings := func() {
		block(len(r.Findings) > 0, func() { Findings(w, r.Findings, width) })
		block(listedFacts(r) != nil, func() { writeFacts(w, listedFacts(r), width) })
	}
	about := func() { block(r.About != nil, func() { writeFacts(w, r.About, width) }) }
	if r.Verdict != "" {
		block(true, lines(append([]string{"Verdict: " + strings.ToUpper(string(r.Verdict))}, r.Headline...)))
		findings()
	} else {
		about()
		block(r.Headline != nil, lines(r.Headline))
	}
	for _, section := range r.Sections {
		block(section.Title != "", func() {
			lines(append([]string{section.Title}, section.Lead...))()
			if section.Heat != nil {
				fmt.Fprintln(w, heatText(section.Heat, cmp.Or(width, 80)))
			}
			if section.Table.Columns != nil {
				fmt.Fprintln(w, plainTable(section.Table))
			}
			lines(section.Notes)()
		})
	}
	if all := charts(r); width > 0 && len(all) > 0 && all[0].SizeAxis && all[0].Series[0].Style == report.Line && len(all[0].Series[0].Points) > 3 {
		block(true, func() { fmt.Fprintln(w, sketch(all[0], width)) })
	}
	block(r.Conclusions != nil, lines(r.Conclusions))
	if r.Verdict != "" {
		about()
	} else {
		findings()
	}
	return nil
}
