package curvereport

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"commbench/kernels/catalog"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/resultstest"
)

// declare adds a kernel to the catalog for the length of a test.
func declare(t *testing.T, kernel *catalog.Kernel) {
	before := catalog.All
	catalog.All = append(slices.Clone(before), kernel)
	t.Cleanup(func() { catalog.All = before })
}

var (
	handoverRate = &catalog.Metric{
		Name: "handovers_per_ms", Heading: "handovers/ms", Unit: "handovers a millisecond", Plot: "Handovers",
		Series: catalog.Series{Name: "handover", Combine: catalog.SlowestRank},
		Value:  func(m catalog.Median) float64 { return 1000 * float64(m.Messages) / m.Us },
	}
	directionOption = catalog.Option{
		Name:     "direction",
		Column:   func(v results.Variant) string { return v.Options.Values()["direction"] },
		Describe: func(v results.Variant) string { return "to the " + v.Options.Values()["direction"] },
	}
	// relay is a made-up kernel with a metric, a series, an option and an algorithm of its own.
	relay = &catalog.Kernel{
		Name:       "relay",
		Sizes:      "1..1M",
		Options:    []catalog.Option{directionOption},
		Algorithms: map[string]catalog.Algorithm{"paced": {Remedy: "Pace the relay."}},
		Teams:      catalog.AllRanks,
		Converges:  true,
		Repetition: catalog.Repetition{Name: "a lap", Explanation: "Times are for one lap."},
		Moves:      func(ranks int) int { return ranks },
		Metrics:    []*catalog.Metric{handoverRate, catalog.Time},
		OSU:        catalog.OSU{Title: "Relay Latency"},
	}
	// oneWay is a made-up kernel of one pair, whose repetition is neither a round trip nor a window.
	oneWay = &catalog.Kernel{
		Name:       "one-way",
		Sizes:      "1..1M",
		Teams:      catalog.OnePair,
		Repetition: catalog.Repetition{Name: "a transfer", Explanation: "Times are for one transfer."},
		Moves:      func(int) int { return 1 },
		Metrics:    []*catalog.Metric{catalog.Time, catalog.ByteRate},
		OSU:        catalog.OSU{Title: "One-way Latency"},
	}
)

func relayPoint(resent int64, us ...float64) *results.Measurement {
	p := resultstest.Point(relay.Name, 4, 32768, resent, 10, us...)
	p.Options = p.Options.With("direction", "left")
	p.AddSamples(handoverRate.Series.Name, 1000, 2000, 9000)
	return p
}

func chartTitles(section report.Section) string {
	var titles []string
	for _, chart := range section.Charts {
		titles = append(titles, chart.Title+" in "+chart.YLabel)
	}
	return strings.Join(titles, "; ")
}

const columnsOfEverySweep = "kernel,locality,ranks,ppn,bytes,samples,min_us,median_us,mean_us,p99_us,max_us," +
	"mb_per_s,stalls,median_low_us,median_high_us,launches,hosts,via,resent"

func TestAReportFollowsFromADeclaration(t *testing.T) {
	declare(t, relay)
	r := reportOn(resultstest.NewRun(t, points{relayPoint(0, 50)}))

	wantEqual(t, strings.Join(r.Data.Columns, ","),
		columnsOfEverySweep+",algorithm,handovers_per_ms,direction,link_percent")
	wantEqual(t, cells(t, r.Data, "handovers_per_ms"), "2000")
	wantEqual(t, cells(t, r.Data, "direction"), "left")
	wantEqual(t, cells(t, r.Data, "mb_per_s"), "<nil>")

	section := r.Sections[0]
	wantEqual(t, section.Title, "relay, to the left, 4 ranks, inter-node")
	wantEqual(t, cells(t, section.Table, "handovers/ms"), "2000")
	wantEqual(t, chartTitles(section), "Handovers in handovers a millisecond; Time in microseconds")
	wantEqual(t, fmt.Sprint(section.Charts[0].Series[0].Points), "[{32768 2000 2000 2000}]")

	wantPhrase(t, r.Conclusions, "Times are for one lap.")
	wantEqual(t, r.OSU[0].Title, "Relay Latency")
}

func TestADeclaredColumnIsEmptyForOtherKernels(t *testing.T) {
	declare(t, relay)
	own := resultstest.NewRun(t, points{relayPoint(0, 50), resultstest.Point("pingpong", 2, 8, 0, 6, 20)})
	printed := &results.Measurement{
		Kernel:   relay.Name,
		Imported: &results.Imported{MeanUs: new(7.0)},
	}
	r := reportOn(own, resultstest.NewRun(t, points{printed}))
	wantEqual(t, cells(t, r.Data, "handovers_per_ms"), "2000 <nil> <nil>")
	wantEqual(t, cells(t, r.Data, "direction"), "left <nil> <nil>")
}

func TestFindingsFollowFromADeclaration(t *testing.T) {
	declare(t, relay)
	stalling := relayPoint(500, 2e4, 2e4, 2e5)
	stalling.AddSlowest(results.Slow{Ns: 2e8})
	probe := resultstest.Point("pingpong", 2, 8, 0, 4000, 20)
	probe.Purpose = results.PurposeIdleProbe

	findings := reportOn(resultstest.NewRun(t, points{stalling, probe})).Findings
	if len(findings) != 1 || findings[0].Kind != report.Congestion {
		t.Fatal(findings)
	}
	wantPhrase(t, findings[0].Evidence, "a lap took 200 ms")
	wantPhrase(t, []string{findings[0].Next}, "Pace the relay.")
}

func TestAnyKernelOfOnePairIsReportedAsAPingPongIs(t *testing.T) {
	declare(t, oneWay)
	point := func(partner int, bytes int64, us float64) *results.Measurement {
		p := resultstest.Point(oneWay.Name, 2, bytes, 0, 6, us)
		p.Team[1] = partner
		return p
	}
	start := resultstest.StartWith(1<<30, 2, 1)
	r := reportOn(resultstest.RunOn(t, start, point(1, 8, 2), point(1, 1024, 4), point(2, 8, 20), point(2, 1024, 32)))

	wantEqual(t, strings.Join(r.Data.Columns, ","), columnsOfEverySweep+",link_percent")
	between, beside := r.Sections[1], r.Sections[2]
	wantEqual(t, between.Title, "one-way, inter-node")
	wantEqual(t, cells(t, between.Table, "median us"), "20 32")
	wantEqual(t, chartTitles(between), "Time in microseconds; Bandwidth in MB/s")
	wantPhrase(t, between.Notes, "Latency 20.0 us at 8 B. Peak bandwidth 32.0 MB/s at 1 KiB")

	wantEqual(t, beside.Title, "Shared memory beside the network")
	wantEqual(t, cells(t, beside.Table, "intra-node MB/s"), "4 256")
	wantPhrase(t, beside.Notes, "10.0 times as long at 8 B, and 8.00 times as long at 1 KiB")

	osu := r.OSU[1]
	wantEqual(t, fmt.Sprint(osu.Title, osu.Columns, osu.Rows[0].Figures), "One-way Latency[Avg Latency(us)] [20]")
}
