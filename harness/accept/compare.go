package accept

import (
	"fmt"

	"commbench/harness/accept/verdict"
	"commbench/harness/notation"
	"commbench/results"
	"commbench/results/report"
)

// Compare reports what has changed from one acceptance to another.
// With a gate, the verdict is a failure if a host, a link or a port has degraded by more than that share.
func Compare(earlier, later *results.Run, gate *float64) (*report.Report, error) {
	baseline, limits, err := Baseline(earlier)
	if err != nil {
		return nil, err
	}
	later.Header.Acceptance.Baseline = baseline
	later.Header.Acceptance.Limits = limits
	w := wording{Verdict: verdict.Compare(later, gate), run: later}
	if w.Changes.Hosts == nil {
		return nil, fmt.Errorf("%s and %s have no measured host in common", earlier.Name, later.Name)
	}
	hosts := notation.Compress(w.comparedHosts())
	heldAgainst := fmt.Sprintf("%s is held against %s, on %s.", later.Name, earlier.Name, hosts)
	r := &report.Report{
		Title:    "compare",
		Kind:     results.KindCompare,
		Complete: true,
		Headline: append([]string{heldAgainst}, w.changeHeadline()...),
		Sections: w.changeSections(),
		Data:     w.linkTable(),
	}
	if gate != nil {
		r.Verdict = w.Outcome
	}
	w.addClaims(r)
	if w.Findings == nil && w.Gaps == nil {
		r.Headline = append(r.Headline, "No host or link has degraded by 5%.")
	}
	return report.Finish(r), nil
}

func (w wording) comparedHosts() (names []string) {
	for _, h := range w.Changes.Hosts {
		names = append(names, w.Survey.Hosts[h.Number])
	}
	return names
}
