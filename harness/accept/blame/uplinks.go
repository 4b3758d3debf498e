package blame

import (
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
	// Confirmed says that it has been measured with nothing else running.
	Confirmed bool
	// RetestWith is the index of the other group that did best at the opposite end of a stream.
	RetestWith int

	perStream float64
}

func judgeUplinks(s *survey.Survey, groups []graph.Group, minMBPerS float64) []Uplink {
	uplinks := measureUplinks(s, groups)
	typical, typicalPerStream := typicalLoad(uplinks)
	canCompare := len(groups) >= fewestComparableGroups
	for g := range uplinks {
		uplinks[g].TypicalMBPerS = typical
		for _, direction := range Directions {
			load := &uplinks[g].Loads[direction]
			load.RetestWith = bestOtherUplink(uplinks, g, direction.opposite())
			if load.MBPerS == 0 {
				continue
			}
			belowOthers := load.MBPerS < slowUplink*typical && load.perStream < slowUplink*typicalPerStream
			load.BelowLimit = load.MBPerS < minMBPerS
			load.Slow = load.BelowLimit || (canCompare && belowOthers)
		}
	}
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
			group := groupOf[direction.host(flow.Edge)]
			if group == graph.NoGroup {
				continue
			}
			load := &uplinks[group-1].Loads[direction]
			load.MBPerS = max(load.MBPerS, flow.MBPerS)
			load.perStream = max(load.perStream, flow.MBPerS/float64(flow.Streams))
			load.Confirmed = load.Confirmed || flow.Alone
		}
	}
	return uplinks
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

// bestOtherUplink returns the index of the uplink that carried the most in a direction, leaving one out.
func bestOtherUplink(uplinks []Uplink, except int, direction Direction) int {
	best := (except + 1) % len(uplinks)
	for g := range uplinks {
		if g != except && uplinks[g].Loads[direction].MBPerS > uplinks[best].Loads[direction].MBPerS {
			best = g
		}
	}
	return best
}
