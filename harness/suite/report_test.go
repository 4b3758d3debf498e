package suite

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"commbench/harness/curves"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/resultstest"
)

func pointOf(form string, bytes int64, us float64) *results.Measurement {
	point := resultstest.Point("", 2, bytes, 0, 6, us)
	point.Variant = formOf(form)
	return point
}

func reportOn(t *testing.T, forms []string, points ...*results.Measurement) *report.Report {
	run := resultstest.NewRun(t, points)
	for _, form := range forms {
		run.Header.Suite = append(run.Header.Suite, formOf(form))
	}
	r := &report.Report{}
	Report(r, []*results.Run{run})
	return r
}

func TestTheSummaryHasOneRowForEachKernel(t *testing.T) {
	stream := pointOf("put measure=bandwidth", 1000, 8)
	stream.Window = 4
	forms := []string{"put", "put measure=bandwidth", "bcast", "bcast mode=nonblocking", "barrier", "scan"}
	r := reportOn(t, forms,
		pointOf("put", 8, 3), pointOf("put", 1000, 10), stream,
		pointOf("bcast mode=nonblocking", 100, 4), pointOf("barrier", 0, 5))

	var got []string
	for row := range r.Sections[0].Table.Rows {
		got = append(got, strings.TrimSpace(fmt.Sprintln(row...)))
	}
	// The peak of put is its stream's, and a kernel without its default form is named by the form that it has.
	want := []string{"put 2 8 3 500 1000", "bcast (nonblocking) 2 100 4 25 100", "barrier 2 <nil> 5 <nil> <nil>"}
	if !slices.Equal(got, want) {
		t.Errorf("\n got %q\nwant %q", got, want)
	}
	if unreached := []string{"bcast (default form); scan"}; !slices.Equal(r.Untested, unreached) {
		t.Errorf("got %q, want %q", r.Untested, unreached)
	}
	if slices.ContainsFunc(r.Sections[1:], func(section report.Section) bool { return !section.Detail }) {
		t.Error("the text would show more than the summary")
	}
}

func TestTheSummaryGivesTheShareOfAKnownLink(t *testing.T) {
	start := resultstest.StartWith(0, 1, 1)
	for i := range start.Hosts {
		start.Hosts[i].Ports = []results.Port{{Name: "eth0", Mbit: 1000}}
	}
	// A megabyte in 10 ms each way is 800 Mbit/s.
	point := pointOf("pingpong", 1e6, 20e3)
	point.Hosts[0] = results.Counters{"eth0/" + results.TxBytes: 6e6, "eth0/" + results.TxPackets: 4000}
	table := summarySection("", curves.Of(resultstest.RunOn(t, start, point), "")).Table
	column := slices.Index(table.Columns, "link %")
	if rows := slices.Collect(table.Rows); column < 0 || rows[0][column] != 80 {
		t.Error(table.Columns, rows)
	}
}

func TestCongestionIsSaidOnce(t *testing.T) {
	congestion := report.Finding{Kind: report.Congestion}
	stall := report.Finding{Kind: report.Stall}
	findings := SayOnce([]report.Finding{stall, congestion, stall, congestion, congestion})
	if len(findings) != 3 || !strings.HasPrefix(findings[1].Evidence[0], "2 other curves") {
		t.Error(findings)
	}
}
