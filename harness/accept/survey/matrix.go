package survey

import (
	"iter"
	"math"

	"commbench/harness/accept/graph"
)

// A Matrix has a score for each edge, in which higher is better: a bandwidth in MB/s, or the inverse of a latency.
// One way of judging then serves both.
type Matrix struct {
	hosts int
	cells []Cell
}

// A Cell is what is known of one edge. It is small, because 4,000 hosts have 16 million of them.
type Cell struct {
	// Score is the best so far, or 0 if there is none. Disturbance seldom makes a link look better than it is.
	Score float32
	// Alone counts the measurements with nothing else running.
	Alone uint8
	// Undisturbed counts those of them in which the ranks had their processors.
	Undisturbed uint8
}

// InvertLatency turns a latency in microseconds into its score, and a score back into microseconds.
func InvertLatency(x float64) float64 { return 1 / x }

func newMatrix(hosts int) Matrix { return Matrix{hosts: hosts, cells: make([]Cell, hosts*hosts)} }

// At returns an edge's cell.
func (m *Matrix) At(e graph.Edge) Cell { return m.cells[e.Src*m.hosts+e.Dst] }

// Row returns the cells of the edges that leave a host.
func (m *Matrix) Row(src int) []Cell { return m.cells[src*m.hosts:][:m.hosts] }

// Measured yields every edge that has a score.
func (m *Matrix) Measured() iter.Seq2[graph.Edge, Cell] {
	return func(yield func(graph.Edge, Cell) bool) {
		for src := range m.hosts {
			for dst, cell := range m.Row(src) {
				if cell.Score == 0 {
					continue
				}
				if !yield(graph.Edge{Src: src, Dst: dst}, cell) {
					return
				}
			}
		}
	}
}

// Best returns the highest score of any edge.
func (m *Matrix) Best() float64 {
	var best float32
	for _, cell := range m.cells {
		best = max(best, cell.Score)
	}
	return float64(best)
}

func (m *Matrix) note(e graph.Edge, score float64, alone, disturbed bool) {
	cell := &m.cells[e.Src*m.hosts+e.Dst]
	cell.Score = max(cell.Score, float32(score))
	if !alone || cell.Alone == math.MaxUint8 {
		return
	}
	cell.Alone++
	if !disturbed {
		cell.Undisturbed++
	}
}
