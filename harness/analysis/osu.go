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
		row := results.OSURow{Bytes: c.osuSize(s.bytes), Figures: []float64{us}}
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

// osuCurves gives a run's curves. A size at which data arrived wrong ends its curve, with no figure.
func osuCurves(curves []*curve, run *results.Run) (out []results.OSUCurve) {
	for _, c := range curves {
		out = append(out, c.osu())
	}
	for _, f := range run.Last().Faults {
		failed := &curve{kernel: catalog.Find(f.Variant.Kernel)}
		if f.Kind != results.FaultCorruption || failed.kernel == nil || len(f.Team) == 0 {
			continue
		}
		failed.Curve = contrast.CurveOf(run.Last().Start, &results.Point{Variant: f.Variant, Team: f.Team})
		i := slices.IndexFunc(curves, func(c *curve) bool { return c.Curve == failed.Curve })
		if i < 0 {
			i, out = len(out), append(out, failed.osu())
		}
		out[i].Rows = append(out[i].Rows, results.OSURow{Bytes: failed.osuSize(f.Bytes), Figures: slices.Repeat([]float64{math.NaN()}, len(out[i].Columns)), Validation: "Fail"})
	}
	return out
}

// osuSize is the whole vector's for a reduce-scatter, and none for a barrier.
func (c *curve) osuSize(bytes int64) *int64 {
	return pick(c.Kernel == catalog.Barrier, nil, new(bytes*int64(pick(c.Kernel == catalog.ReduceScatter, c.Ranks, 1))))
}
