package curves

import (
	"math"

	"commbench/harness/stats"
	"commbench/kernels/catalog"
	"commbench/results"
)

// A Size is a curve's points at one size, one for each launch. A figure that is not known is NaN.
type Size struct {
	Bytes  int64
	Points []*results.Measurement
	// Summary's times are in microseconds for one message or call.
	stats.Summary
	// BestUs is the mean of another benchmark's best trial.
	BestUs float64
	// TypicalNs is the time of a whole repetition that does not stall.
	TypicalNs float64
	// LaunchSpread is how much longer the slowest launch's median is than the fastest's, as a share of the fastest.
	LaunchSpread float64
	// ClockErrorUs bounds how far the ranks' clocks disagreed, where a metric needs one clock.
	ClockErrorUs float64

	Traffic results.Traffic
	// Calls includes the warm-up, as the counters in Traffic do.
	Calls  int64
	Stalls int64

	// figures has the metrics by name.
	figures map[string]Figure
}

// A Figure is the value of a metric, with its 95% interval. What is not known is NaN.
type Figure struct{ Value, Low, High float64 }

// withoutInterval is a figure of which only the value is known.
func withoutInterval(value float64) Figure {
	return Figure{Value: value, Low: math.NaN(), High: math.NaN()}
}

// Figure returns a metric with its interval.
func (s *Size) Figure(metric *catalog.Metric) Figure {
	if figure, known := s.figures[metric.Name]; known {
		return figure
	}
	return withoutInterval(math.NaN())
}

// Value returns a metric, or NaN if the size does not have it.
func (s *Size) Value(metric *catalog.Metric) float64 { return s.Figure(metric).Value }

// Time is the time that stands for a size: the median, or else what the other benchmark gave.
func (s *Size) Time() float64 {
	for _, us := range []float64{s.Median, s.Mean, s.BestUs} {
		if !math.IsNaN(us) {
			return us
		}
	}
	return math.NaN()
}

// Window is how many messages a stream kept in flight, or 0 if the kernel is no stream.
func (s *Size) Window() int { return s.Points[0].Window }

// IsStall reports whether a repetition that took that long stalled.
func (s *Size) IsStall(ns int64) bool { return float64(ns) > stats.StallThreshold(s.TypicalNs) }

// A CurveSize is one size of one curve.
type CurveSize struct {
	*Curve
	*Size
}

// SizesWhere lists the sizes of some curves that are wanted.
func SizesWhere(curves []*Curve, wanted func(CurveSize) bool) (found []CurveSize) {
	for _, c := range curves {
		for _, size := range c.Sizes {
			s := CurveSize{Curve: c, Size: size}
			if wanted(s) {
				found = append(found, s)
			}
		}
	}
	return found
}

// AllSizes lists every size of some curves.
func AllSizes(curves []*Curve) []CurveSize {
	return SizesWhere(curves, func(CurveSize) bool { return true })
}

// MessageUs turns the nanoseconds of one repetition into the time that is reported.
func (s CurveSize) MessageUs(ns float64) float64 { return s.Declared.MessageUs(ns, s.Window()) }
