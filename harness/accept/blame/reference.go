package blame

import (
	"slices"

	"commbench/harness/accept/graph"
	"commbench/harness/accept/survey"
	"commbench/harness/stats"
)

// findTypical takes a good edge of a good host as the reference.
func (j *speedJudge) findTypical() {
	var ofHosts, scores []float64
	bestAlone := 0.0
	for host := range j.survey.Hosts {
		scores = scores[:0]
		for _, cell := range j.matrix.Row(host) {
			if cell.Score > 0 {
				scores = append(scores, float64(cell.Score))
			}
			if cell.Alone > 0 {
				bestAlone = max(bestAlone, float64(cell.Score))
			}
		}
		if len(scores) > 0 {
			ofHosts = append(ofHosts, j.representative(scores))
		}
	}
	j.speed.Typical = withoutBursts(stats.UpperQuantile(ofHosts, referenceQuantile), j.burstControls)
	j.speed.Best = max(j.speed.Typical, bestAlone)
	j.speed.BelowLimit = j.speed.Best < j.limit
	if j.speed.BelowLimit {
		// The whole cluster misses the limit, so the limit cannot tell one link from another.
		j.limit = 0
	}
}

// representative returns the score that stands for some edges. It overwrites scores.
func (j *speedJudge) representative(scores []float64) float64 {
	if len(scores) > mostSampledEdges {
		for i := range mostSampledEdges {
			scores[i] = scores[i*len(scores)/mostSampledEdges]
		}
		scores = scores[:mostSampledEdges]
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
	j.demanded = make([][]float32, len(groups)+1)
	for g := range j.demanded {
		j.demanded[g] = slices.Repeat([]float32{j.demandFor(j.speed.Typical)}, len(j.demanded))
	}
	j.crossings = nil
	var scores []float64
	for from, senders := range groups {
		for to, receivers := range groups {
			if from == to {
				continue
			}
			scores = j.appendScores(scores[:0], senders.Hosts, receivers.Hosts)
			if len(scores) > 0 {
				reference := j.representative(scores)
				j.crossings = append(j.crossings, reference)
				j.demanded[from+1][to+1] = j.demandFor(reference)
			}
		}
	}
}

func (j *speedJudge) appendScores(scores []float64, senders, receivers []int) []float64 {
	for _, src := range senders {
		row := j.matrix.Row(src)
		for _, dst := range receivers {
			if row[dst].Score > 0 {
				scores = append(scores, float64(row[dst].Score))
			}
		}
	}
	return scores
}

// relaxForUngrouped demands of a host in no group only what is usual between groups.
// That is right where the fabric is slower between groups by design.
func (j *speedJudge) relaxForUngrouped() {
	if j.crossings == nil {
		return
	}
	demand := j.demandFor(upperMedian(j.crossings))
	for g := range j.demanded {
		j.demanded[graph.NoGroup][g] = demand
		j.demanded[g][graph.NoGroup] = demand
	}
}

// upperMedian returns the middle value, or the higher of the two in the middle. It sorts values.
func upperMedian(values []float64) float64 { return stats.UpperQuantile(values, 0.5) }
