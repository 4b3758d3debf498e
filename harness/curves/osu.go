package curves

import (
	"math"
	"slices"

	"commbench/harness/stats"
	"commbench/kernels/catalog"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// osu gives a curve by OSU's definition of its figure: the mean, and for a collective the mean over the ranks of each one's mean.
func (c *Curve) osu() report.OSUCurve {
	out := report.OSUCurve{Title: c.kernel.OSU.Title, Name: c.name(), Datatype: "MPI_CHAR", Columns: []string{"Avg Latency(us)"}}
	if c.Op != "" {
		out.Datatype = catalog.FindType(c.Type).Constant
	}
	stream := c.kernel.Repetition.Windowed
	pairs := c.kernel.OSU.ManyPairsTitle != "" && c.Ranks > 2
	if pairs {
		out.Title, out.Columns = c.kernel.OSU.ManyPairsTitle, []string{"MB/s", "Messages/s"}
	} else if stream {
		out.Columns = []string{"Bandwidth (MB/s)"}
	}
	for _, s := range c.Sizes {
		var means []float64
		for _, p := range s.Points {
			means = append(means, Mean.Of(p))
		}
		us := stats.Median(means)
		if math.IsNaN(us) {
			continue
		}
		row := report.OSURow{Bytes: c.osuSize(s.Bytes), Figures: []float64{us}}
		if stream {
			row.Figures = []float64{float64(s.Bytes) / us, 1e6 / us}[:len(out.Columns)]
		}
		if !c.Imported() && row.Bytes != nil {
			row.Validation = "Pass"
		}
		out.Rows = append(out.Rows, row)
	}
	return out
}

// osuCurves gives a run's curves. A size at which data arrived wrong ends its curve, with no figure.
func osuCurves(curves []*Curve, run *results.Run) (out []report.OSUCurve) {
	for _, c := range curves {
		out = append(out, c.osu())
	}
	for _, f := range run.Last().Faults {
		failed := &Curve{kernel: catalog.Find(f.Variant.Kernel)}
		if f.Kind != results.FaultCorruption || failed.kernel == nil || len(f.Team) == 0 {
			continue
		}
		failed.ID = IDOf(run.Last().Start, &results.Measurement{Variant: f.Variant, Team: f.Team})
		i := slices.IndexFunc(curves, func(c *Curve) bool { return c.ID == failed.ID })
		if i < 0 {
			i, out = len(out), append(out, failed.osu())
		}
		out[i].Rows = append(out[i].Rows, report.OSURow{Bytes: failed.osuSize(f.Bytes), Figures: slices.Repeat([]float64{math.NaN()}, len(out[i].Columns)), Validation: "Fail"})
	}
	return out
}

// osuSize is the whole vector's for a reduce-scatter, and none for a barrier.
func (c *Curve) osuSize(bytes int64) *int64 {
	return words.Pick(!c.kernel.MovesData(), nil, new(bytes*int64(words.Pick(c.kernel.OSU.WholeVector, c.Ranks, 1))))
}
