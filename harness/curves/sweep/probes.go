package sweep

import (
	"slices"

	"commbench/harness/plan"
	"commbench/kernels/catalog"
	"commbench/results"
)

// probe tries the idle network, if packets were resent since it last did.
func (s *sweeper) probe() bool {
	resent, hosts := resentUnderLoad(s.launch)
	if resent == s.resentWhenProbed {
		return true
	}
	s.resentWhenProbed = resent
	for _, step := range idleProbes(s.launch.Start, hosts) {
		if !s.do(step) {
			return false
		}
	}
	return true
}

// resentUnderLoad returns how many packets the sweep's own points resent between hosts, and the hosts of those points.
func resentUnderLoad(launch *results.Launch) (resent int64, hosts []int) {
	for _, point := range launch.Points {
		withinHost := launch.Start.Locality(point.Team...) == results.IntraNode
		if point.Purpose == results.PurposeIdleProbe || point.Resent() == 0 || withinHost {
			continue
		}
		resent += point.Resent()
		for _, rank := range point.Team {
			hosts = append(hosts, launch.Start.HostOf[rank])
		}
	}
	slices.Sort(hosts)
	return resent, slices.Compact(hosts)
}

// idleProbes send small messages, one at a time, between the hosts.
// No queue fills, so what is lost then is not lost to congestion.
func idleProbes(start *results.Start, hosts []int) (steps []plan.Step) {
	byHost := start.RanksByHost()
	firstRank := func(i int) int { return byHost[hosts[i]][0] }
	for _, round := range plan.Screen(len(hosts), 1) {
		step := plan.Step{
			Task:     plan.Task{Variant: catalog.PingPong.Variant(), Bytes: probeBytes},
			Purpose:  results.PurposeIdleProbe,
			Sampling: plan.Sampling{Floor: plan.Floor, Cap: plan.LossTrips, Budget: probeBudget},
		}
		for _, pair := range plan.Pairs(len(hosts), round) {
			step.Teams = append(step.Teams, []int{firstRank(pair[0]), firstRank(pair[1])})
		}
		steps = append(steps, step)
	}
	return steps
}
