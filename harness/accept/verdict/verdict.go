// Package verdict judges a whole acceptance: what failed, what could not be tested, and which hosts are good.
// It returns values. Package accept turns them into sentences and tables.
package verdict

import (
	"slices"

	"commbench/harness/accept/blame"
	"commbench/harness/accept/change"
	"commbench/harness/accept/claim"
	"commbench/harness/accept/graph"
	"commbench/harness/accept/ports"
	"commbench/harness/accept/survey"
	"commbench/harness/accept/watch"
	"commbench/harness/accept/whole"
	"commbench/harness/curves"
	"commbench/harness/plan"
	"commbench/harness/transport"
	"commbench/results"
	"commbench/results/report"
)

// A Verdict is the judgement of an acceptance.
type Verdict struct {
	Outcome report.Verdict
	Checks  []CheckOutcome
	// Findings and Gaps are in the order in which they were judged.
	Findings []claim.Finding
	Gaps     []claim.Gap
	// Good hosts have passed, and Bad hosts are confirmed culprits. A host in doubt is in neither list.
	Good, Bad []string
	Coverage  Coverage
	// Missable is set only for a pass.
	Missable *Missable

	// The rest is what the verdict rests on.
	Survey    *survey.Survey
	Diagnosis blame.Diagnosis
	Limits    results.Limits
	// Choice is the user's settings for the transport.
	Choice transport.Choice
	// Loads are the patterns that ran on all hosts at once.
	Loads []curves.CurveSize
	Whole whole.Figures
	// Nodes are the hosts that came up, with their ports.
	Nodes []*ports.Node
	// Contract has a row for each limit.
	Contract []report.Limit
	// Changes is set where there is a baseline, and Log in a burn-in.
	Changes *change.Changes
	Log     *watch.Log

	// hasQuietBaseline says that the baseline's latency is that of pairs which ran alone.
	hasQuietBaseline bool
}

// A CheckOutcome says how one check ended.
type CheckOutcome struct {
	Check   claim.Check
	Outcome report.Verdict
}

// A judge builds a verdict.
type judge struct {
	Verdict
	run        *results.Run
	corruption blame.Corruption
	// rails has a judge for each rail that was tested by itself.
	rails []*judge
	// hasFaultyPort marks the hosts that lack one of them, or that fail on some and not on all.
	hasFaultyPort map[string]bool
	// hasBandwidthLimit says that the user has said how fast a link must be.
	hasBandwidthLimit bool
	// oddPorts has, for each host, the ports in which it was found to differ from the others.
	oddPorts map[string][]string
	// unfitPorts has those of them that can keep a host from making contact: by their state, or by their MTU.
	unfitPorts map[string][]string
	// isMeasured marks the hosts that were fully measured with some partner.
	isMeasured []bool
	// failed marks the hosts that a finding has failed so far. doubted marks all those that cannot pass.
	failed, doubted map[string]bool
	// skipped lists the checks that had nothing to test.
	skipped []claim.Check
}

// Judge judges the records of an acceptance.
func Judge(run *results.Run) *Verdict {
	j := newJudge(run)
	if run.Header.Acceptance.OneHost {
		j.judgeOneHost()
		return &j.Verdict
	}
	if run.Header.Acceptance.DurationS > 0 {
		j.Log = watch.Read(run)
	}
	j.judgeEachRail()
	j.judgePorts()
	j.addFaultyPorts()
	j.judgeLinksOfHosts()
	j.judgeUplinks()
	j.judgeLoad()
	j.judgeChanges(change.FailingShare)
	// These two pass over the hosts that have already failed, so they come late.
	j.judgeData()
	j.judgeCounters()
	j.addRails()
	j.explainSlowHosts()
	j.judgeBurnIn()
	j.keepToFocus()
	j.judgeContract()
	j.conclude(claim.Checks)
	return &j.Verdict
}

// newJudge reads a run, and judges its cables, since the measurements that crossed a bad one say nothing of the hosts.
func newJudge(run *results.Run) *judge {
	j := &judge{
		run:           run,
		hasFaultyPort: map[string]bool{},
		oddPorts:      map[string][]string{},
		unfitPorts:    map[string][]string{},
		failed:        map[string]bool{},
		doubted:       map[string]bool{},
	}
	j.Survey = survey.Read(run)
	j.Limits = run.Header.Acceptance.Limits
	j.Choice = ports.ChoiceOf(run)
	j.hasBandwidthLimit = j.Limits.MinMBPerS > 0 || j.Limits.TypicalMBPerS > 0
	j.Nodes = ports.Read(run)
	j.Whole = whole.Read(run)
	baseline := run.Header.Acceptance.Baseline
	j.hasQuietBaseline = baseline != nil && baseline.HasQuietLatency
	j.judgeCables()
	j.Diagnosis = blame.Diagnose(j.Survey, j.Limits)
	j.corruption = blame.JudgeCorruption(j.Survey, run, plan.FewestChecked)
	return j
}

// judgeLinksOfHosts judges how messages fared between pairs of hosts.
func (j *judge) judgeLinksOfHosts() {
	j.judgeCoverage()
	j.judgeReach()
	j.judgeLaunches()
	j.judgeBandwidth()
	j.judgeLatency()
	j.judgeLoss()
	j.judgeStalls()
	j.judgeMildFaults()
}

func (j *judge) find(f claim.Finding) {
	if j.followsFromFaultyPort(f) || j.followsFromUnfitPort(f) || j.followsFromSpell(f) {
		return
	}
	j.Findings = append(j.Findings, f)
	j.mark(f)
}

// mark notes the hosts that a finding fails, or keeps from passing.
func (j *judge) mark(f claim.Finding) {
	if !f.Fails() {
		return
	}
	for _, name := range f.Hosts {
		j.failed[name] = true
	}
	j.doubt(f.Hosts...)
	j.doubt(f.Suspects...)
}

// file takes over what another package has judged.
func (j *judge) file(findings []claim.Finding, gaps []claim.Gap) {
	for _, f := range findings {
		j.find(f)
	}
	for _, gap := range gaps {
		j.leave(gap, gap.Blocks...)
	}
}

// leave notes a gap, and the checks that it keeps from passing. If there are any, its hosts cannot pass either.
func (j *judge) leave(gap claim.Gap, blocks ...claim.Check) {
	if gap.Kind == claim.NoRetest && gap.Rail == "" && j.touchesFaultyPort(gap.Hosts) {
		return
	}
	gap.Blocks = blocks
	j.Gaps = append(j.Gaps, gap)
	if len(blocks) > 0 {
		j.doubt(gap.Hosts...)
	}
}

// skip leaves a check out of the verdict, unless it has a finding or a gap.
func (j *judge) skip(check claim.Check) { j.skipped = append(j.skipped, check) }

// doubt keeps hosts off the list of good ones.
func (j *judge) doubt(names ...string) {
	for _, name := range names {
		j.doubted[name] = true
	}
}

// MostHosts stands for the findings of one check on over half of the hosts.
// The healthy hosts are then the exception, so the cause is probably something that the others share.
type MostHosts struct{ Findings []claim.Finding }

// findHosts files findings that each fail one host, or one MostHosts in their place.
func (j *judge) findHosts(findings []claim.Finding) {
	if 2*len(findings) <= len(j.Survey.Hosts) {
		for _, f := range findings {
			j.find(f)
		}
		return
	}
	all := claim.Failure(findings[0].Check, findings[0].Kind, MostHosts{Findings: findings})
	for _, f := range findings {
		all.Suspects = append(all.Suspects, f.Hosts...)
	}
	j.find(all)
}

func (j *judge) hasCulprit(e graph.Edge) bool {
	return j.Diagnosis.IsCulprit(e.Src) || j.Diagnosis.IsCulprit(e.Dst)
}

// withoutCulprits leaves out the edges of blamed hosts, whose faults may have other effects too.
func (j *judge) withoutCulprits(edges []graph.Edge) []graph.Edge {
	return slices.DeleteFunc(slices.Clone(edges), j.hasCulprit)
}

// mayPass reports whether a host has been measured, and has not failed so far.
func (j *judge) mayPass(host int) bool { return j.isMeasured[host] && !j.failed[j.Survey.Hosts[host]] }
