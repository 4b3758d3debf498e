package render

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"commbench/results/report"
)

const hostile = "=1|<img src=x onerror=\"document.title='owned'\"></script>,\x1b[2J"

// hostileReport has users' text in every place that takes some, and a matrix with one bad cell.
func hostileReport(hosts int) *report.Report {
	labels := []string{hostile}
	for len(labels) < hosts {
		labels = append(labels, fmt.Sprintf("node%04d", len(labels)))
	}
	heat := report.NewHeatmap("Bandwidth", "MB/s", labels, false)
	for i := range heat.Values {
		heat.Values[i] = 100
	}
	heat.Low, heat.High = 50, 100
	heat.Worsen(hosts/2, hosts/4, 50)
	table := report.NewTable([]string{hostile, "n"}, []report.Row{{hostile, 1.5}, {"-3", nil}})
	chart := report.Chart{Title: hostile, SizeAxis: true, LogY: true, Series: []report.Series{{Name: hostile, Points: []report.ChartPoint{{X: 0, Y: 1, Low: 1, High: 1}}}}}
	return &report.Report{
		Title: hostile, Verdict: report.Fail, Headline: []string{hostile}, Data: table, Untested: []string{hostile}, About: []report.Fact{{Name: hostile, Value: hostile}},
		Findings: []report.Finding{{Severity: report.SeverityFail, Message: hostile, Evidence: []string{hostile}}}, Checks: []report.Check{{Name: hostile, Verdict: report.Fail, Detail: hostile}},
		Sections: []report.Section{{Title: hostile, Table: table, Heat: heat, Charts: []report.Chart{chart}}},
	}
}

func rendered(t *testing.T, name string, r *report.Report, width int) string {
	t.Helper()
	var out strings.Builder
	format, _ := Find(name)
	if err := format.Write(&out, r, width); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestUsersTextStaysText(t *testing.T) {
	r := hostileReport(4)
	if lines, err := csv.NewReader(strings.NewReader(rendered(t, "csv", r, 0))).ReadAll(); err != nil || lines[0][0] != "'"+hostile || lines[1][0] != "'"+hostile || lines[2][0] != "-3" {
		t.Error(lines, err)
	}
	var object struct{ Rows []map[string]any }
	if err := json.Unmarshal([]byte(rendered(t, "json", r, 0)), &object); err != nil || object.Rows[0][hostile] != hostile || object.Rows[1]["n"] != nil {
		t.Error(object, err)
	}
	var suites struct {
		Cases []junitCase `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal([]byte(rendered(t, "junit", r, 0)), &suites); err != nil || len(suites.Cases) != 2 || suites.Cases[0].Failure == nil {
		t.Error(suites, err)
	}
	if text := rendered(t, "table", r, 80); strings.Contains(text, "\x1b") {
		t.Errorf("%q", text)
	}
	if text := rendered(t, "markdown", r, 0); !strings.Contains(text, `| =1\|\<img`) {
		t.Error(text)
	}
	var svg strings.Builder
	if err := Plot(&svg, r, "svg"); err != nil || xml.Unmarshal([]byte(svg.String()), new(any)) != nil {
		t.Error("the figure is no sound XML:", err)
	}
}

func TestHeatMapsFitTheTerminalAndKeepTheWorstCell(t *testing.T) {
	for _, hosts := range []int{9, 17, 100, 1000} {
		text := heatText(hostileReport(hosts).Sections[0].Heat, 80)
		for line := range strings.Lines(text) {
			if len([]rune(line)) > 81 {
				t.Errorf("%d hosts: %s", hosts, line)
			}
		}
		if strings.Count(text, "█") != 2 { // the cell, and the key
			t.Error(text)
		}
	}
}
