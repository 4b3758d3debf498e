package blame

import (
	"cmp"
	"slices"

	"commbench/harness/accept/graph"
	"commbench/harness/accept/survey"
	"commbench/harness/stats"
)

// findTypical takes a good edge of a good host as the reference.
func (j *speedJudge) findTypical() {
	var ofHosts, scores []float64
	for host := range j.survey.Hosts {
		scores = scores[:0]
		for _, score := range j.matrix.Row(host) {
			scores = append(scores, float64(score))
		}
		if len(scores) > 0 {
			ofHosts = append(ofHosts, j.representative(scores, mostSampledEdges))
		}
	}
	j.speed.Typical = withoutBursts(stats.UpperQuantile(ofHosts, referenceQuantile), j.burstControls)
	if j.speed.Typical < slowBandwidth*j.uncrowded {
		j.speed.Typical = j.uncrowded
	}
	j.speed.Best = j.speed.Typical
	for _, e := range j.matrix.MeasuredAlone() {
		j.speed.Best = max(j.speed.Best, float64(j.matrix.Score(e)))
	}
	j.speed.BelowLimit = j.speed.Best < j.limit
	if j.speed.BelowLimit {
		// The whole cluster misses the limit, so the limit cannot tell one link from another.
		j.limit = 0
	}
}

// representative returns the score that stands for some edges, going by at most that many. It overwrites scores.
func (j *speedJudge) representative(scores []float64, most int) float64 {
	if len(scores) > most {
		for i := range most {
			scores[i] = scores[i*len(scores)/most]
		}
		scores = scores[:most]
	}
	return stats.UpperQuantile(scores, j.hostQuantile)
}

// withoutBursts lowers the reference to the best bandwidth that any edge reached alone, if a healthy edge was among
// those tried. A shaped link saves credit while its ranks wait for other pairs, and then reads above its rate.
// No retest could match such a reading.
func withoutBursts(typical float64, controls []survey.Control) float64 {
	if !triedHealthyEdge(typical, controls) {
		return typical
	}
	bestAlone := 0.0
	for _, control := range controls {
		bestAlone = max(bestAlone, control.Alone)
	}
	return min(typical, max(bestAlone, (1-mostBurstCredit)*typical))
}

func triedHealthyEdge(typical float64, controls []survey.Control) bool {
	return slices.ContainsFunc(controls, func(control survey.Control) bool {
		return control.Before >= healthyBandwidthControl*typical
	})
}

// BandwidthControls lists healthy edges to measure alone, unless the reference has been measured alone already.
// Until then, a retest would be compared with what links read only beside other pairs.
func BandwidthControls(s *survey.Survey, typical float64) []graph.Edge {
	if triedHealthyEdge(typical, s.BandwidthControls) {
		return nil
	}
	var controls []graph.Edge
	for e, cell := range s.Bandwidths.Measured() {
		if float64(cell.Score) >= typical && s.Testable(e) {
			controls = append(controls, e)
		}
		if len(controls) == controlsAtATime {
			break
		}
	}
	return controls
}

// withDrift lowers the reference to the worst score that a healthy edge made alone. Such an edge is measured before
// and after the retests, so a suspect is not blamed for a period in which the whole cluster was slow.
func withDrift(typical float64, controls []survey.Control) float64 {
	worst := typical
	for _, control := range controls {
		if control.Before >= healthyLatencyControl*typical {
			worst = min(worst, control.Alone)
		}
	}
	return worst
}

// demandFor returns the score that an edge must reach, given the score of healthy edges on such a path.
func (j *speedJudge) demandFor(reference float64) float32 {
	reference = min(reference, j.ceiling)
	return float32(max(j.limit, j.slowShare*reference))
}

// setDemands compares an edge between two groups only with the other edges between those two.
// Every other edge is compared with the typical one.
func (j *speedJudge) setDemands(groups []graph.Group) {
	j.groupOf = graph.Membership(len(j.survey.Hosts), groups)
	j.ceiling = withDrift(j.speed.Typical, j.driftControls)
	j.typicalDemand = j.demandFor(j.speed.Typical)
	j.ungroupedDemand = j.typicalDemand
	j.uncrowdedDemand = j.demandFor(j.uncrowded)
	j.crossingDemands = graph.NewTable[float32](len(groups) + 1)
	j.crossings = nil
	scoresTo := make([][]float64, len(groups)+1)
	for _, group := range groups {
		from := j.groupOf[group.Hosts[0]]
		for _, to := range j.gatherCrossings(group, scoresTo) {
			reference := j.representative(scoresTo[to], mostSampledCrossings)
			j.crossings = append(j.crossings, reference)
			*j.crossingDemands.Place(graph.Edge{Src: from, Dst: to}) = j.demandFor(reference)
			scoresTo[to] = scoresTo[to][:0]
		}
	}
}

// gatherCrossings appends the scores of a group's edges to each other group, and lists the groups that got some.
func (j *speedJudge) gatherCrossings(group graph.Group, scoresTo [][]float64) (reached []int) {
	for _, src := range group.Hosts {
		for dst, score := range j.matrix.Row(src) {
			to := j.groupOf[dst]
			if to == graph.NoGroup || to == j.groupOf[src] {
				continue
			}
			if len(scoresTo[to]) == 0 {
				reached = append(reached, to)
			}
			scoresTo[to] = append(scoresTo[to], float64(score))
		}
	}
	return reached
}

// demandOf returns the score that an edge must reach.
func (j *speedJudge) demandOf(e graph.Edge) float32 {
	from, to := j.groupOf[e.Src], j.groupOf[e.Dst]
	if from == graph.NoGroup || to == graph.NoGroup {
		return j.ungroupedDemand
	}
	return cmp.Or(j.crossingDemands.At(graph.Edge{Src: from, Dst: to}), j.typicalDemand)
}

// relaxForUngrouped demands of a host in no group only what is usual between groups.
// That is right where the fabric is slower between groups by design.
func (j *speedJudge) relaxForUngrouped() {
	if j.crossings == nil {
		return
	}
	j.ungroupedDemand = j.demandFor(upperMedian(j.crossings))
}

// upperMedian returns the middle value, or the higher of the two in the middle. It sorts values.
func upperMedian(values []float64) float64 { return stats.UpperQuantile(values, 0.5) }
