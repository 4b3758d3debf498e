package stages

import (
	"slices"

	"commbench/harness/accept/blame"
	"commbench/harness/accept/graph"
	"commbench/harness/accept/schedule"
	"commbench/harness/plan"
	"commbench/kernels/catalog"
)

// checkData has every host exchange messages that are each checked. It then looks for the host behind any wrong one.
func (s *stepper) checkData() bool {
	d := s.diagnose()
	hosts := s.healthy(&d, s.hosts)
	if len(hosts) < 2 {
		hosts = s.hosts
	}
	partners := min(checkedPartners, len(hosts)-1)
	messages := int64(plan.CeilDiv(plan.CheckedMessages, partners))
	for _, round := range schedule.RoundsFor(len(hosts), checkedPartners) {
		if !s.doUntil(dataUntil, s.checkSteps(schedule.Pairs(hosts, round), messages)...) {
			return false
		}
	}
	return s.topUpData(&d, hosts) && s.recheckData()
}

// topUpData checks more messages where the round trips were too slow for a host to have checked them all.
func (s *stepper) topUpData(d *blame.Diagnosis, hosts []int) bool {
	// These hosts cannot pass anyway, and their faults would make every round slow.
	cannotPass := func(host int) bool {
		isOnLink := func(link graph.Edge) bool { return link.Touches(host) }
		return d.IsCulprit(host) || slices.ContainsFunc(d.Loss.Links, isOnLink)
	}
	wanted := int64(plan.CheckedMessages)
	for i := range mostTopUps {
		checked := s.judgeCorruption().Checked
		needsMore := func(host int) bool { return checked[host] < wanted && !cannotPass(host) }
		if !slices.ContainsFunc(hosts, needsMore) || !s.HasTime(dataUntil) {
			break
		}
		edges := slices.DeleteFunc(schedule.Pairs(hosts, i%plan.Rounds(len(hosts))), func(e graph.Edge) bool {
			return !needsMore(e.Src) && !needsMore(e.Dst)
		})
		missing := int64(0)
		for _, host := range slices.DeleteFunc(slices.Clone(hosts), cannotPass) {
			missing = max(missing, plan.CheckedMessages-checked[host])
		}
		if !s.do(s.checkWindows(edges, missing)) {
			return false
		}
		// Only a host that could not pass otherwise is worth a further round.
		wanted = plan.FewestChecked
	}
	return true
}

// recheckData judges again after each round, since one more wrong message may settle the matter.
func (s *stepper) recheckData() bool {
	for range mostRechecks {
		edges := s.retestable(s.judgeCorruption().Retests)
		if len(edges) == 0 || !s.HasTime(dataUntil) {
			break
		}
		firstRound := schedule.Disjoint(edges, len(s.hosts))[0]
		steps := s.checkSteps(firstRound, plan.CheckedMessages)
		steps = append(steps, s.checkWindows(firstRound, plan.CheckedMessages))
		if !s.do(steps...) {
			return false
		}
	}
	return true
}

func (s *stepper) judgeCorruption() blame.Corruption {
	return blame.JudgeCorruption(s.survey, s.run, plan.CheckedMessages)
}

// checkSteps sends that many small messages each way between the pairs.
// It then streams large ones, which take another path through the library.
func (s *stepper) checkSteps(edges []graph.Edge, messages int64) []plan.Step {
	small := s.tripStep(edges, "", messages, checkedTripBudget)
	small.Bytes = s.checkedBytes()
	small.CheckEach = true
	large := plan.Step{
		Variant:   catalog.BiBandwidth.Variant(),
		Bytes:     s.bytes / checkedStreamDivisor,
		Window:    s.window,
		Teams:     s.streamTeams(edges),
		Sampling:  plan.Sampling{Cap: messages, Budget: checkedStreamBudget},
		CheckEach: true,
	}
	return []plan.Step{small, large}
}

// checkWindows sends that many small messages each way between the pairs, a whole window at a time.
func (s *stepper) checkWindows(edges []graph.Edge, messages int64) plan.Step {
	return plan.Step{
		Variant:   catalog.BiBandwidth.Variant(),
		Bytes:     s.checkedBytes(),
		Window:    plan.DefaultWindow,
		Teams:     s.firstRankTeams(edges),
		Sampling:  plan.Sampling{Cap: messages, Budget: checkedWindowsBudget},
		CheckEach: true,
	}
}

func (s *stepper) checkedBytes() int64 {
	return plan.PowerOfTwo(s.bytesIn(checkedTime)/plan.CheckedMessages, smallestChecked, largestChecked)
}
