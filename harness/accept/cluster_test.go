package accept_test

import (
	"slices"
	"strings"
	"testing"

	"commbench/harness/accept"
	"commbench/harness/accept/acceptplan"
	"commbench/harness/fabric/simulated"
	"commbench/harness/notation"
	"commbench/results"
	"commbench/results/report"
)

// The tests of this package run the whole acceptance, from the plan to the report, on a simulated fabric.

type (
	fabric  = simulated.Fabric
	planner = acceptplan.Planner
	// factors has a figure for some hosts, or for some switches.
	factors = map[int]float64
)

// measure runs an acceptance of all the fabric's hosts.
func measure(t *testing.T, f *fabric, p planner) *results.Run {
	t.Helper()
	return measureOn(t, f, p, nil)
}

// measureOn is like measure, with the user's topology.
func measureOn(t *testing.T, f *fabric, p planner, switches []results.Group) *results.Run {
	t.Helper()
	return measureFor(t, f, p, results.Acceptance{Switches: switches})
}

// measureFor is like measure, with all that the user asked for. Its hosts, if it has any, are those to test.
func measureFor(t *testing.T, f *fabric, p planner, acceptance results.Acceptance) *results.Run {
	t.Helper()
	if acceptance.Hosts == nil && f.OwnLauncher == nil {
		acceptance.Hosts = f.Names()
	}
	p.Hosts = acceptance.Hosts
	p.Elapsed = f.Elapsed
	header := results.Header{Kind: results.KindAccept, Acceptance: &acceptance}
	run, err := f.Run(t.Context(), header, p.Plan)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

// roundsOf counts the rounds of pairs in all the launches of a run.
func roundsOf(run *results.Run) int {
	rounds := 0
	for _, launch := range run.Launches {
		rounds += len(launch.Rounds)
	}
	return rounds
}

func reportOf(run *results.Run) *report.Report {
	r := &report.Report{}
	accept.Report(r, run)
	return report.Finish(r)
}

func judge(t *testing.T, f *fabric, p planner) *report.Report {
	t.Helper()
	return reportOf(measure(t, f, p))
}

// expect checks the verdict, and all the findings that fail. Each is written as KIND:HOSTS or KIND:?SUSPECTS.
func expect(t *testing.T, r *report.Report, verdict report.Verdict, failures ...string) {
	t.Helper()
	var got []string
	for _, f := range r.Findings {
		if f.Severity != report.SeverityFail {
			continue
		}
		summary := string(f.Kind) + ":" + notation.Compress(f.Hosts)
		if len(f.Suspects) > 0 {
			summary += "?" + notation.Compress(f.Suspects)
		}
		got = append(got, summary)
	}
	slices.Sort(got)
	slices.Sort(failures)
	if r.Verdict != verdict || !slices.Equal(got, failures) {
		t.Errorf("got %s %v, want %s %v\n%.2000v\n%.600v", r.Verdict, got, verdict, failures, r.Findings, r.Untested)
	}
}

func expectOnlySuspect(t *testing.T, r *report.Report, host string) {
	t.Helper()
	if len(r.Findings) != 1 || !slices.Equal(r.Findings[0].Suspects, []string{host}) {
		t.Errorf("got %v, want one finding that suspects %s", r.Findings, host)
	}
}

func expectGood(t *testing.T, r *report.Report, hosts string) {
	t.Helper()
	if *r.GoodHosts != hosts {
		t.Errorf("the good hosts are %s, want %s: %v", *r.GoodHosts, hosts, r.Findings)
	}
}

func mentions(lines []string, phrase string) bool {
	return strings.Contains(strings.Join(lines, "\n"), phrase)
}

// seeds returns how many seeds a test tries, which is fewer under -short.
func seeds(all uint64) uint64 {
	if testing.Short() {
		return all / 5
	}
	return all
}
