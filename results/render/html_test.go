package render

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"commbench/results/report"
	"commbench/results/words"
)

// evenMap has 11000 MB/s between each host and its next few, and 2076 from host 500 to host 250.
func evenMap(hosts, partners int) *report.Heatmap {
	var labels []string
	for host := range hosts {
		labels = append(labels, fmt.Sprintf("node%04d", host))
	}
	heat := report.NewHeatmap("Bandwidth", "MB/s", labels, false)
	for from := range hosts {
		for step := range partners {
			heat.Worsen(from, (from+step)%hosts, 11000)
		}
	}
	heat.Worsen(500, 250, 2076)
	return report.FitScale(heat)
}

// smallMap is the largest map that shows its figures. They all differ.
func smallMap() *report.Heatmap {
	var labels []string
	for host := range mostFigureRows {
		labels = append(labels, fmt.Sprintf("node%02d.rack1.cluster.example.org", host))
	}
	heat := report.NewHeatmap("Latency", "us", labels, true)
	for i := range heat.Values {
		heat.Values[i] = float32(20000 + i)
	}
	return report.FitScale(heat)
}

// overlay has a curve for each run, from 1 B to 4 MiB.
func overlay(runs int) report.Chart {
	chart := report.Chart{Title: "Time", XLabel: "message size", YLabel: "microseconds", SizeAxis: true, LogY: true}
	chart.Band = "the 95% interval of the median"
	for run := range runs {
		series := report.Series{Name: fmt.Sprintf("run%02d", run)}
		for bytes := 1.0; bytes <= 1<<22; bytes *= 2 {
			us := float64(run+1) * (1 + bytes/1000)
			series.Points = append(series.Points, report.ChartPoint{X: bytes, Y: us, Low: 0.9 * us, High: 1.1 * us})
		}
		chart.Series = append(chart.Series, series)
	}
	return chart
}

// crowdedReport has the widest of everything: a curve's table with drops, two maps, and a chart of 40 runs.
func crowdedReport() *report.Report {
	columns := strings.Split("size,samples,min us,median us,95% interval,mean us,p99 us,max us,MB/s,stalls,drops", ",")
	const drops = "4321 resent; node01 eth0/rx_missed_errors"
	table := report.NewTable(columns, []report.Row{
		{words.Size(8), 1234567, 10.3, 12.5, "10.5..15.0", 13.9, 33.3, 54.7, 0.64, 0, nil},
		{words.Size(1 << 22), 600, 34895.0, 34917.0, "34895..35954", 35085.0, 99001.0, 235954.0, 120.0, 987, drops},
	})
	return &report.Report{
		About: []report.Fact{{Name: strings.Repeat("folder/", 12) + ": Command", Value: strings.Repeat("x", 200)}},
		Sections: []report.Section{
			{Title: "Curve", Table: table, Charts: []report.Chart{overlay(40)}},
			{Title: "Small map", Heat: smallMap()},
			{Title: "Large map", Heat: evenMap(1000, 800)},
		},
	}
}

func TestThePageBeginsWithFailuresAndTheAnswer(t *testing.T) {
	page := rendered(t, "html", &report.Report{
		Findings: []report.Finding{
			{Severity: report.SeverityFail, Message: "0th part"},
			{Severity: report.SeverityWarn, Message: "3rd part"},
		},
		Summary:     []string{"1st part"},
		Conclusions: []string{"2nd part"},
		Sections: []report.Section{
			{Title: "6th part", Charts: []report.Chart{{Title: "5th part", Series: overlay(1).Series}}},
			{Title: "4th part", Answers: true},
		},
	}, 0)
	parts := slices.Compact(regexp.MustCompile(`\d\w\w part`).FindAllString(page, -1))
	if len(parts) != 7 || !slices.IsSorted(parts) {
		t.Error(parts)
	}
}

func TestOnlyThePageShowsAnUneventfulSection(t *testing.T) {
	r := &report.Report{Sections: []report.Section{{Title: "No loss", Uneventful: true}}}
	for format, want := range map[string]bool{"html": true, "table": false, "markdown": false} {
		if got := strings.Contains(rendered(t, format, r, 0), "No loss"); got != want {
			t.Errorf("%s: got %t", format, got)
		}
	}
}

func TestAVeryLargeMapNamesItsWorstPairAndStaysSmall(t *testing.T) {
	heat := evenMap(4000, 8)
	heat.Worsen(3001, 7, 1500)
	page := rendered(t, "html", &report.Report{Sections: []report.Section{{Title: "Map", Heat: heat}}}, 0)
	if !regexp.MustCompile(`<tr>.*>node3001<.*>node0007<.*>1500<`).MatchString(page) {
		t.Error("the worst pair is not listed")
	}
	if !strings.Contains(page, `"node3000..node3003"`) {
		t.Error("a row does not name all that it stands for")
	}
	if len(page) > 200e3 {
		t.Errorf("the page has %d bytes", len(page))
	}
}

func TestAFigureNamesEverySeriesAndItsBands(t *testing.T) {
	r := &report.Report{Sections: []report.Section{{Charts: []report.Chart{overlay(40)}}}}
	var svg strings.Builder
	if err := Plot(&svg, r, "svg"); err != nil {
		t.Fatal(err)
	}
	if got := strings.Count(svg.String(), ">run"); got != 40 {
		t.Errorf("the legend has %d runs", got)
	}
	if !strings.Contains(svg.String(), "Bands and whiskers show the 95% interval of the median.") {
		t.Error("the bands are not explained")
	}
}

func TestAShortLabelKeepsWhatTellsHostsApart(t *testing.T) {
	for label, want := range map[string]string{
		"node01":                     "node01",
		"node01.cluster.example.org": "node01…",
		"gpu-partition-node0123":     "…on-node0123",
		"192.168.100.201":            "…168.100.201",
	} {
		if got := shortLabel(label); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
