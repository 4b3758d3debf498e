package results

import (
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"
)

const (
	// MaxStretches is how many stretches a point keeps, however long it ran.
	MaxStretches = 128
	// stretchQuantiles is odd, so that the middle one is the median.
	stretchQuantiles = 15
)

// A Stretch sums up the repetitions of a point that fell within a span of time.
type Stretch struct {
	From    time.Time `json:"from"`
	To      time.Time `json:"to"`
	Samples int64     `json:"samples"`
	SumNs   int64     `json:"sum_ns"`
	// MaxNs is 0 where a file of format 1 does not say.
	MaxNs int64 `json:"max_ns"`
	// QuantilesNs each stand for an equal share of the samples, so that joined stretches still have a median.
	QuantilesNs []float64 `json:"quantiles_ns"`
}

// NewStretch sums up the times that were taken in a span.
func NewStretch(from, to time.Time, times *Distribution) Stretch {
	return Stretch{
		From: from.UTC(), To: to.UTC(), Samples: times.Count, SumNs: times.Sum, MaxNs: times.Max,
		QuantilesNs: evenQuantiles(times.Weighted()),
	}
}

// MedianNs is the stretch's median.
func (s Stretch) MedianNs() float64 { return s.QuantilesNs[len(s.QuantilesNs)/2] }

func evenQuantiles(sorted, weights []float64) []float64 {
	quantiles := make([]float64, stretchQuantiles)
	for i := range quantiles {
		quantiles[i] = stat.Quantile((float64(i)+0.5)/stretchQuantiles, stat.Empirical, sorted, weights)
	}
	return quantiles
}

func (s Stretch) joinedWith(later Stretch) Stretch {
	var ns, weights []float64
	for _, part := range []Stretch{s, later} {
		weight := float64(part.Samples) / float64(len(part.QuantilesNs))
		ns = append(ns, part.QuantilesNs...)
		weights = append(weights, slices.Repeat([]float64{weight}, len(part.QuantilesNs))...)
	}
	stat.SortWeighted(ns, weights)
	joined := Stretch{
		From: s.From, To: later.To, Samples: s.Samples + later.Samples, SumNs: s.SumNs + later.SumNs,
		QuantilesNs: evenQuantiles(ns, weights),
	}
	if s.MaxNs > 0 && later.MaxNs > 0 {
		joined.MaxNs = max(s.MaxNs, later.MaxNs)
	}
	return joined
}

// AddStretches appends later stretches. Past MaxStretches it joins the neighbours that together are shortest,
// so that all parts of a long run are kept in about the same detail.
func (m *Measurement) AddStretches(later ...Stretch) {
	for _, stretch := range later {
		m.Stretches = append(m.Stretches, stretch)
		if len(m.Stretches) <= MaxStretches {
			continue
		}
		span := func(i int) time.Duration { return m.Stretches[i+1].To.Sub(m.Stretches[i].From) }
		shortest := 0
		for i := range MaxStretches {
			if span(i) < span(shortest) {
				shortest = i
			}
		}
		joined := m.Stretches[shortest].joinedWith(m.Stretches[shortest+1])
		m.Stretches = slices.Replace(m.Stretches, shortest, shortest+2, joined)
	}
}

// InPasses reports whether the stretches are passes over the sizes, or long parts of a run.
// In format 1 they are blocks of one unbroken measurement, and have no maximum.
func (m *Measurement) InPasses() bool { return len(m.Stretches) > 1 && m.Stretches[0].MaxNs > 0 }

// stretchesAgree reports whether the stretches, if there are any, hold just the point's samples.
func (m *Measurement) stretchesAgree() bool {
	var samples int64
	for _, s := range m.Stretches {
		if s.Samples <= 0 || len(s.QuantilesNs) == 0 || slices.Min(s.QuantilesNs) <= 0 {
			return false
		}
		samples += s.Samples
	}
	return len(m.Stretches) == 0 || samples == m.Times().Count
}
