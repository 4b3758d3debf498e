package compare

import (
	"strings"
	"testing"

	"commbench/results"
	"commbench/results/report"
	"commbench/results/resultstest"
)

// interleaved is a gated comparison of eight rounds. Side a always takes 20 us.
func interleaved(t *testing.T, timesOfB ...float64) *results.Run {
	var launches [][]*results.Measurement
	for range 8 {
		a := resultstest.Point("pingpong", 2, 8, 0, 6, 20)
		b := resultstest.Point("pingpong", 2, 8, 0, 6, timesOfB...)
		launches = append(launches, []*results.Measurement{a}, []*results.Measurement{b})
	}
	rules := gatedAtFivePercent
	rules.Sides = []string{"a", "b"}
	run := resultstest.NewRun(t, launches...)
	run.Header.Kind = results.KindCompare
	run.Header.Comparison = &rules
	for i, launch := range run.Launches {
		launch.Start.Side = rules.Sides[i%2]
	}
	return run
}

func reportOn(run *results.Run) *report.Report {
	r := &report.Report{Kind: run.Header.Kind, Complete: run.Complete()}
	Report(r, run)
	return report.Finish(r)
}

func TestTheGateDoesNotPassWhatWasSkipped(t *testing.T) {
	run := interleaved(t, 20)
	if verdict := reportOn(run).Verdict; verdict != report.Pass {
		t.Error(verdict)
	}
	run.Last().Skips = []*results.Skip{{Kernel: "pingpong", Bytes: 1 << 30}}
	if verdict := reportOn(run).Verdict; verdict != report.Incomplete {
		t.Error(verdict)
	}
}

func TestAComparisonNamesTheSideThatStalls(t *testing.T) {
	findings := reportOn(interleaved(t, 20, 20, 2e5)).Findings
	if len(findings) != 1 || !strings.HasPrefix(findings[0].Message, "b: 48 repetitions stalled") {
		t.Error(findings)
	}
}

func TestARoundThatOneSideDidNotFinishIsLeftOut(t *testing.T) {
	run := interleaved(t, 20)
	run.Last().Faults = []*results.Fault{{}}
	if headline := strings.Join(reportOn(run).Headline, " "); !strings.Contains(headline, "7 launches") {
		t.Error(headline)
	}
}

func TestComparingABuildWithItselfIsAWarning(t *testing.T) {
	for launcherOfB, want := range map[string]report.Severity{"": report.SeverityWarn, "srun": report.SeverityInfo} {
		run := interleaved(t, 20)
		for _, launch := range run.Launches {
			launch.Start.Hosts[0].Library.Path = "/usr/lib/libmpi.so"
		}
		run.Last().Start.Launcher = launcherOfB
		findings := reportOn(run).Findings
		if len(findings) != 1 || findings[0].Kind != report.SameLibrary || findings[0].Severity != want {
			t.Errorf("got %+v, want %s", findings, want)
		}
	}
}
