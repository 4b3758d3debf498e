package curvereport

import (
	"math"
	"slices"

	"commbench/harness/curves"
	"commbench/harness/stats"
	"commbench/kernels/catalog"
	"commbench/results"
	"commbench/results/report"
)

// osuCurves gives a run's curves as OSU's benchmarks would print them.
// A size at which data arrived wrong ends its curve, with no figure.
func osuCurves(all []*curves.Curve, run *results.Run) (tables []report.OSUCurve) {
	for _, c := range all {
		tables = append(tables, osuCurve(c))
	}
	launch := run.Last()
	for _, fault := range launch.Faults {
		kernel := catalog.Find(fault.Variant.Kernel)
		if fault.Kind != results.FaultCorruption || kernel == nil || len(fault.Team) == 0 {
			continue
		}
		id := curves.IDOf(launch.Start, &results.Measurement{Variant: fault.Variant, Team: fault.Team})
		i := slices.IndexFunc(all, func(c *curves.Curve) bool { return c.ID == id })
		if i < 0 {
			i = len(tables)
			tables = append(tables, osuHeading(kernel, id, curves.Describe(id)))
		}
		tables[i].Rows = append(tables[i].Rows, report.OSURow{
			Bytes:      osuSize(kernel, id.Ranks, fault.Bytes),
			Figures:    slices.Repeat([]float64{math.NaN()}, len(tables[i].Columns)),
			Validation: "Fail",
		})
	}
	return tables
}

// osuCurve uses OSU's definition of the figure, which is the mean. Over several launches it takes their median.
func osuCurve(c *curves.Curve) report.OSUCurve {
	table := osuHeading(c.Declared, c.ID, c.Name())
	for _, s := range c.Sizes {
		var means []float64
		for _, p := range s.Points {
			means = append(means, curves.Mean.Of(p))
		}
		us := stats.Median(means)
		if math.IsNaN(us) {
			continue
		}
		row := report.OSURow{Bytes: osuSize(c.Declared, c.Ranks, s.Bytes)}
		for _, name := range table.Columns {
			row.Figures = append(row.Figures, osuFigure(name, s.Bytes, us))
		}
		if !c.Imported() && c.Declared.MovesData() {
			row.Validation = "Pass"
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

// The columns of OSU's tables.
const (
	osuLatency        = "Avg Latency(us)"
	osuBandwidth      = "Bandwidth (MB/s)"
	osuTotalBandwidth = "MB/s"
	osuMessageRate    = "Messages/s"
)

// osuHeading returns a table that has no rows yet.
func osuHeading(kernel *catalog.Kernel, id curves.ID, name string) report.OSUCurve {
	table := report.OSUCurve{Title: kernel.OSU.Title, Name: name, Datatype: "MPI_CHAR"}
	if id.Op != "" {
		table.Datatype = catalog.FindType(id.Type).Constant
	}
	switch {
	case kernel.OSU.ManyPairsTitle != "" && id.Ranks > 2:
		table.Title = kernel.OSU.ManyPairsTitle
		table.Columns = []string{osuTotalBandwidth, osuMessageRate}
	case kernel.OSU.Rate:
		table.Columns = []string{osuBandwidth}
	default:
		table.Columns = []string{osuLatency}
	}
	return table
}

func osuFigure(column string, bytes int64, us float64) float64 {
	switch column {
	case osuBandwidth, osuTotalBandwidth:
		return float64(bytes) / us
	case osuMessageRate:
		return 1e6 / us
	}
	return us
}

// osuSize is the size as OSU counts it, or nil for a kernel that moves no data.
func osuSize(kernel *catalog.Kernel, ranks int, bytes int64) *int64 {
	if !kernel.MovesData() {
		return nil
	}
	if kernel.OSU.WholeVector {
		bytes *= int64(ranks)
	}
	return &bytes
}
