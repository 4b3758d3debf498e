package analysis

import (
	"math"
	"slices"

	"commbench/harness/analysis/contrast"
	"commbench/harness/stats"
	"commbench/kernels/catalog"
	"commbench/results"
)

// osu gives a curve by OSU's definition of its figure: the mean, and for a collective the mean over the ranks of each one's mean.
func (c *curve) osu() results.OSUCurve {
	out := results.OSUCurve{Title: c.kernel.OSU, Name: c.name(), Datatype: "MPI_CHAR", Columns: []string{"Avg Latency(us)"}}
	if c.Op != "" {
		out.Datatype = catalog.FindType(c.Type).Constant
	}
	stream := c.kernel.Call == catalog.Stream
	pairs := c.Kernel == catalog.Bandwidth && c.Ranks > 2
	if pairs {
		out.Title, out.Columns = "Multiple Bandwidth / Message Rate", []string{"MB/s", "Messages/s"}
	} else if stream {
		out.Columns = []string{"Bandwidth (MB/s)"}
	}
	for _, s := range c.sizes {
		var means []float64
		for _, p := range s.points {
			means = append(means, contrast.Mean.Of(p))
		}
		us := stats.Median(means)
		if math.IsNaN(us) {
			continue
		}
		row := results.OSURow{Bytes: pick(c.Kernel == catalog.Barrier, nil, &s.bytes), Figures: []float64{us}}
		if c.Kernel == catalog.ReduceScatter {
			row.Bytes = new(s.bytes * int64(c.Ranks)) // OSU's size is the whole vector's
		}
		if stream {
			row.Figures = []float64{float64(s.bytes) / us, 1e6 / us}[:len(out.Columns)]
		}
		if !c.imported() && row.Bytes != nil {
			row.Validation = "Pass"
		}
		out.Rows = append(out.Rows, row)
	}
	return out
}

// markCorruption ends the last curve with the size at which data arrived wrong. It has no figure.
func markCorruption(curves []results.OSUCurve, run *results.Run) []results.OSUCurve {
	i := slices.IndexFunc(run.Last().Faults, func(f *results.Fault) bool { return f.Kind == results.FaultCorruption })
	if i < 0 {
		return curves
	}
	if curves == nil {
		curves = []results.OSUCurve{{Title: "Latency", Datatype: "MPI_CHAR", Columns: []string{"Avg Latency(us)"}}}
	}
	last := &curves[len(curves)-1]
	last.Rows = append(last.Rows, results.OSURow{
		Bytes: &run.Last().Faults[i].Bytes, Figures: slices.Repeat([]float64{math.NaN()}, len(last.Columns)), Validation: "Fail",
	})
	return curves
}
