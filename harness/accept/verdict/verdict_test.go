package verdict

import (
	"reflect"
	"slices"
	"testing"

	"commbench/harness/accept/claim"
	"commbench/harness/accept/graph"
	"commbench/harness/accept/surveytest"
	"commbench/harness/plan"
	"commbench/results"
	"commbench/results/report"
)

func surveyed(hosts int) surveytest.Run {
	run := surveytest.New(hosts)
	run.Survey(surveytest.Everywhere(100), surveytest.Everywhere(1))
	return run
}

// examined adds to a survey all else that its hosts need to pass: counters of their traffic, and checked messages.
func examined(hosts int) surveytest.Run {
	run := surveyed(hosts)
	counters := map[int]results.Counters{}
	for host := range hosts {
		run.Last().Start.Hosts[host].Ports = []results.Port{{Name: "eth0"}}
		counters[host] = results.Counters{"eth0/" + results.TxBytes: 1 << 30, results.Segments: 1 << 20}
		run.Checks(graph.Pair(host, (host+1)%hosts), plan.FewestChecked)
	}
	run.Last().Rounds[0].Hosts = counters
	return run
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func TestACheckPassesOnlyIfItCouldHaveFailed(t *testing.T) {
	v := Judge(surveyed(3).Run)
	equal(t, "checks", v.Checks, []CheckOutcome{
		{claim.CheckContact, report.Pass},
		{claim.CheckAgreement, report.Pass},
		{claim.CheckLatency, report.Pass},
		{claim.CheckBandwidth, report.Pass},
		{claim.CheckLoss, report.Incomplete},
		{claim.CheckErrors, report.Incomplete},
		{claim.CheckLoad, report.Incomplete},
		{claim.CheckIntegrity, report.Incomplete},
	})
	equal(t, "outcome", v.Outcome, report.Incomplete)
	equal(t, "coverage", v.Coverage, Coverage{Hosts: 3, MeasuredHosts: 3, Pairs: 3, MeasuredPairs: 3})
	equal(t, "missable", v.Missable, nil)
	equal(t, "good hosts", len(v.Good), 0)
}

func TestARunThatWasCutShortPassesNoHost(t *testing.T) {
	run := examined(3)
	run.End = nil
	v := Judge(run.Run)
	equal(t, "good hosts", len(v.Good), 0)
	isCutShort := func(gap claim.Gap) bool { return gap.Kind == claim.CutShort }
	equal(t, "is cut short", slices.ContainsFunc(v.Gaps, isCutShort), true)
}

func TestOnlyAMinorityIsBlamedForDiffering(t *testing.T) {
	withLibraries := func(versions ...string) *Verdict {
		run := examined(len(versions))
		for host, version := range versions {
			run.Last().Start.Hosts[host].Library.Version = version
		}
		return Judge(run.Run)
	}
	minority := withLibraries("5", "4", "5")
	equal(t, "bad hosts", minority.Bad, []string{"b"})
	equal(t, "good hosts", minority.Good, []string{"a", "c"})

	tie := withLibraries("5", "4", "5", "4")
	equal(t, "outcome", tie.Outcome, report.Fail)
	equal(t, "bad hosts", len(tie.Bad), 0)
	equal(t, "good hosts", len(tie.Good), 0)

	equal(t, "findings with an unknown library", withLibraries("5", "", "5").Findings, nil)
}

func TestOneWrongMessageHasOnlySuspects(t *testing.T) {
	run := examined(4)
	run.WrongData(graph.Pair(0, 2), 10)
	v := Judge(run.Run)
	cause := WrongData{Cases: []WrongMessage{{Fault: run.Last().Faults[0], Hosts: []string{"a", "c"}}}}
	want := claim.Failure(claim.CheckIntegrity, report.Corruption, cause).Suspecting("a", "c")
	equal(t, "findings", v.Findings, []claim.Finding{want})
	equal(t, "good hosts", v.Good, []string{"b", "d"})
}

func TestSlowLinksBeyondTheListShareOneFinding(t *testing.T) {
	const hosts = 24
	mbPerS := func(e graph.Edge) float64 {
		if e.Dst == e.Src+1 {
			return 50
		}
		return 100
	}
	run := surveytest.New(hosts)
	run.Survey(mbPerS, surveytest.Everywhere(1))
	for host := range hosts - 1 {
		run.Stream(results.PurposeRetest, mbPerS, graph.Pair(host, host+1))
		run.Stream(results.PurposeRetest, mbPerS, graph.Pair(host, host+1))
	}
	v := Judge(run.Run)
	if len(v.Findings) != listedLinks+1 {
		t.Fatalf("got %d findings", len(v.Findings))
	}
	equal(t, "the last suspects", v.Findings[listedLinks].Suspects, []string{"u", "v", "w", "x"})
}
