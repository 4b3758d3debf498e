package curvereport

import (
	"math"
	"slices"

	"commbench/harness/curves"
	"commbench/harness/notation"
	"commbench/kernels/catalog"
	"commbench/results"
	"commbench/results/report"
)

// dataTable is what CSV and JSON give: a row for each size of each curve.
// Scripts rely on the order of the fixed columns, so whatever else a kernel declares comes after them.
func dataTable(all []*curves.Curve) report.Table {
	columns := slices.Clone(commonColumns)
	for _, group := range optionalColumns {
		if slices.ContainsFunc(all, group.neededBy) {
			columns = append(columns, group.columns...)
		}
	}
	for _, declared := range declaredColumns(all) {
		hasItsName := func(c column) bool { return c.Name == declared.Name }
		if !slices.ContainsFunc(columns, hasItsName) {
			columns = append(columns, declared)
		}
	}
	if slices.ContainsFunc(all, func(c *curves.Curve) bool { return c.Locality == results.InterNode }) {
		columns = append(columns, figureColumn("link_percent", linkPercent))
	}
	if hasDistances(all) {
		columns = append(columns, column{Name: distanceColumn, Cell: func(r row) any { return distanceCell(r.Curve) }})
	}
	return report.TableOf(columns, slices.Values(rowsOf(all...)))
}

// commonColumns are in the data of every sweep.
var commonColumns = []column{
	{Name: "kernel", Cell: func(r row) any { return r.Kernel }},
	measuredColumn("locality", func(r row) any { return string(r.Locality) }),
	{Name: "ranks", Cell: func(r row) any { return report.CellIf(r.Ranks > 0, r.Ranks) }},
	measuredColumn("ppn", func(r row) any { return r.PPN }),
	{Name: "bytes", Cell: func(r row) any { return r.Bytes }},
	{Name: "samples", Cell: samplesCell},
	figureColumn("min_us", minUs),
	dataColumn(catalog.Time),
	figureColumn("mean_us", meanUs),
	figureColumn("p99_us", p99Us),
	figureColumn("max_us", maxUs),
	dataColumn(catalog.ByteRate),
	measuredColumn("stalls", stallsCell),
	figureColumn("median_low_us", func(r row) float64 { return r.Low }),
	figureColumn("median_high_us", func(r row) float64 { return r.High }),
	{Name: "launches", Cell: func(r row) any { return len(r.Points) }},
	measuredColumn("hosts", func(r row) any { return notation.Compress(r.Hosts()) }),
	{Name: "via", Cell: func(r row) any { return r.via }},
	{Name: "resent", Cell: func(r row) any { return report.CellIf(r.seesResends, r.Traffic.Resent()) }},
}

// A columnGroup is in the data if any curve needs it.
type columnGroup struct {
	neededBy func(*curves.Curve) bool
	columns  []column
}

var optionalColumns = []columnGroup{
	{
		neededBy: func(c *curves.Curve) bool { return c.Declared.NeedsOneClock() || c.Declared.Algorithms != nil },
		columns:  []column{{Name: "algorithm", Cell: func(r row) any { return r.Algorithm }}},
	},
	{
		neededBy: func(c *curves.Curve) bool { return c.Declared.NeedsOneClock() },
		columns: []column{
			dataColumn(catalog.Wait),
			dataColumn(catalog.Cost),
			figureColumn("clock_error_us", func(r row) float64 { return r.ClockErrorUs }),
			figureColumn("fastest_rank_us", func(r row) float64 { return r.ranks.FastestUs }),
			figureColumn("slowest_rank_us", func(r row) float64 { return r.ranks.SlowestUs }),
			{Name: "last_rank", Cell: lastRankNumber},
		},
	},
	{
		neededBy: func(c *curves.Curve) bool { return c.Declared.Repetition.Windowed },
		columns: []column{
			{Name: "window", Cell: func(r row) any { return report.CellIf(r.Window() > 0, r.Window()) }},
			dataColumn(catalog.MessageRate),
		},
	},
	{
		neededBy: (*curves.Curve).Imported,
		columns:  []column{figureColumn("best_us", bestUs)},
	},
	{
		neededBy: func(c *curves.Curve) bool { return c.File != "" },
		columns:  []column{{Name: "file", Cell: func(r row) any { return r.File }}},
	},
	{
		neededBy: func(c *curves.Curve) bool { return c.Mode != "" },
		columns:  []column{{Name: "table", Cell: func(r row) any { return r.Mode }}},
	},
}

// distanceColumn comes last in a table, and only if it is needed to tell curves apart.
const distanceColumn = "distance"

func hasDistances(all []*curves.Curve) bool {
	return slices.ContainsFunc(all, (*curves.Curve).HasSeveralDistances)
}

func distanceCell(c *curves.Curve) any {
	return report.CellIf(c.Distance() != "", string(c.Distance()))
}

func lastRankNumber(r row) any { return report.CellIf(r.ranks.LastShare > 0, r.ranks.LastRank) }

// declaredColumns lists the columns of the kernels' metrics, and then those of their options. Some may repeat.
// An imported curve adds only what the other benchmark has printed.
func declaredColumns(all []*curves.Curve) []column {
	var metrics, options []column
	for _, c := range all {
		for _, metric := range c.Metrics() {
			isPrinted := func(s *curves.Size) bool { return !math.IsNaN(s.Value(metric)) }
			if !c.Imported() || slices.ContainsFunc(c.Sizes, isPrinted) {
				metrics = append(metrics, dataColumn(metric))
			}
		}
		for _, option := range c.Declared.Options {
			if option.Column != nil && (!c.Imported() || c.Options != "") {
				options = append(options, optionColumn(option.Name))
			}
		}
	}
	return slices.Concat(metrics, options)
}

func linkPercent(r row) float64 { return r.LinkPercent() }

func dataColumn(metric *catalog.Metric) column { return metricColumn(metric.Name, metric) }

// optionColumn asks each row's own kernel, since several kernels may have an option of one name.
// An imported table that is told apart from our curves is not given our defaults.
func optionColumn(name string) column {
	return column{Name: name, Cell: func(r row) any {
		if r.Mode != "" && r.Options.Values()[name] == "" {
			return nil
		}
		for _, option := range r.Declared.Options {
			if option.Name == name && option.Column != nil {
				return report.CellIf(option.Column(r.Variant) != "", option.Column(r.Variant))
			}
		}
		return nil
	}}
}
