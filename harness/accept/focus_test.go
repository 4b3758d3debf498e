package accept_test

import (
	"testing"

	"commbench/harness/accept/acceptplan"
	"commbench/results"
	"commbench/results/report"
)

func focusOn(t *testing.T, f *fabric, names ...string) *results.Run {
	t.Helper()
	acceptance := results.Acceptance{Hosts: f.Names()}
	if err := acceptplan.Focus(&acceptance, names); err != nil {
		t.Fatal(err)
	}
	return measureFor(t, f, planner{}, acceptance)
}

func TestAFocusTakesNoLongerInALargeCluster(t *testing.T) {
	for _, hosts := range []int{6, 64, 16384} {
		run := focusOn(t, &fabric{Hosts: hosts, Seed: 1}, "N0005")
		r := reportOf(run)
		expect(t, r, report.Pass)
		expectGood(t, r, "n0005")
		if len(run.Last().Start.Hosts) != 6 || roundsOf(run) > 40 {
			t.Error(hosts, run.Last().Hosts(), roundsOf(run))
		}
	}
}

func TestTheVerdictIsOnTheFocusAlone(t *testing.T) {
	r := reportOf(focusOn(t, &fabric{Hosts: 64, Sends: factors{5: 0.8}}, "n0005"))
	expect(t, r, report.Fail, "slow-host:n0005")

	r = reportOf(focusOn(t, &fabric{Hosts: 64, Sends: factors{4: 0.5}, Dead: []int{6}}, "n0005"))
	expectNamed(t, r, report.Pass, "warn slow-host:n0004", "warn unreachable:n0006")
	expectGood(t, r, "n0005")

	r = reportOf(focusOn(t, &fabric{Hosts: 64, Dead: []int{5}}, "n0005", "n0040"))
	expect(t, r, report.Fail, "unreachable:n0005")
	expectGood(t, r, "n0040")
}

func TestABadPartnerMissesNoLimitOfTheFocus(t *testing.T) {
	f := &fabric{Hosts: 64, Sends: factors{4: 0.5}, Dead: []int{6}}
	acceptance := results.Acceptance{Hosts: f.Names(), Limits: results.Limits{MinMBPerS: 9000, MinMessagesPerS: 1e6}}
	if err := acceptplan.Focus(&acceptance, []string{"n0005"}); err != nil {
		t.Fatal(err)
	}
	r := reportOf(measureFor(t, f, planner{}, acceptance))
	expect(t, r, report.Pass)
	expectRow(t, r, "min_bandwidth pass")
}

func TestAFocusMustBeAmongTheHosts(t *testing.T) {
	if err := acceptplan.Focus(&results.Acceptance{Hosts: []string{"a", "b"}}, []string{"c"}); err == nil {
		t.Error("it was accepted")
	}
}
