package watch

import (
	"cmp"
	"slices"

	"commbench/harness/accept/graph"
	"commbench/harness/stats"
	"commbench/results"
)

func (l *Launch) probeTrips(edges []graph.Edge) bool {
	r, goOn := l.measure(l.Trips(edges, false))
	for team := range r.teams() {
		l.summary.Trips += int64(r.round.Samples[team])
	}
	return goOn && l.examine(results.SymptomLoss, r) && l.examine(results.SymptomLatency, r)
}

func (l *Launch) probeStreams(edges []graph.Edge) bool {
	r, goOn := l.measure(l.Streams(edges))
	took := r.to.Sub(r.from)
	l.stepTime = min(cmp.Or(l.stepTime, took), took)
	if scores := scoresOf(l.read(results.SymptomBandwidth, r)); len(scores) > 0 {
		lowest := slices.Min(scores)
		l.summary.LowestMBPerS = min(cmp.Or(l.summary.LowestMBPerS, lowest), lowest)
		l.summary.MedianMBPerS = stats.Median(scores)
	}
	return goOn && l.examine(results.SymptomBandwidth, r)
}

// examine files a step's readings under the spells that are known, and looks into the worst of the other bad ones.
func (l *Launch) examine(symptom results.Symptom, r result) bool {
	readings := l.read(symptom, r)
	g := l.gaugeOf(symptom)
	if g != nil && l.spells.open(symptom) == nil {
		g.addLevel(readings)
	}
	l.judge(symptom, readings)
	slices.SortStableFunc(readings, func(a, b reading) int { return cmp.Compare(shareOf(g, a), shareOf(g, b)) })
	inquiry := inquiry{Launch: l, symptom: symptom, isSuspect: map[int]bool{}}
	for _, read := range readings {
		inquiry.isSuspect[read.Src] = read.isBad
		inquiry.isSuspect[read.Dst] = read.isBad
	}
	for _, read := range readings {
		isKnown := l.spells.file(symptom, l.Roster.Names(read.Src, read.Dst), read)
		if !isKnown && read.isBad && inquiry.made < mostSuspects {
			isKnown = inquiry.lookInto(read)
		}
		if inquiry.isOver {
			return false
		}
		if !isKnown && g != nil {
			g.learn(read)
		}
	}
	return true
}

// shareOf is a reading's score over what was expected of it.
func shareOf(g *gauge, r reading) float64 {
	if g == nil {
		return r.score
	}
	return r.score / g.expected(r.Edge)
}

// An inquiry retests the bad pairs of one step, each with nothing else running.
type inquiry struct {
	*Launch
	symptom results.Symptom
	// isSuspect marks the hosts of the step's bad pairs.
	isSuspect map[int]bool
	made      int
	// isOver says that the launch has ended.
	isOver bool
}

// lookInto reports whether it has found a spell.
func (q *inquiry) lookInto(first reading) bool {
	q.made++
	again, isBad := q.retest(first.Edge)
	if !isBad {
		q.countUnconfirmed(first)
		return false
	}
	evidence := []reading{first, again}
	for _, host := range []int{first.Src, first.Dst} {
		if partners, found := q.follow(host, first.Edge); found != nil {
			q.begin(host, first.Edge, partners, append(evidence, found...))
			return true
		}
	}
	// A link that has never been better may be slow by design, which is the survey's business.
	if g := q.gaugeOf(q.symptom); g != nil && !g.knows(first.Edge) {
		return false
	}
	if again, isBad = q.retest(first.Edge); isBad {
		pair := first.Pair()
		q.spells.begin(q.symptom, q.Roster.Names(pair.Src, pair.Dst), append(evidence, again))
	} else {
		q.countUnconfirmed(first)
	}
	return isBad
}

// follow tries one end of an edge with other partners. It returns their readings if all of them were bad.
func (q *inquiry) follow(host int, e graph.Edge) (partners []int, found []reading) {
	partners = q.partnersOf(host, e)
	for _, partner := range partners {
		tried := graph.Edge{Src: host, Dst: partner}
		if host == e.Dst {
			tried = tried.Reverse()
		}
		g := q.gaugeOf(q.symptom)
		if g != nil && !g.knows(tried) && q.GroupOf[host] != q.GroupOf[partner] {
			return nil, nil
		}
		read, isBad := q.retest(tried)
		if !isBad {
			return nil, nil
		}
		found = append(found, read)
	}
	return partners, found
}

// partnersOf prefers the hosts that were good in this step.
func (q *inquiry) partnersOf(host int, e graph.Edge) []int {
	isFree := func(other int) bool {
		return !e.Touches(other) && q.IsUsable(graph.Pair(host, other)) &&
			q.spells.open(q.symptom, q.Roster.Hosts[other]) == nil
	}
	isGood := func(other int) bool { return isFree(other) && !q.isSuspect[other] }
	if good := graph.Nearest(host, q.GroupOf, confirmingPartners, isGood); len(good) == confirmingPartners {
		return good
	}
	return graph.Nearest(host, q.GroupOf, confirmingPartners, isFree)
}

// begin opens a spell of a host, or of the whole cluster if a pair without that host has the symptom twice too.
func (q *inquiry) begin(host int, e graph.Edge, partners []int, evidence []reading) {
	control := graph.Edge{Src: partners[0], Dst: e.Src + e.Dst - host}
	if len(partners) > 1 {
		control.Dst = partners[1]
	}
	if host == e.Dst && len(partners) == 1 {
		control = control.Reverse()
	}
	read, _ := q.retest(control)
	if read.isBad {
		read, _ = q.retest(control)
	}
	switch {
	case q.isOver:
	case !read.isBad:
		q.spells.begin(q.symptom, q.Roster.Names(host), evidence)
	case !read.isDisturbed:
		q.spells.begin(q.symptom, nil, evidence)
	}
}

// retest reports whether an edge is bad by itself, for no reason that lies in its processors.
func (q *inquiry) retest(e graph.Edge) (_ reading, isBad bool) {
	if q.isOver || !q.IsUsable(e) {
		return reading{}, false
	}
	edges := []graph.Edge{e}
	step := q.Trips(edges, q.symptom == results.SymptomLoss)
	if q.symptom == results.SymptomBandwidth {
		step = q.Streams(edges)
	}
	r, goOn := q.measure(step)
	q.isOver = !goOn
	readings := q.read(q.symptom, r)
	if q.isOver || readings == nil {
		return reading{}, false
	}
	q.judge(q.symptom, readings)
	return readings[0], readings[0].isBad && !readings[0].isDisturbed
}

// countUnconfirmed keeps a trace of a fault that was over before its retests were, since such a fault may keep coming.
func (q *inquiry) countUnconfirmed(first reading) {
	names := q.Roster.Names(first.Src, first.Dst)
	switch q.symptom {
	case results.SymptomLoss:
		q.summary.Strays++
		q.summary.StrayHosts = countEach(q.summary.StrayHosts, names)
	case results.SymptomBandwidth:
		// A stream that has never been better may just share a cable.
		if q.bandwidth.knows(first.Edge) && !first.isDisturbed && first.score < DipShare*first.usual {
			q.summary.Dips++
			q.summary.DipHosts = countEach(q.summary.DipHosts, names)
		}
	}
}

func countEach(counts map[string]int, names []string) map[string]int {
	if counts == nil {
		counts = map[string]int{}
	}
	for _, name := range names {
		counts[name]++
	}
	return counts
}
