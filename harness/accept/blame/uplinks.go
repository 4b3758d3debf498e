package blame

import (
	"cmp"
	"slices"

	"commbench/harness/accept/graph"
	"commbench/harness/accept/survey"
)

// An Uplink joins a group of hosts to the others.
type Uplink struct {
	Group graph.Group
	// Loads has an entry for each Direction.
	Loads [len(Directions)]UplinkLoad
	// TypicalMBPerS is what the uplinks mostly carry.
	TypicalMBPerS float64
}

// An UplinkLoad is the most that an uplink carried in one direction, with many streams at once.
type UplinkLoad struct {
	// MBPerS is 0 if it was not measured.
	MBPerS float64
	// Slow says that it carried less than the other uplinks, or that it is BelowLimit.
	Slow, BelowLimit bool
	// MayCollide says that it carried less than the others, and that static routes would explain that. It is not Slow.
	MayCollide bool
	// Confirmed says that it has been measured with nothing else running.
	Confirmed bool
	// RetestWith has the indexes of the other groups that did best at the opposite end of a stream, the best first.
	RetestWith []int

	// perStream is the most that each stream carried, in the loads that had the most streams.
	perStream float64
	streams   int
}

// JudgeUplinks compares the uplinks of a diagnosis's groups with each other, and with a limit.
func JudgeUplinks(s *survey.Survey, d *Diagnosis, minMBPerS float64) []Uplink {
	uplinks := measureUplinks(s, d.Groups)
	typical, typicalPerStream := typicalLoad(uplinks)
	canCompare := len(uplinks) >= fewestComparableGroups
	best := [...][]int{bestUplinks(uplinks, Sending), bestUplinks(uplinks, Receiving)}
	for g := range uplinks {
		uplinks[g].TypicalMBPerS = typical
		for _, direction := range Directions {
			load := &uplinks[g].Loads[direction]
			load.RetestWith = firstFewExcept(best[direction.Opposite()], g)
			if load.MBPerS == 0 {
				continue
			}
			belowOthers := load.MBPerS < slowUplink*typical && load.perStream < slowUplink*typicalPerStream
			load.BelowLimit = load.MBPerS < minMBPerS
			load.Slow = load.BelowLimit || (canCompare && belowOthers)
		}
	}
	excuseCollisions(uplinks, d.Bandwidth.Typical)
	return uplinks
}

func measureUplinks(s *survey.Survey, groups []graph.Group) []Uplink {
	uplinks := make([]Uplink, len(groups))
	for g, group := range groups {
		uplinks[g].Group = group
	}
	groupOf := graph.Membership(len(s.Hosts), groups)
	for _, flow := range s.UplinkFlows {
		for _, direction := range Directions {
			group := groupOf[direction.Host(flow.Edge)]
			if group == graph.NoGroup {
				continue
			}
			load := &uplinks[group-1].Loads[direction]
			load.MBPerS = max(load.MBPerS, flow.MBPerS)
			load.Confirmed = load.Confirmed || flow.Alone
			load.addStreams(flow)
		}
	}
	return uplinks
}

// addStreams passes over a load with a small partner, whose few streams may not have filled the uplink.
func (l *UplinkLoad) addStreams(flow survey.UplinkFlow) {
	if flow.Streams > 2*l.streams {
		l.perStream = 0
	}
	l.streams = max(l.streams, flow.Streams)
	if 2*flow.Streams >= l.streams {
		l.perStream = max(l.perStream, flow.MBPerS/float64(flow.Streams))
	}
}

// excuseCollisions clears the uplinks that are slow only inwards, if they have fewer hosts than others. Static routes
// give each host one cable to receive on. They spread a whole switch's hosts evenly, but any few of them may share
// one. What such hosts send depends on their partners' cables, and so shows what the uplink can carry.
func excuseCollisions(uplinks []Uplink, linkMBPerS float64) {
	largest := 0
	for _, uplink := range uplinks {
		largest = max(largest, len(uplink.Group.Hosts))
	}
	for g, uplink := range uplinks {
		out, in := uplink.Loads[Sending], &uplinks[g].Loads[Receiving]
		isSlowOnlyInwards := in.Slow && !in.BelowLimit && !out.Slow && out.MBPerS > 0
		fillsACable := in.MBPerS >= slowBandwidth*linkMBPerS
		if isSlowOnlyInwards && fillsACable && len(uplink.Group.Hosts) < largest {
			in.Slow = false
			in.MayCollide = true
		}
	}
}

func typicalLoad(uplinks []Uplink) (mbPerS, perStream float64) {
	var totals, shares []float64
	for _, uplink := range uplinks {
		for _, load := range uplink.Loads {
			if load.MBPerS > 0 {
				totals = append(totals, load.MBPerS)
				shares = append(shares, load.perStream)
			}
		}
	}
	return upperMedian(totals), upperMedian(shares)
}

// bestUplinks orders the indexes of the uplinks by what they carried in a direction, the most first.
func bestUplinks(uplinks []Uplink, direction Direction) []int {
	order := make([]int, len(uplinks))
	for g := range order {
		order[g] = g
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Compare(uplinks[b].Loads[direction].MBPerS, uplinks[a].Loads[direction].MBPerS)
	})
	return order
}

func firstFewExcept(groups []int, except int) []int {
	few := slices.Clone(groups[:min(len(groups), UplinkRetests+1)])
	few = slices.DeleteFunc(few, func(g int) bool { return g == except })
	return few[:min(len(few), UplinkRetests)]
}
