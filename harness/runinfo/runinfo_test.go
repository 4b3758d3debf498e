package runinfo

import (
	"slices"
	"testing"
	"time"

	"commbench/results"
	"commbench/results/report"
	"commbench/results/resultstest"
)

func TestAboutSaysEachFactOnceForEachSide(t *testing.T) {
	run := resultstest.NewRun(t, nil, nil, nil)
	run.Header.Version = "1.0"
	run.Header.Started = time.Date(2026, time.May, 4, 12, 0, 0, 0, time.UTC)
	run.Header.Command = []string{"commbench", "two words"}
	run.Header.Labels = map[string]string{"rack": "7", "cable": "new"}
	run.End.Seconds = 3
	for i, side := range []string{"a", "b", "a"} {
		start := run.Launches[i].Start
		start.Side = side
		start.Launcher = "mpiexec"
		for host := range start.Hosts {
			start.Hosts[host].Kernel = "6.1"
			start.Hosts[host].Clock = "tsc"
		}
	}
	want := []report.Fact{
		{Name: "Launcher", Value: "a: mpiexec\nb: mpiexec"},
		{Name: "Hosts", Value: "n[0-7]"},
		{Name: "System", Value: "Linux 6.1, tsc clock"},
		{Name: "Labels", Value: "cable=new rack=7"},
		{Name: "Command", Value: "commbench 'two words'"},
		{Name: "Run", Value: "2026-05-04 12:00:00 UTC, for 3.00 s, in 3 launches, by commbench 1.0"},
	}
	if got := About(run); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnImportedRunHasOnlyItsSource(t *testing.T) {
	run := resultstest.NewRun(t, nil, nil)
	run.Header.Source = "OSU"
	if got := About(run); !slices.Equal(got, []report.Fact{{Name: "Source", Value: "OSU, 2 launches"}}) {
		t.Error(got)
	}
}

func TestSkipsOfOneCauseAreReportedTogether(t *testing.T) {
	run := resultstest.NewRun(t, nil)
	run.Last().Skips = []*results.Skip{
		{Kernel: "alltoall", Ranks: 4, Bytes: 2 << 30, Reason: "no room"},
		{Kernel: "alltoall", Ranks: 8, Bytes: -1, Reason: "too few hosts"},
		{Kernel: "alltoall", Ranks: 4, Bytes: 1 << 30, Reason: "no room"},
		{Kernel: "scatter", Bytes: -1, Reason: "the MPI library has no MPI_Scatter"},
	}
	want := []string{
		"skipped alltoall on 4 ranks at 1 GiB, 2 GiB: no room.",
		"skipped alltoall on 8 ranks: too few hosts.",
		"skipped scatter: the MPI library has no MPI_Scatter.",
	}
	var got []string
	for _, finding := range Mishaps(run) {
		got = append(got, finding.Message)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyADeadHostIsBlamedForAFault(t *testing.T) {
	launch := resultstest.NewRun(t, nil).Last()
	for kind, want := range map[results.FaultKind]report.Finding{
		results.FaultDeadHosts:  {Kind: report.Unreachable, Severity: report.SeverityFail, Hosts: []string{"n1"}},
		results.FaultContact:    {Kind: report.Unreachable, Severity: report.SeverityFail, Suspects: []string{"n1"}},
		results.FaultCorruption: {Kind: report.Corruption, Severity: report.SeverityFail, Suspects: []string{"n2"}},
		results.FaultHang:       {Kind: report.Unfinished, Severity: report.SeverityFail, Suspects: []string{"n1"}},
		results.FaultStopped:    {Kind: report.Unfinished, Severity: report.SeverityWarn, Suspects: []string{"n1"}},
	} {
		got := FaultFinding(launch, &results.Fault{Kind: kind, Hosts: []string{"n1"}, Ranks: []int{2}})
		sameHosts := slices.Equal(got.Hosts, want.Hosts) && slices.Equal(got.Suspects, want.Suspects)
		if got.Kind != want.Kind || got.Severity != want.Severity || !sameHosts {
			t.Errorf("%s: got %v, want %v", kind, got, want)
		}
	}
}

func TestAnAcceptanceKeepsItsFaultsToItself(t *testing.T) {
	for kind, want := range map[results.Kind]int{results.KindCurves: 1, results.KindAccept: 0} {
		run := resultstest.NewRun(t, nil)
		run.Header.Kind = kind
		run.Last().Faults = []*results.Fault{{Kind: results.FaultHang}}
		if got := Mishaps(run); len(got) != want {
			t.Errorf("%s: %v", kind, got)
		}
	}
}
