package accept_test

import (
	"slices"
	"testing"

	"commbench/results/report"
)

func lossSectionOf(t *testing.T, f *fabric) (section report.Section, found bool) {
	t.Helper()
	sections := judge(t, f, planner{}).Sections
	i := slices.IndexFunc(sections, func(s report.Section) bool { return s.Title == "Packet loss" })
	if i < 0 {
		return report.Section{}, false
	}
	return sections[i], true
}

func TestTheMapOfLossShowsTheLossyHostAlone(t *testing.T) {
	section, found := lossSectionOf(t, &fabric{Hosts: 6, Seed: 1, Loss: factors{4: 0.01}})
	if !found || section.Uneventful || section.Heat.At(0, 1) != 0 {
		t.Fatalf("%+v", section)
	}
	for _, e := range section.Heat.Extremes() {
		if e.From != 4 && e.To != 4 || e.Value < 0.3 || e.Value > 3 {
			t.Errorf("%+v", e)
		}
	}
}

func TestTheMapOfLossHasNoZeroThatWasNotSeen(t *testing.T) {
	if section, found := lossSectionOf(t, &fabric{Hosts: 4}); !found || !section.Uneventful {
		t.Errorf("with counters: %+v", section)
	}
	if section, found := lossSectionOf(t, &fabric{Hosts: 4, NoResendCounters: true}); found {
		t.Errorf("without counters: %v", section.Heat.Values)
	}
}
