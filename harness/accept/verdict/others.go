package verdict

import (
	"slices"

	"commbench/harness/accept/change"
	"commbench/harness/accept/claim"
	"commbench/harness/accept/contract"
	"commbench/harness/accept/graph"
	"commbench/harness/accept/mild"
	"commbench/harness/accept/onehost"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// This file calls the judges that have packages of their own.

func (j *judge) judgeMildFaults() {
	if scatter := j.Survey.Scatter; scatter > 0 {
		j.leave(claim.Gap{Kind: claim.ScatteredStreams, Name: words.Percent(scatter)})
	}
	suspects := mild.Read(j.run, j.Survey).Suspects(&j.Diagnosis, mild.Abilities[:]...)
	findings, mayFail, undecided := mild.Judge(suspects, j.Survey.Hosts)
	j.file(findings, nil)
	isDoubted := func(name string) bool { return j.doubted[name] }
	if mayFail = slices.DeleteFunc(mayFail, isDoubted); len(mayFail) > 0 {
		j.leave(claim.Gap{Kind: claim.UndecidedTrials, Hosts: mayFail}, claim.CheckBandwidth)
	}
	if undecided = slices.DeleteFunc(undecided, isDoubted); len(undecided) > 0 {
		j.leave(claim.Gap{Kind: claim.UndecidedTrials, Hosts: undecided})
	}
}

func (j *judge) judgeChanges(failingShare float64) {
	baseline := j.run.Header.Acceptance.Baseline
	if baseline == nil {
		j.skip(claim.CheckBaseline)
		return
	}
	j.Changes = change.Since(baseline, j.Survey)
	ofPorts, _ := change.PortFindings(baseline, j.Nodes)
	// A port that differs from its peers' has its finding already.
	ofPorts = slices.DeleteFunc(ofPorts, func(f claim.Finding) bool { return j.oddPorts[f.Hosts[0]] != nil })
	j.file(append(ofPorts, j.Changes.Findings(failingShare)...), nil)
	j.leaveNewHosts()
	if !j.Changes.CanSee(failingShare) {
		gap := claim.Gap{Kind: claim.TooUnsteady, Name: words.Percent(1 - failingShare)}
		j.leave(gap, claim.CheckBaseline)
	}
	if baseline.Links == nil {
		j.leave(claim.Gap{Kind: claim.NoBaselineLinks})
	}
	if j.Changes.Hosts == nil {
		j.skip(claim.CheckBaseline)
	}
}

// leaveNewHosts lists the hosts that the baseline lacks. A cluster may have grown, so they can pass. They cannot if
// no host at all was compared, or if the user has asked about them by name.
func (j *judge) leaveNewHosts() {
	var mayPass []string
	if j.Changes.Hosts != nil {
		mayPass = graph.Without(j.Changes.New, j.run.Header.Acceptance.Focus)
	}
	if len(mayPass) > 0 {
		j.leave(claim.Gap{Kind: claim.NotInBaseline, Hosts: mayPass})
	}
	if wanted := graph.Without(j.Changes.New, mayPass); len(wanted) > 0 {
		j.leave(claim.Gap{Kind: claim.NotInBaseline, Hosts: wanted}, claim.CheckBaseline)
	}
}

// Compare judges a run by its baseline alone. A gate is the share by which a host or link may have degraded.
func Compare(run *results.Run, gate *float64) *Verdict {
	j := newJudge(run)
	j.Nodes = change.Nodes(run)
	failingShare := change.FailingShare
	if gate != nil {
		failingShare = 1 - *gate
	}
	j.judgeChanges(failingShare)
	j.judgeBaselineLatency(claim.CheckBaseline)
	if lost := j.Changes.Lost; lost != nil {
		j.leave(claim.Gap{Kind: claim.UnmeasuredHosts, Hosts: lost}, claim.CheckBaseline)
	}
	j.Outcome = claim.Outcome(claim.CheckBaseline, j.Findings, j.Gaps)
	return &j.Verdict
}

func (j *judge) judgeContract() {
	hosts := j.judgedHosts()
	isMissing := func(name string) bool { return !j.isMeasured[j.Survey.Index(name)] }
	judged := contract.Judge(contract.Evidence{
		Hosts:        hosts,
		Counts:       j.countsForLimits,
		Limits:       j.Limits,
		Survey:       j.Survey,
		Diagnosis:    &j.Diagnosis,
		Nodes:        j.Nodes,
		Loads:        j.Loads,
		Whole:        j.Whole,
		LatencyNowUs: j.LatencyNowUs(),
		Outcome:      func(check claim.Check) report.Verdict { return claim.Outcome(check, j.Findings, j.Gaps) },
		HasAllHosts:  j.run.Header.Acceptance.OneHost || !slices.ContainsFunc(hosts, isMissing),
	})
	j.Contract = judged.Rows
	j.file(judged.Findings, judged.Gaps)
	if judged.Rows == nil {
		j.skip(claim.CheckLimits)
	}
}

// judgeOneHost has a baseline stand for the host's ports, and not for figures that take a network.
func (j *judge) judgeOneHost() {
	j.judgeLaunches()
	j.judgeReach()
	j.file(onehost.Judge(j.run, j.Nodes))
	if baseline := j.run.Header.Acceptance.Baseline; baseline == nil {
		j.skip(claim.CheckBaseline)
	} else {
		findings, unknown := change.PortFindings(baseline, j.Nodes)
		j.file(findings, nil)
		if unknown != nil {
			j.leave(claim.Gap{Kind: claim.NotInBaseline, Hosts: unknown}, claim.CheckBaseline)
		}
	}
	j.Limits.TypicalMBPerS, j.Limits.TypicalLatencyUs = 0, 0
	j.judgeMTU(j.Nodes)
	j.judgeContract()
	j.conclude(onehost.Checks)
}
