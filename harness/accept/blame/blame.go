// Package blame finds the smallest cause that explains a survey: a host and a direction, a link, or a group of hosts
// behind an uplink. It lists what it wants measured again before it can be sure. The plan takes its retests from
// those lists, and the verdict takes its culprits from the same reasoning.
package blame

import (
	"commbench/harness/accept/graph"
	"commbench/harness/accept/survey"
	"commbench/results"
)

// A Diagnosis is what a survey shows so far.
type Diagnosis struct {
	Bandwidth, Latency Speed
	Loss               Loss
	Stalls             Stalls
	// Groups are the hosts that share an uplink, as far as that is known.
	Groups []graph.Group
	// Uplinks has an entry for each group.
	Uplinks []Uplink

	culprits map[int]bool
}

// Diagnose judges what has been measured, against the healthy links and against the limits.
func Diagnose(s *survey.Survey, limits results.Limits) Diagnosis {
	var d Diagnosis
	d.Groups = TopologyGroups(s)
	if d.Groups == nil {
		d.Groups = latencyTiers(s)
	}
	d.Bandwidth = judgeBandwidth(s, d.Groups, limits.MinMBPerS)
	if d.Groups == nil && !d.Bandwidth.HasMainIsland {
		d.Groups = d.Bandwidth.Islands
	}
	d.Latency = judgeLatency(s, d.Groups, limits.MaxLatencyUs)

	groupOf := graph.Membership(len(s.Hosts), d.Groups)
	d.Loss = judgeLoss(s, groupOf)
	d.Stalls = judgeStalls(s, groupOf, d.Loss)
	d.Uplinks = JudgeUplinks(s, &d, limits.MinUplinkMBPerS)
	d.culprits = d.findCulprits()
	return d
}

// HasTypicalLink reports whether both a bandwidth and a latency have been measured.
func (d *Diagnosis) HasTypicalLink() bool { return d.Bandwidth.Typical > 0 && d.Latency.Typical > 0 }

// IsCulprit reports whether a host has been shown to have a low bandwidth, to stall or to lose packets.
func (d *Diagnosis) IsCulprit(host int) bool { return d.culprits[host] }

func (d *Diagnosis) findCulprits() map[int]bool {
	culprits := map[int]bool{}
	for _, stalling := range d.Stalls.Hosts {
		culprits[stalling.Host] = !stalling.Starved
	}
	for _, slow := range d.Bandwidth.Hosts {
		culprits[slow.Host] = true
	}
	for _, lossy := range d.Loss.Hosts {
		culprits[lossy.Host] = true
	}
	return culprits
}

// A Direction says which way data passes a host or an uplink.
type Direction int

// The two directions.
const (
	Sending Direction = iota
	Receiving
)

// Directions lists both.
var Directions = [...]Direction{Sending, Receiving}

// Opposite returns the other direction.
func (d Direction) Opposite() Direction { return 1 - d }

// Edge returns the edge on which a host sends to a partner, or receives from it.
func (d Direction) Edge(host, partner int) graph.Edge {
	if d == Sending {
		return graph.Edge{Src: host, Dst: partner}
	}
	return graph.Edge{Src: partner, Dst: host}
}

// Host returns the end of an edge that sends, or the end that receives.
func (d Direction) Host(e graph.Edge) int {
	if d == Sending {
		return e.Src
	}
	return e.Dst
}
