package survey

import (
	"iter"

	"commbench/harness/accept/graph"
)

// A Matrix has a score for each measured edge, in which higher is better: a bandwidth in MB/s, or the inverse of a
// latency. One way of judging then serves both.
type Matrix struct {
	scores graph.Table[float32]
	count  int
	// alone has, for each source, the counts of the few edges that were measured alone, by their destination.
	alone []map[int]aloneCounts
}

type aloneCounts struct{ all, undisturbed int32 }

// A Cell is what is known of one edge.
type Cell struct {
	// Score is the best so far, or 0 if there is none. Disturbance seldom makes a link look better than it is.
	Score float32
	// Alone counts the measurements with nothing else running.
	Alone int32
	// Undisturbed counts those of them in which the ranks had their processors.
	Undisturbed int32
}

// InvertLatency turns a latency in microseconds into its score, and a score back into microseconds.
func InvertLatency(x float64) float64 { return 1 / x }

func newMatrix(hosts int) Matrix {
	return Matrix{scores: graph.NewTable[float32](hosts), alone: make([]map[int]aloneCounts, hosts)}
}

// Count returns how many edges have a score.
func (m *Matrix) Count() int { return m.count }

// Score returns an edge's best score, or 0.
func (m *Matrix) Score(e graph.Edge) float32 { return m.scores.At(e) }

// At returns an edge's cell.
func (m *Matrix) At(e graph.Edge) Cell { return m.cell(e, m.scores.At(e)) }

func (m *Matrix) cell(e graph.Edge, score float32) Cell {
	if m.alone[e.Src] == nil {
		return Cell{Score: score}
	}
	counts := m.alone[e.Src][e.Dst]
	return Cell{Score: score, Alone: counts.all, Undisturbed: counts.undisturbed}
}

// Row yields the destination and score of each measured edge that leaves a host.
func (m *Matrix) Row(src int) iter.Seq2[int, float32] { return m.scores.Row(src) }

// Measured yields every edge that has a score, by rising source.
func (m *Matrix) Measured() iter.Seq2[graph.Edge, Cell] {
	return func(yield func(graph.Edge, Cell) bool) {
		for src := range m.alone {
			for dst, score := range m.scores.Row(src) {
				e := graph.Edge{Src: src, Dst: dst}
				if !yield(e, m.cell(e, score)) {
					return
				}
			}
		}
	}
}

// Best returns the highest score of any edge.
func (m *Matrix) Best() float64 {
	var best float32
	for _, cell := range m.Measured() {
		best = max(best, cell.Score)
	}
	return float64(best)
}

// BestAlone returns the highest score of any edge that was measured alone.
func (m *Matrix) BestAlone() float64 {
	var best float32
	for src, row := range m.alone {
		for dst := range row {
			best = max(best, m.Score(graph.Edge{Src: src, Dst: dst}))
		}
	}
	return float64(best)
}

func (m *Matrix) note(e graph.Edge, score float64, alone, disturbed bool) {
	best := m.scores.Place(e)
	if *best == 0 {
		m.count++
	}
	*best = max(*best, float32(score))
	if !alone {
		return
	}
	if m.alone[e.Src] == nil {
		m.alone[e.Src] = map[int]aloneCounts{}
	}
	counts := m.alone[e.Src][e.Dst]
	counts.all++
	if !disturbed {
		counts.undisturbed++
	}
	m.alone[e.Src][e.Dst] = counts
}
