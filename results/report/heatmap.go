package report

import (
	"math"
	"slices"
)

// A scale spans at least a factor of two in rate, or five in time. A healthy matrix then looks even,
// where a scale from its lowest value to its highest would make noise look like a fault.
const (
	leastRateSpan = 2
	leastTimeSpan = 5
)

// A Heatmap is a square matrix from rows to columns. NaN marks what was not measured.
type Heatmap struct {
	Title, Unit string
	Labels      []string
	Values      []float32
	// HighIsBad is true for times, and false for rates.
	HighIsBad bool
	// Low and High are the ends of the scale.
	Low, High float32
}

// NewHeatmap makes a matrix with nothing measured.
func NewHeatmap(title, unit string, labels []string, highIsBad bool) *Heatmap {
	values := slices.Repeat([]float32{float32(math.NaN())}, len(labels)*len(labels))
	return &Heatmap{Title: title, Unit: unit, Labels: labels, Values: values, HighIsBad: highIsBad}
}

// At returns a cell.
func (h *Heatmap) At(row, column int) float32 { return h.Values[row*len(h.Labels)+column] }

// Worsen sets a cell to a value, unless it holds a worse one.
func (h *Heatmap) Worsen(row, column int, value float32) {
	if math.IsNaN(float64(value)) {
		return
	}
	cell := &h.Values[row*len(h.Labels)+column]
	if math.IsNaN(float64(*cell)) || h.isWorse(value, *cell) {
		*cell = value
	}
}

func (h *Heatmap) isWorse(value, other float32) bool {
	if h.HighIsBad {
		return value > other
	}
	return value < other
}

// Shrunk returns a matrix of at most that many rows, each cell being the worst of those that it covers.
// It also returns how many of the original rows one of its rows covers.
func (h *Heatmap) Shrunk(most int) (small *Heatmap, by int) {
	rows := len(h.Labels)
	by = (rows + most - 1) / most
	if by <= 1 {
		return h, 1
	}
	var labels []string
	for covered := range slices.Chunk(h.Labels, by) {
		labels = append(labels, covered[0])
	}
	small = NewHeatmap(h.Title, h.Unit, labels, h.HighIsBad)
	small.Low, small.High = h.Low, h.High
	for row := range rows {
		for column := range rows {
			small.Worsen(row/by, column/by, h.At(row, column))
		}
	}
	return small, by
}

// FitScale sets the ends of a heat map's scale from its values, and returns the heat map.
func FitScale(h *Heatmap) *Heatmap {
	h.Low, h.High = float32(math.Inf(1)), 0
	for _, value := range h.Values {
		// This is false for NaN.
		if value >= 0 {
			h.Low = min(h.Low, value)
			h.High = max(h.High, value)
		}
	}
	switch {
	case h.High == 0:
		h.Low, h.High = 0, 1
	case h.HighIsBad:
		h.High = max(h.High, leastTimeSpan*h.Low)
	default:
		h.Low = min(h.Low, h.High/leastRateSpan)
	}
	return h
}
