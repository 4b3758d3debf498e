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

// mostHeatRows bounds a heat map's memory. No screen shows more.
const mostHeatRows = 2048

// A Heatmap is a square matrix from rows to columns. NaN marks what was not measured.
type Heatmap struct {
	Title, Unit string
	Labels      []string
	Values      []float32
	// By is how many of the labelled things, such as hosts, a row or a column stands for. It has the first one's label.
	By int
	// HighIsBad is true for times, and false for rates.
	HighIsBad bool
	// Low and High are the ends of the scale.
	Low, High float32
}

// NewHeatmap makes a matrix with nothing measured. If there are very many labels, neighbours share a cell.
func NewHeatmap(title, unit string, labels []string, highIsBad bool) *Heatmap {
	return Heatmap{Title: title, Unit: unit, Labels: labels, By: 1, HighIsBad: highIsBad}.emptied(mostHeatRows)
}

// emptied returns a matrix with nothing measured, in which at most that many rows stand for those of h.
func (h Heatmap) emptied(most int) *Heatmap {
	by := max(1, (len(h.Labels)+most-1)/most)
	var labels []string
	for covered := range slices.Chunk(h.Labels, by) {
		labels = append(labels, covered[0])
	}
	h.Labels = labels
	h.By *= by
	h.Values = slices.Repeat([]float32{float32(math.NaN())}, len(labels)*len(labels))
	return &h
}

// At returns the value from one of the labelled things to another.
func (h *Heatmap) At(from, to int) float32 { return h.Cell(from/h.By, to/h.By) }

// Cell returns the value in a row and a column.
func (h *Heatmap) Cell(row, column int) float32 { return h.Values[row*len(h.Labels)+column] }

// Worsen sets the value from one of the labelled things to another, unless their cell holds a worse one.
func (h *Heatmap) Worsen(from, to int, value float32) {
	if math.IsNaN(float64(value)) {
		return
	}
	cell := &h.Values[from/h.By*len(h.Labels)+to/h.By]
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
func (h *Heatmap) Shrunk(most int) *Heatmap {
	small := h.emptied(most)
	for row := range h.Labels {
		for column := range h.Labels {
			small.Worsen(row*h.By, column*h.By, h.Cell(row, column))
		}
	}
	return small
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
