// Package change holds a run against an earlier one, host by host and link by link.
// Each is compared with itself, so it does not matter how many others have changed too.
package change

import (
	"cmp"
	"math"
	"slices"

	"commbench/harness/accept/blame"
	"commbench/harness/accept/graph"
	"commbench/harness/accept/survey"
	"commbench/harness/stats"
	"commbench/results"
)

// Changes are those of the hosts and links that both runs measured.
type Changes struct {
	Hosts []*Host
	Links []Link
	// New are the hosts that the baseline has no figures of, and Lost are those that only the baseline has figures of.
	New, Lost []string

	survey *survey.Survey
	// byNumber has the Hosts by their numbers in the survey, and earlier has the Links' bandwidths in the baseline.
	byNumber []*Host
	earlier  map[graph.Edge]float64
	// bar is the share below which a bandwidth has degraded.
	bar float64
}

// A Host is one host, then and now.
type Host struct {
	Number    int
	Then      results.BaselineHost
	Now       [len(blame.Directions)]survey.Level
	LatencyUs float64
}

// Share is the host's bandwidth in a direction over its earlier one.
func (h *Host) Share(direction blame.Direction) float64 {
	return h.Now[direction].Best / float64(h.Then.BestMBPerS[direction])
}

// A Link is one direction between two hosts, then and now. A figure that was not measured is 0.
type Link struct {
	graph.Edge
	Then              results.BaselineLink
	MBPerS, LatencyUs float64
}

// Share is the link's bandwidth over its earlier one.
func (l Link) Share() float64 { return l.MBPerS / float64(l.Then.MBPerS) }

// Since compares a survey with a baseline.
func Since(baseline *results.Baseline, s *survey.Survey) *Changes {
	c := &Changes{survey: s, byNumber: make([]*Host, len(s.Hosts)), earlier: map[graph.Edge]float64{}}
	c.bar = degradedShare
	if len(s.Jitter) > 0 {
		c.bar = min(degradedShare, 1-jitterMargin*stats.Median(s.Jitter))
	}
	c.addLinks(baseline, c.addHosts(baseline))
	return c
}

// addHosts returns the Host of each of the baseline's, or nil where this run has none.
func (c *Changes) addHosts(baseline *results.Baseline) []*Host {
	find := c.survey.Matcher()
	levels := c.survey.Levels()
	isMeasured := func(host int) bool { return levels[host][0].Best > 0 && levels[host][1].Best > 0 }
	matched := make([]*Host, len(baseline.Hosts))
	for i, then := range baseline.Hosts {
		host, known := find(then.Name)
		switch {
		case slices.Min(then.BestMBPerS[:]) == 0:
		case !known || !isMeasured(host):
			c.Lost = append(c.Lost, then.Name)
		default:
			matched[i] = &Host{Number: host, Then: then, Now: levels[host], LatencyUs: hostLatencyUs(c.survey, host)}
			c.byNumber[host] = matched[i]
		}
	}
	for host, change := range c.byNumber {
		if change != nil {
			c.Hosts = append(c.Hosts, change)
		} else if isMeasured(host) {
			c.New = append(c.New, c.survey.Hosts[host])
		}
	}
	return matched
}

func (c *Changes) addLinks(baseline *results.Baseline, matched []*Host) {
	for _, then := range baseline.Links {
		src, dst := matched[then.Src], matched[then.Dst]
		if src == nil || dst == nil {
			continue
		}
		e := graph.Edge{Src: src.Number, Dst: dst.Number}
		if then.MBPerS == 0 || c.survey.MBPerS(e) == 0 {
			continue
		}
		link := Link{Edge: e, Then: then, MBPerS: c.survey.MBPerS(e), LatencyUs: float64(latencyUs(c.survey, e))}
		c.Links = append(c.Links, link)
		// One reading may have been high by chance, and no retest could match that.
		sure := min(then.MBPerS, src.Then.SureMBPerS[blame.Sending], dst.Then.SureMBPerS[blame.Receiving])
		c.earlier[e] = float64(sure)
	}
	slices.SortFunc(c.Links, func(a, b Link) int { return graph.CompareEdges(a.Edge, b.Edge) })
}

// CanSee reports whether the streams were steady enough to show a fall to that share.
func (c *Changes) CanSee(share float64) bool { return share <= c.bar }

// LinkOf returns the change of an edge, if both runs measured it.
func (c *Changes) LinkOf(e graph.Edge) (_ Link, found bool) {
	byEdge := func(l Link, e graph.Edge) int { return graph.CompareEdges(l.Edge, e) }
	i, found := slices.BinarySearchFunc(c.Links, e, byEdge)
	if !found {
		return Link{}, false
	}
	return c.Links[i], true
}

// isLower reports whether even a host's best bandwidth in a direction is lower than it was.
func (c *Changes) isLower(host int, direction blame.Direction) bool {
	h := c.byNumber[host]
	return h != nil && h.Now[direction].Best < c.bar*float64(h.Then.SureMBPerS[direction])
}

// isOwnFault reports whether a host was that slow with a partner that has kept its own speed.
func (c *Changes) isOwnFault(h *Host, direction blame.Direction, partners []int) bool {
	return h.Now[direction].Partners >= confirmations && slices.ContainsFunc(partners, func(partner int) bool {
		e := direction.Edge(h.Number, partner)
		mbPerS := c.survey.MBPerS(e)
		earlier, isKnown := c.earlier[e]
		hasKeptSpeed := c.byNumber[partner] != nil && !c.isLower(partner, direction.Opposite())
		return hasKeptSpeed && mbPerS >= collisionShare*h.Now[direction].Best && (!isKnown || mbPerS < c.bar*earlier)
	})
}

// lowerLinks lists the links that are slower than they were, where neither host is. The worst come first.
func (c *Changes) lowerLinks() []Link {
	lower := slices.DeleteFunc(slices.Clone(c.Links), func(l Link) bool {
		return !c.isLowerLink(l.Edge) || c.isLower(l.Src, blame.Sending) || c.isLower(l.Dst, blame.Receiving)
	})
	slices.SortStableFunc(lower, func(a, b Link) int { return cmp.Compare(a.Share(), b.Share()) })
	return lower
}

func (c *Changes) isLowerLink(e graph.Edge) bool { return c.survey.MBPerS(e) < c.bar*c.earlier[e] }

// Retests lists the edges to measure alone: one for each host that seems slower, and then the slower links.
func (c *Changes) Retests() (ofHosts, ofLinks []graph.Edge) {
	noGroups := make([]int, len(c.byNumber))
	for _, h := range c.Hosts {
		for _, direction := range blame.Directions {
			if c.isLower(h.Number, direction) {
				ofHosts = append(ofHosts, c.retestOf(h.Number, direction, noGroups)...)
			}
		}
	}
	for _, link := range c.lowerLinks() {
		cell := c.survey.Bandwidths.At(link.Edge)
		if cell.Undisturbed < confirmations && cell.Alone <= confirmations {
			ofLinks = append(ofLinks, link.Edge)
		}
	}
	return ofHosts, ofLinks
}

// retestOf prefers a near partner that has kept its speed. A host needs one retest that was not disturbed.
func (c *Changes) retestOf(host int, direction blame.Direction, groupOf []int) []graph.Edge {
	const nearPartners = 8
	near := graph.Nearest(host, groupOf, nearPartners, func(other int) bool {
		return c.survey.Testable(graph.Pair(host, other))
	})
	isLower := func(other int) bool { return c.isLower(other, direction.Opposite()) }
	kept := slices.DeleteFunc(slices.Clone(near), isLower)
	if len(kept) > 0 {
		near = kept
	}
	var untried []graph.Edge
	for _, partner := range near {
		e := direction.Edge(host, partner)
		switch cell := c.survey.Bandwidths.At(e); {
		case cell.Undisturbed > 0:
			return nil
		case cell.Alone == 0:
			untried = append(untried, e)
		}
	}
	return graph.FirstFew(untried, 1)
}

// laterHosts returns the hosts whose latency rose with all their partners, far more than the cluster's did.
func (c *Changes) laterHosts() []*Host {
	var all []float64
	rises := make([][]float64, len(c.byNumber))
	for _, l := range c.Links {
		if l.LatencyUs > 0 && l.Then.LatencyUs > 0 {
			rise := math.Log(l.LatencyUs / float64(l.Then.LatencyUs))
			all = append(all, rise)
			rises[l.Src] = append(rises[l.Src], rise)
		}
	}
	usual := stats.Median(all)
	for i := range all {
		all[i] = math.Abs(all[i] - usual)
	}
	bar := max(0, usual) + max(math.Log(latencyFactor), noiseMargin*stats.Median(all))
	return slices.DeleteFunc(slices.Clone(c.Hosts), func(h *Host) bool {
		own := rises[h.Number]
		return len(own) < fewestLatencyPartners || slices.Min(own) < bar
	})
}
