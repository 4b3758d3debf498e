package curvereport

import (
	"slices"

	"commbench/harness/curves"
	"commbench/kernels/catalog"
	"commbench/results/report"
)

// A row is one size of one curve, with what several of its cells need.
type row struct {
	curves.CurveSize
	ranks curves.RankSpread
	// via and seesResends are the same for all of a curve's sizes. An imported curve has neither.
	via         any
	seesResends bool
}

// A column makes one cell from each row.
type column = report.Column[row]

func rowsOf(all ...*curves.Curve) (rows []row) {
	for _, c := range all {
		var r row
		if !c.Imported() && !c.Declared.TimesLaunch() {
			r.via = c.Carrier().Name()
			r.seesResends = c.SeesResends()
		}
		for _, size := range c.Sizes {
			r.CurveSize = curves.CurveSize{Curve: c, Size: size}
			r.ranks = r.RankSpread()
			rows = append(rows, r)
		}
	}
	return rows
}

// figureColumn holds a number, and is empty where that is not known.
func figureColumn(name string, figure func(row) float64) column {
	return column{Name: name, Cell: func(r row) any { return report.Figure(figure(r)) }}
}

// metricColumn is empty for a curve that does not have the metric.
func metricColumn(name string, metric *catalog.Metric) column {
	return figureColumn(name, func(r row) float64 { return r.Value(metric) })
}

// measuredColumn holds what other benchmarks do not print.
func measuredColumn(name string, cell func(row) any) column {
	return column{Name: name, Cell: func(r row) any {
		if r.Imported() {
			return nil
		}
		return cell(r)
	}}
}

// The cells that both the data and the tables for people have.
func samplesCell(r row) any { return report.CellIf(r.Count > 0, r.Count) }
func stallsCell(r row) any  { return r.Stalls }
func minUs(r row) float64   { return r.Min }
func meanUs(r row) float64  { return r.Mean }
func p99Us(r row) float64   { return r.P99 }
func maxUs(r row) float64   { return r.Max }
func bestUs(r row) float64  { return r.BestUs }

// besidesTime leaves out the median time, which every table has in a place of its own.
func besidesTime(metrics []*catalog.Metric) []*catalog.Metric {
	return slices.DeleteFunc(slices.Clone(metrics), func(m *catalog.Metric) bool { return m == catalog.Time })
}

// tableWithoutEmpty makes a table for people, which has no column with nothing in it.
func tableWithoutEmpty[T any](columns []report.Column[T], items []T) report.Table {
	table := report.TableOf(columns, slices.Values(items))
	return report.WithoutEmpty(table.Columns, slices.Collect(table.Rows))
}
