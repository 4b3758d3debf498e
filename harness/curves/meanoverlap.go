package curves

import (
	"math"

	"commbench/kernels/catalog"
	"commbench/results"
)

// A MeanOverlap is the overlap of a nonblocking call as OSU and IMB give it, from mean times. What is unknown is NaN.
type MeanOverlap struct {
	// OverallUs is the time from the start of the call to its end, with ComputeUs of computation in between.
	OverallUs, ComputeUs float64
	// Percent is the share of the call's own time that the computation hid.
	Percent float64
}

// OverlapOf returns a point's mean overlap.
func OverlapOf(p *results.Measurement) MeanOverlap {
	if printed := p.Imported; printed != nil {
		return MeanOverlap{
			OverallUs: orNaN(printed.OverallUs),
			ComputeUs: orNaN(printed.ComputeUs),
			Percent:   orNaN(printed.OverlapPercent),
		}
	}
	meanUs := func(series catalog.Series) float64 {
		times := p.Series[series.Name]
		if times == nil {
			return math.NaN()
		}
		return declarationOf(p.Variant).MessageUs(float64(times.Sum)/float64(times.Count), p.Window)
	}
	computeUs := meanUs(catalog.WorkSeries)
	exposedUs := meanUs(catalog.ExposedSeries)
	return MeanOverlap{
		OverallUs: computeUs + exposedUs,
		ComputeUs: computeUs,
		Percent:   catalog.Overlap.Value(catalog.Median{Us: exposedUs, AgainstUs: meanUs(catalog.AloneSeries)}),
	}
}

func orNaN(figure *float64) float64 {
	if figure == nil {
		return math.NaN()
	}
	return *figure
}
