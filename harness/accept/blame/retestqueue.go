package blame

import (
	"cmp"
	"slices"

	"commbench/harness/accept/graph"
	"commbench/harness/accept/survey"
)

// A retest is an edge that should be measured again, with what is known of it.
type retest struct {
	graph.Edge
	survey.Cell
}

// compareUrgency puts first the links whose retests have begun, and then the slowest.
func compareUrgency(a, b retest) int {
	return cmp.Or(cmp.Compare(b.Alone, a.Alone), cmp.Compare(a.Score, b.Score), graph.CompareEdges(a.Edge, b.Edge))
}

// A retestQueue keeps the most urgent retests. On a large fabric with too few uplinks, millions of edges are slow.
type retestQueue struct {
	retests []retest
	isFull  bool
}

func (q *retestQueue) add(r retest) {
	if q.isFull && compareUrgency(r, q.retests[mostListedRetests-1]) > 0 {
		return
	}
	q.retests = append(q.retests, r)
	if len(q.retests) == 2*mostListedRetests {
		q.trim()
	}
}

func (q *retestQueue) trim() {
	slices.SortFunc(q.retests, compareUrgency)
	q.isFull = len(q.retests) >= mostListedRetests
	q.retests = q.retests[:min(len(q.retests), mostListedRetests)]
}

func (q *retestQueue) edges() []graph.Edge {
	q.trim()
	var edges []graph.Edge
	for _, r := range q.retests {
		edges = append(edges, r.Edge)
	}
	return edges
}
