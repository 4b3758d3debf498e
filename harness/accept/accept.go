// Package accept words the verdict on a cluster. It decides nothing itself. The packages below it do, in this order:
//
//   - graph numbers the hosts, and schedule pairs them.
//   - reach works out which hosts can reach which.
//   - survey gathers the measurements between hosts, and whole those of the cluster as a whole.
//   - ports works out which ports carried the bytes, and which are rails.
//   - blame, cables and mild find the culprits, and say what they want retested.
//   - change, contract, watch and onehost judge by a baseline, by limits, over time and without a network.
//   - acceptplan decides what to launch next, and stages what to measure.
//   - verdict gathers the claims of all those judges on the finished run.
package accept

import (
	"fmt"
	"slices"
	"strings"

	"commbench/harness/accept/change"
	"commbench/harness/accept/claim"
	"commbench/harness/accept/graph"
	"commbench/harness/accept/survey"
	"commbench/harness/accept/verdict"
	"commbench/harness/curves"
	"commbench/harness/notation"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// A wording turns one verdict into sentences and tables.
type wording struct {
	*verdict.Verdict
	run *results.Run
}

// Report fills in the report of an acceptance.
func Report(r *report.Report, run *results.Run) {
	w := wording{Verdict: verdict.Judge(run), run: run}
	r.Title = "accept"
	r.Verdict = w.Outcome
	r.Headline = w.headline()
	r.GoodHosts = new(notation.Compress(w.Good))
	r.BadHosts = new(notation.Compress(w.Bad))
	r.Sections = w.sections()
	r.Data = w.linkTable()
	r.Limits = w.Contract
	r.Metrics = w.metrics()
	w.addClaims(r)
}

// addClaims adds the findings, the gaps and the checks.
func (w wording) addClaims(r *report.Report) {
	failures := map[claim.Check][]string{}
	for _, f := range w.Findings {
		worded := w.finding(f)
		r.Findings = append(r.Findings, worded)
		if f.Fails() {
			failures[f.Check] = append(failures[f.Check], worded.Message)
		}
	}
	for _, gap := range w.Gaps {
		r.Untested = append(r.Untested, describeGap(gap))
	}
	for _, c := range w.Checks {
		check := report.Check{Name: string(c.Check), Verdict: c.Outcome}
		switch c.Outcome {
		case report.Fail:
			check.Detail = strings.Join(failures[c.Check], "\n")
		case report.Incomplete:
			check.Detail = "not tested: " + strings.Join(w.gapsOf(c.Check), "; ")
		}
		r.Checks = append(r.Checks, check)
	}
}

// Baseline returns the figures of an earlier acceptance or all-pairs run, and its limits for the typical link.
func Baseline(run *results.Run) (*results.Baseline, results.Limits, error) {
	baseline, limits := change.BaselineOf(run)
	if baseline == nil {
		return nil, limits, fmt.Errorf(
			"%s has no bandwidth and latency between hosts: a baseline is a result of accept or allpairs", run.Name)
	}
	return baseline, limits, nil
}

func (w wording) headline() []string {
	if w.run.Header.Acceptance.OneHost {
		return w.oneHostHeadline()
	}
	lines := []string{w.countHosts()}
	if w.Diagnosis.HasTypicalLink() {
		lines = append(lines, fmt.Sprintf("A typical link carries %s MB/s, with a latency of %s.",
			w.typicalBandwidth(), w.typicalLatency()))
	}
	lines = slices.Concat(lines, w.changeHeadline(), w.burnInHeadline())
	if w.Missable == nil {
		return lines
	}
	lines = append(lines, fmt.Sprintf(
		"It could have missed a packet loss of up to %s on a host, and of up to %s on a single measured link.",
		words.Percent(w.Missable.HostLoss), words.Percent(w.Missable.LinkLoss)))
	if w.Missable.Checked > 0 {
		rate := curves.MissedOneIn(w.Missable.Checked)
		lines = append(lines, "It could have missed wrong data in up to "+rate+" to or from a host.")
	}
	return lines
}

func (w wording) countHosts() string {
	coverage := w.Coverage
	if coverage.Hosts == 0 {
		return "No host was judged: the ranks never all made contact."
	}
	if focus := w.run.Header.Acceptance.Focus; focus != nil {
		return fmt.Sprintf("The verdict is on %s, tested against %s.",
			notation.Compress(focus), notation.Compress(graph.Without(w.Survey.Hosts, focus)))
	}
	hosts := words.Count(coverage.Hosts, "host")
	inDoubt := coverage.Hosts - len(w.Good) - len(w.Bad)
	judged := fmt.Sprintf("Of %s, %d passed, %d failed and %d are in doubt.", hosts, len(w.Good), len(w.Bad), inDoubt)
	measured := fmt.Sprintf("Measured %d of %s and %d of %s, in both directions.",
		coverage.MeasuredHosts, hosts, coverage.MeasuredPairs, words.Count(coverage.Pairs, "pair"))
	return judged + " " + measured
}

// typicalBandwidth is in MB/s, and has no unit, so that a sentence can give the unit once.
func (w wording) typicalBandwidth() string { return words.Number(w.Diagnosis.Bandwidth.Typical) }

func (w wording) typicalLatency() string { return latencyOf(w.Diagnosis.Latency.Typical) }

func latencyOf(score float64) string { return words.Duration(survey.InvertLatency(score)) }
