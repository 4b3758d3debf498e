package blame

import (
	"slices"

	"commbench/harness/accept/graph"
	"commbench/harness/accept/survey"
	"commbench/harness/stats"
)

// Speed is the judgement of the bandwidths, or of the latencies. Its figures are scores, as in survey.Matrix.
type Speed struct {
	// Typical is the reference: what a healthy edge scores. It is NaN if nothing was measured.
	Typical float64
	// Best is the better of Typical and the best edge that was measured alone.
	Best float64
	// BelowLimit says that even Best misses the user's limit.
	BelowLimit bool

	// Hosts and Links have been confirmed to be slow.
	Hosts []SlowHost
	Links []graph.Edge
	// Starved edges stayed slow, but their ranks were always waiting for a processor.
	Starved []graph.Edge
	// Islands are groups that are fast inside and slow between them, the largest first.
	Islands []graph.Group
	// Pieces are the sets of hosts that good pairs join, down to single hosts, if no groups are known.
	Pieces []graph.Group
	// HasMainIsland says that most hosts are in the first island, so that the uplinks of the others are at fault.
	HasMainIsland bool

	// HostRetests are the edges to measure alone that decide on a host or an island.
	HostRetests []graph.Edge
	// LinkRetests are those that decide only on themselves, the most urgent first. They are at most mostListedRetests.
	LinkRetests []graph.Edge
	// Cleared counts the edges that were found healthy alone.
	Cleared int
	// Obscured counts the edges that are as good as others on such a path, but only because those all shared cables.
	Obscured int

	// awaitsConfirmation says that some link was slow alone, and needs another retest.
	awaitsConfirmation bool
	judge              *speedJudge
}

// A SlowHost is slow with every partner in one direction.
type SlowHost struct {
	Host      int
	Direction Direction
	// Score is its best with any of that many Partners.
	Score    float64
	Partners int
}

// Retests lists all the edges that should be measured alone.
func (s Speed) Retests() []graph.Edge { return slices.Concat(s.HostRetests, s.LinkRetests) }

// Crowded reports whether the links that await a retest were probably slow only because other pairs ran beside them:
// the worst of them, and many more, were healthy alone.
func (s Speed) Crowded() bool {
	manyCleared := s.Cleared >= clearedForCrowding*max(1, len(s.Links))
	return manyCleared && len(s.HostRetests) == 0 && !s.awaitsConfirmation
}

// Unsettled yields the slow edges that nothing is blamed for, if retests were still wanted.
func (s Speed) Unsettled(yield func(graph.Edge) bool) {
	if len(s.HostRetests)+len(s.LinkRetests) == 0 {
		return
	}
	settled := map[graph.Edge]bool{}
	for _, e := range slices.Concat(s.Links, s.Starved) {
		settled[e] = true
	}
	blamed := s.judge.newHostMarks()
	for _, slow := range s.Hosts {
		blamed.mark(slow.Host, slow.Direction)
	}
	for e, cell := range s.judge.matrix.Measured() {
		if cell.Score >= s.judge.demandOf(e) || s.judge.isMirror(e) || settled[e] || blamed.covers(e) {
			continue
		}
		if !yield(e) {
			return
		}
	}
}

// A speedJudge judges one matrix.
type speedJudge struct {
	survey *survey.Survey
	matrix *survey.Matrix
	// symmetric says that both directions of a pair have the same score.
	symmetric bool
	// An edge is slow below slowShare of its reference, or below limit.
	slowShare, limit float64
	// hostQuantile is the quantile of a host's edges that stands for the host.
	hostQuantile float64
	// burstControls may lower the typical score, and driftControls what is demanded of a suspect.
	burstControls, driftControls []survey.Control
	// uncrowded is what an edge scores alone, if that is known to be far more than beside others. Otherwise it is 0.
	uncrowded float64

	speed   Speed
	groupOf []int
	// ceiling is the highest reference that any edge is compared with.
	ceiling float64
	// An edge must score typicalDemand within a group, and ungroupedDemand if one of its ends is in no group.
	typicalDemand, ungroupedDemand float32
	// uncrowdedDemand is what an edge between groups would have to score if it shared no cable.
	uncrowdedDemand float32
	// crossingDemands has what it must score between two groups, by their numbers.
	crossingDemands graph.Table[float32]
	// crossings has the reference of each ordered pair of groups that was measured.
	crossings []float64
}

func judgeBandwidth(s *survey.Survey, groups []graph.Group, minMBPerS float64) Speed {
	j := &speedJudge{
		survey:        s,
		matrix:        &s.Bandwidths,
		slowShare:     slowBandwidthOf(s),
		limit:         minMBPerS,
		hostQuantile:  hostBandwidthQuantile,
		burstControls: s.BandwidthControls,
		uncrowded:     uncrowdedBandwidth(s),
	}
	return j.run(groups)
}

// slowBandwidthOf lowers the bar for a link where the streams are unsteady.
func slowBandwidthOf(s *survey.Survey) float64 {
	share := min(slowBandwidth, 1-scatterMargin*s.Scatter)
	if len(s.Jitter) > 0 {
		share = min(share, 1-jitterMargin*stats.Median(s.Jitter))
	}
	return max(slowestBandwidth, share)
}

func judgeLatency(s *survey.Survey, groups []graph.Group, maxUs float64) Speed {
	j := &speedJudge{
		survey:        s,
		matrix:        &s.Latencies,
		symmetric:     true,
		slowShare:     slowLatency,
		hostQuantile:  hostLatencyQuantile,
		driftControls: s.LatencyControls,
	}
	if maxUs > 0 {
		j.limit = survey.InvertLatency(maxUs)
	}
	return j.run(groups)
}

// run looks for the largest causes first: islands, then hosts, and then single links.
func (j *speedJudge) run(groups []graph.Group) Speed {
	j.speed.judge = j
	j.findTypical()
	measured := j.speed.Typical > 0
	if !measured {
		return j.speed
	}
	j.setDemands(groups)
	j.relaxForUngrouped()
	if groups == nil {
		j.judgeIslands()
	}
	if len(j.speed.HostRetests) > 0 {
		return j.speed
	}
	explained := j.findHosts()
	j.findLinks(explained)
	return j.speed
}

// directions lists the directions that must be judged apart.
func (j *speedJudge) directions() []Direction {
	if j.symmetric {
		return []Direction{Sending}
	}
	return Directions[:]
}

// isMirror reports whether an edge only repeats its reverse.
func (j *speedJudge) isMirror(e graph.Edge) bool { return j.symmetric && e.Src > e.Dst }

func (j *speedJudge) isGood(e graph.Edge) bool {
	return j.matrix.Score(e) >= j.demandOf(e)
}

// withRetest adds an edge to a list of retests, unless no launch has had both of its ends.
func (j *speedJudge) withRetest(retests []graph.Edge, e graph.Edge) []graph.Edge {
	if j.symmetric {
		e = e.Pair()
	}
	if j.survey.Testable(e) || j.matrix.At(e).Score > 0 {
		return append(retests, e)
	}
	return retests
}

// findLinks judges the edges that no host explains.
func (j *speedJudge) findLinks(explained hostMarks) {
	speed := &j.speed
	var retests retestQueue
	for e, cell := range j.matrix.Measured() {
		switch {
		case j.isMirror(e) || explained.covers(e):
		case cell.Score >= j.demandOf(e):
			j.countGood(cell)
		case cell.Undisturbed >= confirmations:
			speed.Links = append(speed.Links, e)
		case cell.Alone < mostLinkRetests:
			if cell.Alone > 0 {
				speed.awaitsConfirmation = true
			}
			retests.add(retest{Edge: e, Cell: cell})
		default:
			speed.Starved = append(speed.Starved, e)
		}
	}
	slices.SortFunc(speed.Links, graph.CompareEdges)
	speed.LinkRetests = retests.edges()
}

func (j *speedJudge) countGood(cell survey.Cell) {
	switch {
	case cell.Alone > 0:
		j.speed.Cleared++
	case cell.Score < j.uncrowdedDemand:
		j.speed.Obscured++
	}
}
