package blame

import (
	"commbench/harness/stats"
)

type uplinkSample struct {
	flow
	streams int
	alone   bool
}

// An Uplink is what a group carried, at best, in one direction with many streams at once.
type Uplink struct {
	// Group is an index in Diagnosis.Groups. Against is the healthiest of the others.
	Group, Against int
	Sends          bool
	// MBPerS is 0 if it was not measured. Typical is what the groups mostly carry.
	MBPerS, Typical float64
	// Slow is set against the others or against the limit. It is Confirmed once measured alone.
	Slow, BelowFloor, Confirmed bool

	perStream float64
}

// An uplink is slow when it carries under this share of the others', both in all and for each stream.
// So a small group is not blamed for having fewer hosts, nor a large one for sharing the same uplink among more.
const slowUplink = 0.8

func (s *Survey) judgeUplinks(groups []Group, floor float64) []Uplink {
	groupOf := membership(len(s.Hosts), groups)
	uplinks := make([]Uplink, 2*len(groups))
	for _, sample := range s.uplinks {
		for direction, host := range [2]int{sample.Src, sample.Dst} {
			if groupOf[host] > 0 {
				u := &uplinks[2*(groupOf[host]-1)+direction]
				u.MBPerS, u.perStream = max(u.MBPerS, sample.mbPerS), max(u.perStream, sample.mbPerS/float64(sample.streams))
				u.Confirmed = u.Confirmed || sample.alone
			}
		}
	}
	var totals, shares []float64
	for _, u := range uplinks {
		if u.MBPerS > 0 {
			totals, shares = append(totals, u.MBPerS), append(shares, u.perStream)
		}
	}
	total, share := stats.Upper(totals, 0.5), stats.Upper(shares, 0.5)
	for i := range uplinks {
		u := &uplinks[i]
		u.Group, u.Sends, u.Typical, u.Against = i/2, i%2 == 0, total, (i/2+1)%len(groups)
		for g := range groups {
			if opposite := 1 - i%2; g != u.Group && uplinks[2*g+opposite].MBPerS > uplinks[2*u.Against+opposite].MBPerS {
				u.Against = g
			}
		}
		u.BelowFloor = u.MBPerS > 0 && u.MBPerS < floor
		u.Slow = u.BelowFloor || len(groups) > 2 && u.MBPerS > 0 && u.MBPerS < slowUplink*total && u.perStream < slowUplink*share
	}
	return uplinks
}
