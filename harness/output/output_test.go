package output

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"commbench/harness/exit"
	"commbench/results"
	"commbench/results/render"
	"commbench/results/report"
)

func format(t *testing.T, name string) render.Format {
	t.Helper()
	found, err := render.Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestFindingsThatGoToStandardError(t *testing.T) {
	findings := []report.Finding{
		{Message: "failure", Severity: report.SeverityFail},
		{Message: "unfinished", Severity: report.SeverityWarn, Kind: report.Unfinished},
		{Message: "warning", Severity: report.SeverityWarn},
		{Message: "note", Severity: report.SeverityInfo, Kind: report.Unfinished},
	}
	cases := []struct {
		format     string
		verdict    report.Verdict
		onTerminal bool
		want       []string
	}{
		{format: "csv", onTerminal: true, want: []string{"failure", "unfinished", "warning"}},
		{format: "csv", verdict: report.Fail, want: []string{"failure", "unfinished", "warning"}},
		{format: "table", want: []string{"failure", "unfinished"}},
		{format: "table", onTerminal: true},
		{format: "table", verdict: report.Fail},
	}
	for _, c := range cases {
		out := &Output{Format: format(t, c.format)}
		r := &report.Report{Verdict: c.verdict, Findings: findings}
		var got []string
		for _, finding := range out.findingsForStderr(r, c.onTerminal) {
			got = append(got, finding.Message)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestTheOutcomeSurvivesAClosedPipe(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	reader.Close()
	out := &Output{To: writer, Format: format(t, "json")}
	for verdict, code := range map[report.Verdict]int{report.Pass: 0, report.Fail: 1, report.Incomplete: 3} {
		got := exit.Of(out.Show(report.Finish(&report.Report{Verdict: verdict})))
		if got != (exit.Error{Code: code}) {
			t.Errorf("%s: got %#v, want the code %d and no cause", verdict, got, code)
		}
	}
}

func TestCheckLeavesNoFile(t *testing.T) {
	out := &Output{PlotPath: filepath.Join(t.TempDir(), "figure.svg")}
	file, err := out.Open(results.KindCurves)
	if file != nil || err != nil {
		t.Fatalf("got the file %v and the error %v, want neither", file, err)
	}
	if _, err := os.Stat(out.PlotPath); err == nil {
		t.Error("an empty figure was left behind")
	}
}

func TestTheHeaderHidesASecretLabel(t *testing.T) {
	out := &Output{Labels: map[string]string{"token": "hush", "nodes": "24"}}
	header := out.Header("1.2.3", results.KindCurves, nil)
	if header.Labels["token"] != "REDACTED" || header.Labels["nodes"] != "24" {
		t.Errorf("got the labels %v", header.Labels)
	}
}
