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

// mostExtremes is how many of a heat map's worst values are listed. They fit on a page with the map.
const mostExtremes = 16

// leastEventBadness sets the rarest event well apart from none, however frequent the most frequent one is.
const leastEventBadness = 0.35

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
	// BothWays says that each value holds for both directions, as that of a round trip does.
	BothWays bool
	// OfEvents says that the values are rates of something that should not happen, so that only 0 is good.
	OfEvents bool

	// names has every labelled thing, also where several share a row.
	names []string
	// extremes has the worst values, the worst first.
	extremes []Extreme
}

// An Extreme is one of the worst values of a heat map, from one of the labelled things to another.
type Extreme struct {
	From, To int
	Value    float32
}

// NewHeatmap makes a matrix with nothing measured. If there are very many labels, neighbours share a cell.
func NewHeatmap(title, unit string, labels []string, highIsBad bool) *Heatmap {
	whole := Heatmap{Title: title, Unit: unit, Labels: labels, By: 1, HighIsBad: highIsBad, names: labels}
	return whole.emptied(mostHeatRows)
}

// NewLossMap makes a heat map for the percentage of each pair's small round trips that lost a packet.
func NewLossMap(hosts []string) *Heatmap {
	const highIsBad = true
	h := NewHeatmap("Packet loss", "% of round trips", hosts, highIsBad)
	h.BothWays = true
	h.OfEvents = true
	return h
}

// LossSection shows a map of NewLossMap, once it has its values.
func LossSection(h *Heatmap) Section {
	const note = "This is the share of each pair's small round trips that waited for a resent packet. " +
		"A pair has no value if it was not measured, or if no known counter shows its resent packets."
	return Section{Title: h.Title, Heat: FitScale(h), Notes: []string{note}, Uneventful: len(h.extremes) == 0}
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
	h.extremes = slices.Clone(h.extremes)
	h.Values = slices.Repeat([]float32{float32(math.NaN())}, len(labels)*len(labels))
	return &h
}

// At returns the value from one of the labelled things to another.
func (h *Heatmap) At(from, to int) float32 { return h.Cell(from/h.By, to/h.By) }

// Cell returns the value in a row and a column.
func (h *Heatmap) Cell(row, column int) float32 { return h.Values[row*len(h.Labels)+column] }

// Name returns the label of one of the labelled things.
func (h *Heatmap) Name(thing int) string { return h.names[thing] }

// Span names all that a row or a column stands for, as in "node04..node07".
func (h *Heatmap) Span(row int) string {
	first := row * h.By
	last := min(first+h.By, len(h.names)) - 1
	if first == last {
		return h.names[first]
	}
	return h.names[first] + ".." + h.names[last]
}

// Extremes returns the worst values, the worst first. Each has its own two ends, also where several share a cell.
func (h *Heatmap) Extremes() []Extreme { return h.extremes }

// Worsen sets the value from one of the labelled things to another, unless their cell holds a worse one.
func (h *Heatmap) Worsen(from, to int, value float32) {
	if math.IsNaN(float64(value)) {
		return
	}
	h.worsenCell(from, to, value)
	if h.BothWays {
		h.worsenCell(to, from, value)
		from, to = min(from, to), max(from, to)
	}
	if value > 0 || !h.OfEvents {
		h.noteExtreme(Extreme{From: from, To: to, Value: value})
	}
}

func (h *Heatmap) worsenCell(from, to int, value float32) {
	cell := &h.Values[from/h.By*len(h.Labels)+to/h.By]
	if math.IsNaN(float64(*cell)) || h.isWorse(value, *cell) {
		*cell = value
	}
}

// noteExtreme keeps a value if it is among the worst. Of several values between the same ends it keeps the worst.
func (h *Heatmap) noteExtreme(e Extreme) {
	if len(h.extremes) == mostExtremes && !h.isWorse(e.Value, h.extremes[mostExtremes-1].Value) {
		return
	}
	place := 0
	for place < len(h.extremes) && !h.isWorse(e.Value, h.extremes[place].Value) {
		place++
	}
	hasSameEnds := func(other Extreme) bool { return other.From == e.From && other.To == e.To }
	if slices.ContainsFunc(h.extremes[:place], hasSameEnds) {
		return
	}
	h.extremes = slices.DeleteFunc(h.extremes, hasSameEnds)
	h.extremes = slices.Insert(h.extremes, place, e)
	h.extremes = h.extremes[:min(len(h.extremes), mostExtremes)]
}

// Badness places a value on the scale, from 0 for the best to 1 for the worst.
func (h *Heatmap) Badness(value float32) float64 {
	share := float64((value - h.Low) / (h.High - h.Low))
	share = min(1, max(0, share))
	switch {
	case h.OfEvents && value > 0:
		return leastEventBadness + (1-leastEventBadness)*share
	case h.HighIsBad:
		return share
	}
	return 1 - share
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
			small.worsenCell(row*h.By, column*h.By, h.Cell(row, column))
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
	case h.OfEvents:
		h.Low = 0
	case h.HighIsBad:
		h.High = max(h.High, leastTimeSpan*h.Low)
	default:
		h.Low = min(h.Low, h.High/leastRateSpan)
	}
	return h
}
