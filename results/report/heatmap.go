package report

import (
	"math"
	"slices"
)

// A Heatmap is a square matrix from rows to columns. NaN marks what was not measured.
type Heatmap struct {
	Title, Unit string
	Labels      []string
	Values      []float32
	// HighIsBad says which end of the scale deserves the eye.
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
	if old := h.At(row, column); !math.IsNaN(float64(value)) && (math.IsNaN(float64(old)) || value > old == h.HighIsBad) {
		h.Values[row*len(h.Labels)+column] = value
	}
}

// Shrunk returns a matrix of at most that many rows, each cell being the worst of those that it covers.
func (h *Heatmap) Shrunk(most int) (small *Heatmap, by int) {
	if by = (len(h.Labels) + most - 1) / most; by <= 1 {
		return h, 1
	}
	var labels []string
	for some := range slices.Chunk(h.Labels, by) {
		labels = append(labels, some[0])
	}
	small = NewHeatmap(h.Title, h.Unit, labels, h.HighIsBad)
	small.Low, small.High = h.Low, h.High
	for i, value := range h.Values {
		small.Worsen(i/len(h.Labels)/by, i%len(h.Labels)/by, value)
	}
	return small, by
}

// Scaled spans at least a factor of two in rate or five in time, so that a healthy matrix looks even and its noise does not.
func Scaled(h *Heatmap) *Heatmap {
	h.Low, h.High = float32(math.Inf(1)), 0
	for _, value := range h.Values {
		if value >= 0 {
			h.Low, h.High = min(h.Low, value), max(h.High, value)
		}
	}
	switch {
	case h.High == 0:
		h.Low, h.High = 0, 1
	case h.HighIsBad:
		h.High = max(h.High, 5*h.Low)
	default:
		h.Low = min(h.Low, h.High/2)
	}
	return h
}
