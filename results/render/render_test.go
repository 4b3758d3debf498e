package render

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// hostile means something to a spreadsheet, to Markdown, to a browser and to a terminal.
const hostile = "=1|<img src=x onerror=\"document.title='owned'\"></script>,\x1b[2J"

// hostileHeatmap has one bad cell.
func hostileHeatmap(hosts int) *report.Heatmap {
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
	return heat
}

// hostileReport has users' text in every place that takes some.
func hostileReport(hosts int) *report.Report {
	table := report.NewTable([]string{hostile, "n"}, []report.Row{{hostile, 1.5}, {"-3", nil}})
	series := report.Series{Name: hostile, Points: []report.ChartPoint{{X: 0, Y: 1, Low: 1, High: 1}}}
	chart := report.Chart{Title: hostile, SizeAxis: true, LogY: true, Series: []report.Series{series}}
	section := report.Section{Title: hostile, Table: table, Heat: hostileHeatmap(hosts), Charts: []report.Chart{chart}}
	return &report.Report{
		Title:    hostile,
		Verdict:  report.Fail,
		Headline: []string{hostile},
		Data:     table,
		Untested: []string{hostile},
		About:    []report.Fact{{Name: hostile, Value: hostile}},
		Findings: []report.Finding{{Severity: report.SeverityFail, Message: hostile, Evidence: []string{hostile}}},
		Checks:   []report.Check{{Name: hostile, Verdict: report.Fail, Detail: hostile}},
		Sections: []report.Section{section},
	}
}

func rendered(t *testing.T, name string, r *report.Report, width int) string {
	t.Helper()
	format, err := Find(name)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := format.Write(&out, r, width); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestCSVHoldsNoFormula(t *testing.T) {
	text := rendered(t, "csv", hostileReport(4), 0)
	lines, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"'" + hostile, "'" + hostile, "-3"} {
		if lines[i][0] != want {
			t.Errorf("line %d starts with %q, want %q", i, lines[i][0], want)
		}
	}
}

func TestJSONKeepsUsersText(t *testing.T) {
	var object struct{ Rows []map[string]any }
	if err := json.Unmarshal([]byte(rendered(t, "json", hostileReport(4), 0)), &object); err != nil {
		t.Fatal(err)
	}
	if object.Rows[0][hostile] != hostile || object.Rows[1]["n"] != nil {
		t.Error(object)
	}
}

func TestJUnitCountsEachOutcome(t *testing.T) {
	r := hostileReport(4)
	r.Checks = append(r.Checks, report.Check{Verdict: report.Incomplete}, report.Check{Verdict: report.Pass})
	var document junitDocument
	if err := xml.Unmarshal([]byte(rendered(t, "junit", r, 0)), &document); err != nil {
		t.Fatal(err)
	}
	suite := document.Suite
	if counts := fmt.Sprint(len(suite.Cases), suite.Tests, suite.Failures, suite.Errors); counts != "4 4 1 1" {
		t.Fatal(counts)
	}
	if suite.Cases[0].Failure == nil || suite.Cases[1].Error == nil || suite.Cases[3].Skipped == nil {
		t.Error(suite.Cases)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	r := hostileReport(4)
	if text := rendered(t, "table", r, 80); strings.Contains(text, "\x1b") {
		t.Errorf("%q", text)
	}
	if text := rendered(t, "markdown", r, 0); !strings.Contains(text, `| =1\|\<img`) {
		t.Error(text)
	}
	if text := rendered(t, "html", r, 0); strings.Contains(text, "<img src=x") {
		t.Error(text)
	}
	var svg strings.Builder
	if err := Plot(&svg, r, "svg"); err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal([]byte(svg.String()), new(any)); err != nil {
		t.Error("the figure is not well-formed XML:", err)
	}
}

func TestAVerdictPutsItsFindingsFirst(t *testing.T) {
	const (
		about   = "Hosts:  n1\n"
		finding = "WARN  It stalled. [stall]\n      - twice\n      Look.\n"
		section = "Times\n  size  via    us\n    4K  eth  1.50\n"
	)
	table := report.NewTable([]string{"size", "via", "us"}, []report.Row{{words.Size(4096), "eth", 1.5}})
	r := &report.Report{
		About:    []report.Fact{{Name: "Hosts", Value: "n1"}},
		Sections: []report.Section{{Title: "Times", Table: table}},
		Findings: []report.Finding{{
			Kind:     report.Stall,
			Severity: report.SeverityWarn,
			Message:  "It stalled.",
			Evidence: []string{"twice"},
			Next:     "Look.",
		}},
	}
	for verdict, blocks := range map[report.Verdict][]string{
		"":          {about, section, finding},
		report.Pass: {"Verdict: PASS\n", finding, section, about},
	} {
		r.Verdict = verdict
		if got := rendered(t, "table", r, 0); got != strings.Join(blocks, "\n") {
			t.Errorf("with the verdict %q:\n%s", verdict, got)
		}
	}
}

func TestOSUFormatHasOSUsColumns(t *testing.T) {
	row := report.OSURow{Bytes: new(int64(8)), Figures: []float64{1.5}, Validation: "Pass"}
	curve := report.OSUCurve{
		Title:   "Latency",
		Name:    "ours",
		Caption: results.Caption{Kernel: "pingpong", Ranks: 2},
		Details: []string{"Datatype: MPI_CHAR."},
		Columns: []string{"Avg Latency(us)"},
		Rows:    []report.OSURow{row},
	}
	const want = `
# OSU MPI Latency Test (commbench)
# ours
# commbench: {"kernel":"pingpong","ranks":2}
# Datatype: MPI_CHAR.
# Size       Avg Latency(us)        Validation
8                       1.50              Pass
`
	r := &report.Report{Kind: results.KindCurves, OSU: []report.OSUCurve{curve}}
	if got := rendered(t, "osu", r, 0); got != want {
		t.Error(got)
	}

	r.Kind = results.KindAccept
	format, _ := Find("osu")
	if err := format.Write(io.Discard, r, 0); !errors.Is(err, ErrNoOSU) {
		t.Error(err)
	}
}

func TestHeatMapsFitTheTerminalAndKeepTheWorstCell(t *testing.T) {
	const width = 80
	for _, hosts := range []int{9, 17, 100, 1000} {
		text := heatText(hostileHeatmap(hosts), width)
		for line := range strings.SplitSeq(text, "\n") {
			if len([]rune(line)) > width {
				t.Errorf("%d hosts: %s", hosts, line)
			}
		}
		// The darkest shade stands once in the matrix, and once in the key.
		if strings.Count(text, "█") != 2 {
			t.Error(text)
		}
	}
}
