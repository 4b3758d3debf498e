package accept

import (
	"strings"
	"testing"

	"commbench/harness/accept/blame"
	"commbench/harness/accept/claim"
	"commbench/harness/accept/graph"
	"commbench/harness/accept/reach"
	"commbench/harness/accept/survey"
	"commbench/harness/accept/verdict"
	"commbench/results"
)

func TestEveryGapHasAPhrase(t *testing.T) {
	for kind := range claim.GapKinds {
		phrase := describeGap(claim.Gap{Kind: kind, Hosts: []string{"a"}, Name: "name"})
		if phrase == "" || strings.ContainsAny(phrase, "{}") {
			t.Errorf("gap %d is worded %q", kind, phrase)
		}
	}
}

func TestCausesAreWorded(t *testing.T) {
	run := &results.Run{Header: results.Header{Acceptance: &results.Acceptance{Hosts: []string{"a", "b", "c"}}}}
	w := wording{Verdict: &verdict.Verdict{Survey: survey.Read(run)}, run: run}
	w.Diagnosis.Bandwidth.Typical = 100
	link := reach.Cut{Hosts: []int{0, 1}, Link: true}
	host := reach.Cut{Hosts: []int{0}, Passed: 1400, Resent: 5}
	sender := []blame.SlowHost{{Direction: blame.Sending, Score: 50}}
	speeds := []verdict.SharedValue{{Value: "100", Hosts: []string{"b"}}, {Value: "25", Hosts: []string{"a"}}}
	pairs := []graph.Edge{graph.Pair(0, 2)}
	for want, cause := range map[string]claim.Cause{
		"a is dead or unreachable.":                                verdict.DeadHost{},
		"a cannot reach b.":                                        verdict.NoContact{Cut: link},
		"the largest message that passes is 1400 bytes":            verdict.BlackHole{Cut: host},
		"the path between a and b is far too slow":                 verdict.Crawling{Cut: link},
		"a loses too many packets to be measured.":                 verdict.Stalling{Cut: host},
		"50% of its peers' 100. It receives normally.":             verdict.LowBandwidth{Directions: sender},
		"under the 200 MB/s demanded":                              verdict.LowTypicalBandwidth{LimitMBPerS: 200},
		"a packet was resent between a and c":                      verdict.LostOnce{Pairs: pairs},
		"worked on a second try, between a and c":                  verdict.Recovered{Pairs: pairs},
		"Its counters show no packet resent.":                      verdict.StallingHost{SeesResends: true},
		"data arrived wrong, to or from a, with several partners.": verdict.WrongData{},
		"link speed: 100 Mbit/s on b, 25 Mbit/s on a.": verdict.Disagreement{
			Property: verdict.LinkSpeed, Values: speeds,
		},
	} {
		got := w.describe(claim.Finding{Hosts: []string{"a"}, Cause: cause})
		if !strings.Contains(got.message, want) || got.next == "" {
			t.Errorf("%T: got %+v, want %q and a next step", cause, got, want)
		}
	}
}
