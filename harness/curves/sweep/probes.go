package sweep

import (
	"slices"
	"time"

	"commbench/harness/plan"
	"commbench/kernels/catalog"
	"commbench/results"
)

// resending returns how much was sent again between hosts under load, and the hosts of the points that did.
func resending(launch *results.Launch) (resent int64, hosts []int) {
	for _, point := range launch.Points {
		local := launch.Start.Locality(point.Team...) == results.IntraNode
		if point.Purpose == results.PurposeIdleProbe || point.Resent() == 0 || local {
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
	for _, round := range plan.Screen(len(hosts), 1) {
		step := plan.Step{
			Task:     plan.Task{Variant: catalog.PingPong.Variant(), Bytes: 8},
			Purpose:  results.PurposeIdleProbe,
			Sampling: plan.Sampling{Floor: plan.Floor, Cap: plan.LossTrips, Budget: 1500 * time.Millisecond},
		}
		for _, pair := range plan.Pairs(len(hosts), round) {
			step.Teams = append(step.Teams, []int{byHost[hosts[pair[0]]][0], byHost[hosts[pair[1]]][0]})
		}
		steps = append(steps, step)
	}
	return steps
}
