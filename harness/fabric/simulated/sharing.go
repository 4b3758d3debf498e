package simulated

import (
	"math"
	"slices"
)

// A flow is all the streams from one host to another, in one team of a round.
type flow struct {
	team int
	// mbPerS is what its two hosts allow, until shareCables lowers it to what the flow gets.
	mbPerS float64
	cables []int
}

// flowsOf lists the flows of a round. The streams of one host must be neighbours in their team.
func (j *job) flowsOf(teams [][]int) []flow {
	flows := make([]flow, 0, len(teams))
	for i, team := range teams {
		senders, receivers := team[:len(team)/2], team[len(team)/2:]
		for first := 0; first < len(senders); {
			src, dst := j.host(senders[first]), j.host(receivers[first])
			streams := 1
			for first+streams < len(senders) && j.host(senders[first+streams]) == src {
				streams++
			}
			flows = append(flows, flow{team: i, mbPerS: j.linkMBPerS(src, dst, streams), cables: j.path(src, dst)})
			first += streams
		}
	}
	return flows
}

func (f *Fabric) path(src, dst int) []int {
	if f.Path == nil {
		return nil
	}
	return f.Path(src, dst)
}

// A cableLoad is the bandwidth that is left on a cable, and the number of flows that still want a share of it.
type cableLoad struct {
	mbPerS float64
	flows  int
}

type cableLoads map[int]*cableLoad

// limitOf returns what a flow would get if all its cables were shared evenly.
func (loads cableLoads) limitOf(fl *flow) float64 {
	limit := fl.mbPerS
	for _, cable := range fl.cables {
		limit = min(limit, loads[cable].mbPerS/float64(loads[cable].flows))
	}
	return limit
}

func (loads cableLoads) grant(fl *flow, mbPerS float64) {
	fl.mbPerS = mbPerS
	for _, cable := range fl.cables {
		loads[cable].mbPerS -= mbPerS
		loads[cable].flows--
	}
}

// shareCables gives the flows their max-min fair shares: all speed up together, and each stops at its first limit.
func (f *Fabric) shareCables(flows []flow) {
	loads := cableLoads{}
	var rising []*flow
	for i := range flows {
		for _, cable := range flows[i].cables {
			if loads[cable] == nil {
				loads[cable] = &cableLoad{mbPerS: factor(f.CableSpeed, cable) * f.LinkMBPerS()}
			}
			loads[cable].flows++
		}
		if len(flows[i].cables) > 0 {
			rising = append(rising, &flows[i])
		}
	}
	for len(rising) > 0 {
		const rounding = 1 + 1e-9
		level := math.Inf(1)
		for _, fl := range rising {
			level = min(level, loads.limitOf(fl))
		}
		rising = slices.DeleteFunc(rising, func(fl *flow) bool {
			stops := loads.limitOf(fl) <= level*rounding
			if stops {
				loads.grant(fl, level)
			}
			return stops
		})
	}
}

// cableLoss returns the share of the packets from one host to another that the cables lose.
func (f *Fabric) cableLoss(src, dst int) float64 {
	if f.CableLoss == nil {
		return 0
	}
	loss := 0.0
	for _, cable := range f.path(src, dst) {
		loss += f.CableLoss[cable]
	}
	return loss
}
