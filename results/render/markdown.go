package render

import (
	"bufio"
	"fmt"
	"regexp"
	"strings"

	"commbench/results/report"
)

var markup = regexp.MustCompile("[\\\\`*_<>\\[\\]#&~]")

func literal(text string) string {
	return strings.ReplaceAll(markup.ReplaceAllString(harmless(text), `\$0`), "\n", "; ")
}

func writeMarkdown(w *bufio.Writer, r *report.Report, _ int) error {
	paragraphs := func(lines []string) {
		for _, line := range lines {
			fmt.Fprintf(w, "\n%s\n", literal(line))
		}
	}
	facts := func(facts []report.Fact) {
		for i, fact := range facts {
			fmt.Fprintf(w, "%s- **%s:** %s\n", strings.Repeat("\n", 1-min(1, i)), literal(fact.Name), literal(fact.Value))
		}
	}
	fmt.Fprintf(w, "# commbench %s\n", literal(r.Title))
	if r.Verdict != "" {
		fmt.Fprintf(w, "\n**Verdict: %s**\n", strings.ToUpper(string(r.Verdict)))
	}
	paragraphs(r.Headline)
	for _, f := range r.Findings {
		fmt.Fprintf(w, "\n- **%s** (%s) %s %s\n", strings.ToUpper(string(f.Severity)), f.Kind, literal(f.Message), literal(f.Next))
		for _, evidence := range f.Evidence {
			fmt.Fprintf(w, "  - %s\n", literal(evidence))
		}
	}
	facts(listedFacts(r))
	for _, section := range r.Sections {
		if section.Title != "" {
			fmt.Fprintf(w, "\n## %s\n", literal(section.Title))
		}
		if paragraphs(section.Lead); section.Heat != nil {
			fmt.Fprintf(w, "\n    %s\n", strings.ReplaceAll(heatText(section.Heat, 120), "\n", "\n    "))
		}
		if section.Table.Columns != nil {
			fmt.Fprintf(w, "\n%s\n", grid(section.Table, literal).RenderMarkdown())
		}
		paragraphs(section.Notes)
	}
	paragraphs(r.Conclusions)
	if r.About != nil {
		fmt.Fprintln(w, "\n## How it was run")
		facts(r.About)
	}
	return nil
}
