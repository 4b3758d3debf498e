package acceptplan

import (
	"time"

	"commbench/harness/accept/blame"
	"commbench/harness/plan"
	"commbench/kernels/catalog"
)

const (
	// A host's checked messages are as large as its link carries in checkedTime, within these bounds.
	checkedTime                     = 500 * time.Millisecond
	smallestChecked, largestChecked = 64, 64 << 10
	// checkedPartners share a host's checked messages.
	checkedPartners = 2
	// mostRechecks bounds the rounds that look for the host behind wrong data.
	mostRechecks = 16
)

// checkData has every host exchange messages that are each checked, and then finds the host behind any that was wrong.
func (c *acceptance) checkData() bool {
	d := c.diagnose()
	hosts := c.healthy(&d, c.hosts)
	if len(hosts) < 2 {
		hosts = c.hosts
	}
	rounds := plan.Screen(len(hosts), checkedPartners)
	share := plan.CeilDiv(plan.CheckedMessages, min(checkedPartners, len(hosts)-1))
	for _, round := range rounds {
		var edges []blame.Edge
		for _, pair := range plan.Pairs(len(hosts), round) {
			edges = append(edges, blame.Edge{Src: hosts[pair[0]], Dst: hosts[pair[1]]})
		}
		if c.within(0.85) && !c.do(c.checks(edges, int64(share))...) {
			return false
		}
	}
	return c.recheckData()
}

// recheckData asks again after each round, since each case of wrong data may settle it.
func (c *acceptance) recheckData() bool {
	for range mostRechecks {
		edges := c.present(c.survey.JudgeCorruption(c.run, plan.CheckedMessages).Retest)
		if len(edges) == 0 || !c.within(0.85) {
			break
		}
		if !c.do(c.checks(disjoint(edges, len(c.hosts))[0], plan.CheckedMessages)...) {
			return false
		}
	}
	return true
}

// checks sends that many messages each way between the pairs. It then streams large ones, which take another path.
func (c *acceptance) checks(edges []blame.Edge, messages int64) []plan.Step {
	small := c.pingPong(edges, "", messages, plan.FillerTime/checkedPartners)
	carried := int64(c.mbPerS * float64(checkedTime.Microseconds()))
	small.Bytes = plan.PowerOfTwo(carried/plan.CheckedMessages, smallestChecked, largestChecked)
	large := plan.Step{
		Task:     plan.Task{Variant: catalog.BiBandwidth.Variant(), Bytes: c.bytes / 4, Window: c.window, Teams: c.streams(edges)},
		Sampling: plan.Sampling{Cap: messages, Budget: streamTime / 2},
	}
	small.CheckEach, large.CheckEach = true, true
	return []plan.Step{small, large}
}
