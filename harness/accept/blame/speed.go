package blame

import (
	"cmp"
	"iter"
	"slices"

	"commbench/harness/stats"
)

// Speed is the reading of one matrix, of bandwidth or of latency. Its scores are the matrix's.
type Speed struct {
	// Typical is what a healthy edge scores, or NaN if nothing was measured.
	Typical float64
	// Best is the better of that and the best edge measured alone.
	Best float64
	// BelowFloor says that even a healthy edge, measured alone, misses the limit.
	BelowFloor bool
	Hosts      []SlowHost
	Links      []Edge
	// Islands are groups that are fast inside and slow between them, the largest first.
	// Lopsided says that most hosts are in the first, so that the others' uplinks stand out.
	Islands  []Group
	Lopsided bool
	// Retest lists edges to measure alone. Doubtful ones stayed slow, but never with the processors free.
	Retest, Doubtful []Edge
	// ForHosts is how many of Retest, at its start, decide on a host or an island. The rest are single links.
	ForHosts int
	// Cleared counts the edges that were found healthy alone.
	Cleared int
	// underway says that some link was slow once alone, and awaits its second time.
	underway bool
	judge    *judge
}

// Unsettled lists the slow edges that nothing is blamed for, if retests were still wanted.
func (s Speed) Unsettled() (edges []Edge) {
	if s.Retest == nil {
		return nil
	}
	settled := map[Edge]bool{}
	for _, e := range slices.Concat(s.Links, s.Doubtful) {
		settled[e] = true
	}
	const anyone = -1
	for _, h := range s.Hosts {
		symmetric := s.judge.directions == 1
		settled[Edge{h.Host, anyone}] = settled[Edge{h.Host, anyone}] || h.Sends
		settled[Edge{anyone, h.Host}] = settled[Edge{anyone, h.Host}] || !h.Sends || symmetric
	}
	for e := range s.judge.edges() {
		if !s.judge.good(e) && (s.judge.directions == 2 || e.Src < e.Dst) && !settled[e] && !settled[Edge{e.Src, anyone}] && !settled[Edge{anyone, e.Dst}] {
			edges = append(edges, e)
		}
	}
	return edges
}

// Crowded reports whether the links still to retest can be put down to the company that they were measured in:
// the worst of them, and many more, were all healthy alone.
func (s Speed) Crowded() bool {
	return s.ForHosts == 0 && s.Cleared >= 48 && s.Cleared >= 48*len(s.Links) && !s.underway
}

// A SlowHost is slow with every partner in one direction.
type SlowHost struct {
	Host  int
	Sends bool
	// Score is its best over that many Partners.
	Score    float64
	Partners int
}

const (
	// A host is blamed when that many healthy partners agree, and a link when it was slow that many times, each alone.
	confirmations = 2
	// attempts bounds the retests of one suspect.
	attempts = 4
)

type judge struct {
	*Survey
	matrix *matrix
	// An edge is slow below ratio times its like, or below floor.
	ratio, floor float64
	// ownShare is the quantile of a host's edges that stands for the host.
	ownShare float64
	// directions is 1 for a symmetric matrix.
	directions int

	Speed
	groupOf []int
	// bars is what an edge must score, by the groups of its ends. Index 0 is for hosts in no group.
	bars [][]float32
}

func (j *judge) run(groups []Group) Speed {
	j.judge = j
	if j.findTypical(); !(j.Typical > 0) {
		return j.Speed
	}
	j.setBars(groups, true)
	if groups == nil && j.findIslands() {
		if j.ForHosts = len(j.Retest); j.ForHosts > 0 {
			return j.Speed
		}
		j.setBars(j.Islands, !j.Lopsided)
	}
	j.findLinks(j.findHosts())
	return j.Speed
}

// edges yields every measured edge.
func (j *judge) edges() iter.Seq2[Edge, cell] {
	return func(yield func(Edge, cell) bool) {
		for src, n := 0, j.matrix.n; src < n; src++ {
			for dst, c := range j.matrix.cells[src*n:][:n] {
				if c.score > 0 && !yield(Edge{src, dst}, c) {
					return
				}
			}
		}
	}
}

// sampled is how many of a host's or a block's edges stand for it, at most.
const sampled = 101

// findTypical takes a good edge of a good host, which stays healthy with nearly half of the hosts bad.
func (j *judge) findTypical() {
	var own, row []float64
	bestAlone := 0.0
	for cells := range slices.Chunk(j.matrix.cells, max(1, j.matrix.n)) {
		row = row[:0]
		for _, c := range cells {
			if c.score > 0 {
				row = append(row, float64(c.score))
			}
			if c.tried > 0 {
				bestAlone = max(bestAlone, float64(c.score))
			}
		}
		if len(row) > 0 {
			own = append(own, stats.Upper(thin(row), j.ownShare))
		}
	}
	j.Typical = j.matrix.sustained(stats.Upper(own, 0.7))
	j.Best = max(j.Typical, bestAlone)
	if j.BelowFloor = j.Best < j.floor; j.BelowFloor {
		j.floor = 0
	}
}

// sustained lowers a typical score to the best that any edge reached alone, if one that had been typical was among those tried.
// A shaped link saves up credit while its ranks wait in a crowd, and then reads above its rate, which no retest could match.
func (m *matrix) sustained(typical float64) float64 {
	const nearly, mostCredit = 0.95, 0.15
	best, tried := 0.0, false
	for _, c := range m.controls {
		best, tried = max(best, c.alone), tried || c.before >= nearly*typical
	}
	if !tried {
		return typical
	}
	return min(typical, max(best, (1-mostCredit)*typical))
}

// worstControl lowers a typical score to the least that a typical edge made alone. Such an edge is measured
// before and after the retests, and a suspect is not blamed for a spell that slowed it too.
func (m *matrix) worstControl(typical float64) float64 {
	const nearly = 0.9
	worst := typical
	for _, c := range m.drift {
		if c.before >= nearly*typical {
			worst = min(worst, c.alone)
		}
	}
	return worst
}

func thin(values []float64) []float64 {
	if len(values) <= sampled {
		return values
	}
	for i := range sampled {
		values[i] = values[i*len(values)/sampled]
	}
	return values[:sampled]
}

// setBars compares like with like: an edge between two groups is held against the others between those two.
// With tiered set, being slow between groups is this fabric's way, and is allowed to hosts in no group as well.
func (j *judge) setBars(groups []Group, tiered bool) {
	j.groupOf = membership(j.matrix.n, groups)
	sound := j.matrix.worstControl(j.Typical)
	bar := func(like float64) float32 { return float32(max(j.floor, j.ratio*min(like, sound))) }
	j.bars = make([][]float32, len(groups)+1)
	for g := range j.bars {
		j.bars[g] = slices.Repeat([]float32{bar(j.Typical)}, len(j.bars))
	}
	var crossings, scores []float64
	for from, senders := range groups {
		for to, receivers := range groups {
			scores = scores[:0]
			for _, src := range senders.Hosts {
				for _, dst := range receivers.Hosts {
					if score := j.matrix.at(Edge{src, dst}).score; score > 0 {
						scores = append(scores, float64(score))
					}
				}
			}
			if from != to && len(scores) > 0 {
				crossings = append(crossings, stats.Upper(thin(scores), j.ownShare))
				j.bars[from+1][to+1] = bar(crossings[len(crossings)-1])
			}
		}
	}
	for g := 0; g < len(j.bars) && tiered && crossings != nil; g++ {
		j.bars[0][g] = bar(stats.Upper(crossings, 0.5))
		j.bars[g][0] = j.bars[0][g]
	}
}

func (j *judge) good(e Edge) bool {
	return j.matrix.at(e).score >= j.bars[j.groupOf[e.Src]][j.groupOf[e.Dst]]
}

func (j *judge) ask(e Edge) {
	if j.directions == 1 {
		e = e.Pair()
	}
	if j.Testable(e) || j.matrix.at(e).score > 0 {
		j.Retest = append(j.Retest, e)
	}
}

// findIslands looks for groups with no good pair between them, and has a few of those pairs measured alone.
func (j *judge) findIslands() bool {
	joined := newUnion(j.matrix.n)
	for e := range j.edges() {
		if e.Src < e.Dst && j.good(e) && j.good(e.Reverse()) {
			joined.join(e.Src, e.Dst)
		}
	}
	islands := joined.groups(2)
	if len(islands) < 2 {
		return false
	}
	main := islands[0].Hosts
	for i, island := range islands[1:] {
		for k := range confirmations {
			e := Edge{island.Hosts[k], main[(i+k)%len(main)]}
			for _, e := range []Edge{e, e.Reverse()}[:j.directions] {
				if j.matrix.at(e).tried == 0 {
					j.ask(e)
				}
			}
		}
	}
	if j.Retest == nil {
		j.Islands = islands
		j.Lopsided = 2*len(main) > len(slices.DeleteFunc(membership(j.matrix.n, islands), func(g int) bool { return g == 0 })) &&
			len(main)-len(islands[1].Hosts) >= 2
	}
	return true
}

// findHosts blames the hosts that have no good edge in a direction. It returns, by direction, whose edges are accounted for.
func (j *judge) findHosts() (explained [2][]bool) {
	type side struct {
		partners int
		best     float32
		good     bool
	}
	n := j.matrix.n
	sides := [2][]side{make([]side, n), make([]side, n)}
	for e, c := range j.edges() {
		for direction, host := range [2]int{e.Src, e.Dst} {
			s := &sides[direction][host]
			*s = side{s.partners + 1, max(s.best, c.score), s.good || j.good(e)}
		}
	}
	explained = [2][]bool{make([]bool, n), make([]bool, n)}
	for direction := range j.directions {
		suspect := func(host int) bool { return sides[direction][host].partners > 0 && !sides[direction][host].good }
		for host, s := range sides[direction] {
			if !suspect(host) {
				continue
			}
			edge := func(partner int) Edge { return [2]Edge{{host, partner}, {partner, host}}[direction] }
			healthy := func(partner int) bool { return sides[1-direction][partner].good }
			accounted, confirmed := j.examine(host, edge, healthy, suspect)
			if confirmed {
				j.Speed.Hosts = append(j.Speed.Hosts, SlowHost{host, direction == 0, float64(s.best), s.partners})
			}
			if explained[direction][host] = accounted; j.directions == 1 {
				explained[1][host] = accounted
			}
		}
	}
	return explained
}

// examine retests a suspect against healthy partners. Without two of those, its edges can be judged only as links.
func (j *judge) examine(host int, edge func(int) Edge, healthy, suspect func(int) bool) (accounted, confirmed bool) {
	tried := j.nearest(host, j.groupOf, j.matrix.n, func(p int) bool { return healthy(p) && j.matrix.at(edge(p)).tried > 0 })
	agreeing := len(slices.DeleteFunc(slices.Clone(tried), func(p int) bool { return j.matrix.at(edge(p)).alone == 0 }))
	fresh := j.nearest(host, j.groupOf, min(confirmations-agreeing, attempts-len(tried)), func(p int) bool {
		return healthy(p) && j.matrix.at(edge(p)).tried == 0 && (j.Testable(edge(p)) || !j.Present[host] && j.matrix.at(edge(p)).score > 0)
	})
	if len(tried)+len(fresh) < confirmations {
		return false, false
	}
	// A screen may have missed the one partner that it is fast with, behind the same bad uplink.
	fellows := slices.DeleteFunc(j.nearest(host, j.groupOf, attempts, suspect), func(p int) bool {
		return j.matrix.at(edge(p)).score > 0 || !j.Testable(edge(p))
	})
	for _, partner := range slices.Concat(fresh, fellows) {
		j.ask(edge(partner))
	}
	pending := len(fresh)+len(fellows) > 0
	if !pending && agreeing < confirmations {
		j.Doubtful = append(j.Doubtful, edge(tried[0]))
	}
	return true, !pending && agreeing >= confirmations
}

// findLinks judges the slow edges that no host accounts for, the worst first.
func (j *judge) findLinks(explained [2][]bool) {
	j.ForHosts = len(j.Retest)
	for e, c := range j.edges() {
		switch {
		case j.directions == 1 && e.Src > e.Dst || explained[0][e.Src] || explained[1][e.Dst]:
		case j.good(e):
			j.Cleared += int(min(1, c.tried))
		case c.alone >= confirmations:
			j.Links = append(j.Links, e)
		case c.tried < attempts-1:
			j.underway = j.underway || c.tried > 0
			j.ask(e)
		default:
			j.Doubtful = append(j.Doubtful, e)
		}
	}
	slices.SortStableFunc(j.Retest[j.ForHosts:], func(a, b Edge) int {
		return cmp.Or(cmp.Compare(j.matrix.at(b).tried, j.matrix.at(a).tried), cmp.Compare(j.matrix.at(a).score, j.matrix.at(b).score))
	})
}
