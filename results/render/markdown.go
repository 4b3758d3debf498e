package render

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"strings"

	"commbench/results/report"
	"commbench/results/words"
)

var markup = regexp.MustCompile("[\\\\`*_<>\\[\\]#&~]")

// escapeMarkdown makes text show as it is, on one line.
func escapeMarkdown(text string) string {
	escaped := markup.ReplaceAllString(words.WithoutControls(text), `\$0`)
	return strings.ReplaceAll(escaped, "\n", "; ")
}

func writeMarkdown(w *bufio.Writer, r *report.Report, _ int) error {
	fmt.Fprintf(w, "# commbench %s\n", escapeMarkdown(r.Title))
	if r.Verdict != "" {
		fmt.Fprintf(w, "\n**Verdict: %s**\n", strings.ToUpper(string(r.Verdict)))
	}
	markdownParagraphs(w, r.Headline)
	for _, f := range r.Findings {
		markdownFinding(w, f)
	}
	markdownFacts(w, listedFacts(r))
	for _, section := range notableSections(r) {
		markdownSection(w, section)
	}
	markdownParagraphs(w, r.Conclusions)
	if r.About != nil {
		fmt.Fprintln(w, "\n## How it was run")
		markdownFacts(w, r.About)
	}
	return nil
}

func markdownParagraphs(w io.Writer, paragraphs []string) {
	for _, text := range paragraphs {
		fmt.Fprintf(w, "\n%s\n", escapeMarkdown(text))
	}
}

func markdownFinding(w io.Writer, f report.Finding) {
	severity := strings.ToUpper(string(f.Severity))
	fmt.Fprintf(w, "\n- **%s** (%s) %s %s\n", severity, f.Kind, escapeMarkdown(f.Message), escapeMarkdown(f.Next))
	for _, evidence := range f.Evidence {
		fmt.Fprintf(w, "  - %s\n", escapeMarkdown(evidence))
	}
}

func markdownFacts(w io.Writer, facts []report.Fact) {
	if len(facts) > 0 {
		fmt.Fprintln(w)
	}
	for _, fact := range facts {
		fmt.Fprintf(w, "- **%s:** %s\n", escapeMarkdown(fact.Name), escapeMarkdown(fact.Value))
	}
}

func markdownSection(w io.Writer, section report.Section) {
	if section.Title != "" {
		fmt.Fprintf(w, "\n## %s\n", escapeMarkdown(section.Title))
	}
	markdownParagraphs(w, section.Lead)
	if section.Heat != nil {
		// Lines that are indented by four spaces are shown in a font of fixed width.
		matrix := heatText(section.Heat, widestText)
		fmt.Fprintf(w, "\n    %s\n", strings.ReplaceAll(matrix, "\n", "\n    "))
	}
	if section.Table.Columns != nil {
		fmt.Fprintf(w, "\n%s\n", grid(section.Table, escapeMarkdown).RenderMarkdown())
	}
	markdownParagraphs(w, section.Notes)
}
