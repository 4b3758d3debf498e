package survey

import (
	"iter"
	"slices"

	"commbench/harness/accept/graph"
)

// A Matrix has a score for each measured edge, in which higher is better: a bandwidth in MB/s, or the inverse of a
// latency. One way of judging then serves both.
type Matrix struct {
	scores graph.Table[float32]
	count  int
	noted  []notedScore
	// alone has, for each source, the records of the few edges that were measured alone, by their destination.
	alone []map[int]aloneRecord
}

type notedScore struct {
	graph.Edge
	score float32
}

// An aloneRecord is the part of a Cell that only an edge which was measured alone has.
type aloneRecord struct {
	count, undisturbed int32
	beside             float32
}

// A Cell is what is known of one edge.
type Cell struct {
	// Score is the best so far, or 0 if there is none. Disturbance seldom makes a link look better than it is.
	Score float32
	// Beside is the best score from before it was first measured alone, or 0 if there is none.
	Beside float32
	// Alone counts the measurements with nothing else running.
	Alone int32
	// Undisturbed counts those of them in which the ranks had their processors.
	Undisturbed int32
}

// InvertLatency turns a latency in microseconds into its score, and a score back into microseconds.
func InvertLatency(x float64) float64 { return 1 / x }

func newMatrix(hosts int) Matrix {
	return Matrix{scores: graph.NewTable[float32](hosts), alone: make([]map[int]aloneRecord, hosts)}
}

// Count returns how many edges have a score.
func (m *Matrix) Count() int { return m.count }

// Score returns an edge's best score, or 0.
func (m *Matrix) Score(e graph.Edge) float32 { return m.scores.At(e) }

// At returns an edge's cell.
func (m *Matrix) At(e graph.Edge) Cell { return m.cell(e, m.scores.At(e)) }

func (m *Matrix) cell(e graph.Edge, score float32) Cell {
	if row := m.alone[e.Src]; row != nil {
		if record, found := row[e.Dst]; found {
			return Cell{Score: score, Beside: record.beside, Alone: record.count, Undisturbed: record.undisturbed}
		}
	}
	return Cell{Score: score, Beside: score}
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

// MeasuredAlone lists the edges that were measured alone, in order.
func (m *Matrix) MeasuredAlone() []graph.Edge {
	var edges []graph.Edge
	for src, row := range m.alone {
		for dst := range row {
			edges = append(edges, graph.Edge{Src: src, Dst: dst})
		}
	}
	slices.SortFunc(edges, graph.CompareEdges)
	return edges
}

// note takes a measurement, which counts from the next commit on.
func (m *Matrix) note(e graph.Edge, score float64, alone, disturbed bool) {
	if alone {
		m.noteAlone(e, m.Score(e), disturbed)
	}
	m.noted = append(m.noted, notedScore{Edge: e, score: float32(score)})
}

// commit stores the scores of a round. Each lies in another part of the memory, and a loop that does nothing else
// lets the processor fetch many of them at once.
func (m *Matrix) commit() {
	for _, noted := range m.noted {
		best := m.scores.Place(noted.Edge)
		if *best == 0 {
			m.count++
		}
		if noted.score > *best {
			*best = noted.score
		}
	}
	m.noted = m.noted[:0]
}

func (m *Matrix) noteAlone(e graph.Edge, before float32, disturbed bool) {
	if m.alone[e.Src] == nil {
		m.alone[e.Src] = map[int]aloneRecord{}
	}
	record, found := m.alone[e.Src][e.Dst]
	if !found {
		record.beside = before
	}
	record.count++
	if !disturbed {
		record.undisturbed++
	}
	m.alone[e.Src][e.Dst] = record
}
