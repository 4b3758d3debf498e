// Package render lays a report out in each format. It computes no figure.
package render

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"commbench/results/report"
	"commbench/results/words"
)

// A Format is one way to print a report.
type Format struct {
	Name string
	// HasFindings is false where the layout has no place for them, so that they must be told elsewhere.
	HasFindings bool
	write       func(w *bufio.Writer, r *report.Report, width int) error
}

// Formats lists them, the default first.
var Formats = []Format{
	{"table", true, writeText}, {"csv", false, writeCSV}, {"json", true, writeJSON}, {"markdown", true, writeMarkdown},
	{"html", true, writeHTML}, {"osu", false, writeOSU}, {"junit", true, writeJUnit},
}

// Names lists the formats' names.
func Names() (names []string) {
	for _, format := range Formats {
		names = append(names, format.Name)
	}
	return names
}

// Find returns the format of that name.
func Find(name string) (Format, error) {
	if i := slices.Index(Names(), strings.ToLower(name)); i >= 0 {
		return Formats[i], nil
	}
	return Format{}, fmt.Errorf("the formats are %s", strings.Join(Names(), ", "))
}

// Write prints a report. width is the terminal's, or 0 if the output is no terminal.
func (f Format) Write(w io.Writer, r *report.Report, width int) error {
	buffered := bufio.NewWriter(w)
	if err := f.write(buffered, r, width); err != nil {
		return err
	}
	return buffered.Flush()
}

// forPeople prints a cell.
func forPeople(cell any) string {
	switch value := cell.(type) {
	case nil:
		return ""
	case float64:
		return words.Number(value)
	}
	return fmt.Sprint(cell)
}

// listedFacts are the lists that follow the findings.
func listedFacts(r *report.Report) (facts []report.Fact) {
	if r.Untested != nil {
		facts = append(facts, report.Fact{Name: "Not tested", Value: strings.Join(r.Untested, "\n")})
	}
	for _, hosts := range []struct {
		name string
		list *string
	}{{"Good hosts", r.GoodHosts}, {"Bad hosts", r.BadHosts}} {
		if hosts.list != nil && *hosts.list != "" {
			facts = append(facts, report.Fact{Name: hosts.name, Value: *hosts.list})
		}
	}
	return facts
}

// charts joins those of all sections that share a title, so that curves and runs are overlaid. A section's lone curve has one ink in all of them.
func charts(r *report.Report) (joined []report.Chart) {
	ink := 0
	for _, section := range r.Sections {
		ink += min(1, len(section.Charts))
		for _, chart := range section.Charts {
			if len(chart.Series) == 1 && chart.SizeAxis && chart.Series[0].Style != report.Bars {
				chart.Series[0].Ink = ink
			}
			if i := slices.IndexFunc(joined, func(c report.Chart) bool { return c.Title == chart.Title }); i >= 0 {
				joined[i].Series = slices.Concat(joined[i].Series, chart.Series)
			} else {
				joined = append(joined, chart)
			}
		}
	}
	return slices.DeleteFunc(joined, func(c report.Chart) bool { return len(c.Series) == 0 })
}
