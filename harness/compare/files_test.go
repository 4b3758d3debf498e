package compare

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"commbench/results"
	"commbench/results/importer"
	"commbench/results/report"
	"commbench/results/resultstest"
)

var gatedAtFivePercent = results.Comparison{Margin: 0.05, FailIfSlower: new(0.05)}

// savedLaunches has a size in each range for each factor. Its launches differ in speed by the noise.
func savedLaunches(t *testing.T, random *rand.Rand, n int, noise float64, factors ...float64) *results.Run {
	launches := make([][]*results.Measurement, n)
	for i := range launches {
		level := 100 * math.Exp(noise*random.NormFloat64())
		for k, factor := range factors {
			launches[i] = append(launches[i], resultstest.Point("pingpong", 2, 8<<(8*k), 0, 6, level*factor))
		}
	}
	return resultstest.NewRun(t, launches...)
}

func compareFiles(t *testing.T, rules results.Comparison, runs ...*results.Run) *report.Report {
	t.Helper()
	r, err := Files(runs, rules, "")
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func verdictColumn(r *report.Report) string {
	column := slices.Index(r.Data.Columns, "verdict")
	var verdicts []any
	for row := range r.Data.Rows {
		verdicts = append(verdicts, row[column])
	}
	return fmt.Sprint(verdicts)
}

func imported(t *testing.T, name, output string) *results.Run {
	t.Helper()
	run, err := importer.Read(strings.NewReader(output))
	if err != nil {
		t.Fatal(err)
	}
	run.Name = name
	return run
}

func TestSavedLaunchesShowACrossoverAndFailTheGate(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	before := savedLaunches(t, random, 20, 0.02, 1, 1, 1)
	after := savedLaunches(t, random, 21, 0.02, 0.5, 1, 1.3)
	r := compareFiles(t, gatedAtFivePercent, before, after)
	if verdictColumn(r) != "[faster same slower]" || r.Verdict != report.Fail {
		t.Error(verdictColumn(r), r.Verdict)
	}
	if !strings.Contains(fmt.Sprint(r.Conclusions), "a crossover between 8 B") {
		t.Error(r.Conclusions)
	}
}

func TestAFewNoisyLaunchesAreInconclusive(t *testing.T) {
	const trials, mostWrong = 200, 4
	random := rand.New(rand.NewPCG(1, 1))
	wrong := 0
	for range trials {
		before := savedLaunches(t, random, 3, 0.2, 1, 1, 1)
		after := savedLaunches(t, random, 4, 0.2, 1, 1, 1)
		r := compareFiles(t, gatedAtFivePercent, before, after)
		if r.Verdict != report.Incomplete || verdictColumn(r) != "[inconclusive inconclusive inconclusive]" {
			wrong++
		}
	}
	if wrong > mostWrong {
		t.Errorf("noise was taken for a result in %d of %d", wrong, trials)
	}
}

const osuAllreduce = "# OSU MPI Allreduce Latency Test\n# Size Avg Latency(us)\n8 2.00\n"

// savedAllreduce was run with those flags, which are also its name, on each of those numbers of ranks.
func savedAllreduce(t *testing.T, flags string, ranks ...int) *results.Run {
	var points []*results.Measurement
	for _, n := range ranks {
		points = append(points, resultstest.Point("allreduce", n, 8, 0, 6, 20))
	}
	run := resultstest.NewRun(t, points)
	run.Name = flags
	run.Header.Command = strings.Fields("commbench " + flags)
	return run
}

func TestSavedRunsSayHowElseTheyDiffer(t *testing.T) {
	findingsAgainst := func(other *results.Run) []report.Finding {
		first := savedAllreduce(t, "--window 1 -o a", 4)
		return compareFiles(t, results.Comparison{Margin: 0.05}, first, other).Findings
	}
	if findings := findingsAgainst(savedAllreduce(t, "--window 1 --force -o b", 4)); len(findings) > 0 {
		t.Error(findings)
	}
	for want, other := range map[string]*results.Run{
		"Command: commbench --window 1 in":   savedAllreduce(t, "--window 64 -o b", 4),
		"has allreduce, 4 ranks, inter-node": imported(t, "osu", osuAllreduce),
	} {
		if findings := findingsAgainst(other); !strings.Contains(fmt.Sprint(findings), want) {
			t.Error(want, findings)
		}
	}
}

func TestFilesThatCannotBeComparedAreRefused(t *testing.T) {
	osu := imported(t, "osu", osuAllreduce)
	netpipe := imported(t, "netpipe", " 1024 781.250000 0.00001000\n")
	profile := &results.Run{Header: results.Header{Kind: results.KindProfile}}
	for want, runs := range map[string][]*results.Run{
		"is the result of profile":     {osu, profile},
		"more of the statistics":       {osu, netpipe},
		"several allreduce curves":     {osu, savedAllreduce(t, "ours", 2, 4)},
		"placement and size in common": {savedAllreduce(t, "two", 2), savedAllreduce(t, "four", 4)},
	} {
		_, err := Files(runs, gatedAtFivePercent, "")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
