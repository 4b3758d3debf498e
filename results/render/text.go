package render

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"commbench/results/report"
	"commbench/results/words"
)

const (
	// widestText is the longest line that is easy to read, however wide the terminal is.
	widestText = 120
	// narrowestText is the room at which wrapping stops being better than letting the terminal break the lines.
	narrowestText = 20
	// usualWidth is assumed for a heat map where the output is no terminal.
	usualWidth = 80
)

// writeText puts a verdict's findings first. Without a verdict they come last, where a terminal leaves them in sight.
func writeText(w *bufio.Writer, r *report.Report, width int) error {
	page := &textPage{w: w, width: width}
	if r.Verdict == "" {
		page.facts(r.About)
		page.sentences(r.Headline)
		page.body(r)
		page.findings(r)
		return nil
	}
	verdict := "Verdict: " + strings.ToUpper(string(r.Verdict))
	page.sentences(append([]string{verdict}, r.Headline...))
	page.findings(r)
	page.body(r)
	page.facts(r.About)
	return nil
}

// A textPage prints blocks of text, with an empty line between one and the next.
type textPage struct {
	w io.Writer
	// width is the terminal's, or 0 if the output is no terminal.
	width    int
	hasBlock bool
}

func (p *textPage) beginBlock() {
	if p.hasBlock {
		fmt.Fprintln(p.w)
	}
	p.hasBlock = true
}

// lines prints within the current block.
func (p *textPage) lines(lines ...string) { paragraph(p.w, p.width, "", strings.Join(lines, "\n")) }

func (p *textPage) sentences(sentences []string) {
	if sentences == nil {
		return
	}
	p.beginBlock()
	p.lines(sentences...)
}

// facts prints names and values in two columns.
func (p *textPage) facts(facts []report.Fact) {
	if facts == nil {
		return
	}
	p.beginBlock()
	longest := 0
	for _, fact := range facts {
		longest = max(longest, len(fact.Name+":"))
	}
	for _, fact := range facts {
		lead := fmt.Sprintf("%-*s  ", longest, fact.Name+":")
		paragraph(p.w, p.width, words.WithoutControls(lead), fact.Value)
	}
}

func (p *textPage) findings(r *report.Report) {
	if len(r.Findings) > 0 {
		p.beginBlock()
		Findings(p.w, r.Findings, p.width)
	}
	p.facts(listedFacts(r))
}

// body prints the sections, a sketch of the first chart if the output is a terminal, and the conclusions.
func (p *textPage) body(r *report.Report) {
	for _, section := range notableSections(r) {
		p.section(section)
	}
	all := charts(&report.Report{Sections: notableSections(r)})
	if p.width > 0 && len(all) > 0 && canSketch(all[0]) {
		p.beginBlock()
		fmt.Fprintln(p.w, sketch(all[0], p.width))
	}
	p.sentences(r.Conclusions)
}

// section prints nothing for a section without a title, which only carries charts.
func (p *textPage) section(section report.Section) {
	if section.Title == "" {
		return
	}
	p.sentences(append([]string{section.Title}, section.Lead...))
	if section.Heat != nil {
		fmt.Fprintln(p.w, heatText(section.Heat, cmp.Or(p.width, usualWidth)))
	}
	if section.Table.Columns != nil {
		fmt.Fprintln(p.w, plainTable(section.Table))
	}
	p.lines(section.Notes...)
}

// Findings prints findings as the table format does.
func Findings(w io.Writer, findings []report.Finding, width int) {
	const indent = "      "
	for _, f := range findings {
		severity := strings.ToUpper(string(f.Severity))
		paragraph(w, width, severity+"  ", fmt.Sprintf("%s [%s]", f.Message, f.Kind))
		for _, evidence := range f.Evidence {
			paragraph(w, width, indent+"- ", evidence)
		}
		paragraph(w, width, indent, f.Next)
	}
}

// paragraph prints text after a lead, with further lines indented to match. Only a terminal's lines are wrapped.
func paragraph(w io.Writer, width int, lead, body string) {
	indent := strings.Repeat(" ", len(lead))
	wraps := width > len(lead)+narrowestText
	for line := range strings.Lines(words.WithoutControls(body)) {
		line = strings.TrimRight(line, "\n")
		if wraps {
			line = text.WrapSoft(line, min(width, widestText)-len(lead))
		}
		for part := range strings.SplitSeq(line, "\n") {
			fmt.Fprintln(w, lead+strings.TrimRight(part, " "))
			lead = indent
		}
	}
}
