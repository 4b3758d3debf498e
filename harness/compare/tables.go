package compare

import (
	"fmt"
	"maps"
	"slices"

	"commbench/harness/compare/contrast"
	"commbench/harness/curves"
	"commbench/kernels/catalog"
	"commbench/results/report"
	"commbench/results/words"
)

type column = report.Column[contrast.Row]

// dataColumns are those of CSV and JSON.
var dataColumns = []column{
	{Name: "kernel", Cell: func(r contrast.Row) any { return r.Kernel }},
	{Name: "locality", Cell: func(r contrast.Row) any { return string(r.Locality) }},
	{Name: "ranks", Cell: func(r contrast.Row) any { return report.CellIf(r.Ranks > 0, r.Ranks) }},
	{Name: "a", Cell: func(r contrast.Row) any { return r.A }},
	{Name: "b", Cell: func(r contrast.Row) any { return r.B }},
	{Name: "bytes", Cell: func(r contrast.Row) any { return report.CellIf(!r.IsApplication(), r.Sizes[0]) }},
	{Name: "ratio", Cell: ratioCell},
	{Name: "ratio_low", Cell: func(r contrast.Row) any { return report.Figure(r.Low) }},
	{Name: "ratio_high", Cell: func(r contrast.Row) any { return report.Figure(r.High) }},
	{Name: "verdict", Cell: verdictCell},
	{Name: "a_us", Cell: func(r contrast.Row) any { return r.TimeA }},
	{Name: "b_us", Cell: func(r contrast.Row) any { return r.TimeB }},
	{Name: "launches", Cell: func(r contrast.Row) any { return r.Launches }},
	{Name: "launches_needed", Cell: neededCell},
	{Name: "ppn", Cell: func(r contrast.Row) any { return report.CellIf(r.PPN > 0, r.PPN) }},
	{Name: "algorithm", Cell: func(r contrast.Row) any { return r.Algorithm }},
}

// dataTable has the rows of single sizes, so that a program finds each size once.
func dataTable(rows []contrast.Row) report.Table {
	isPooled := func(r contrast.Row) bool { return r.Pooled }
	sizes := slices.DeleteFunc(slices.Clone(rows), isPooled)
	columns := slices.Clone(dataColumns)
	if slices.ContainsFunc(sizes, func(r contrast.Row) bool { return r.Further != "" }) {
		columns = append(columns, column{Name: "distance", Cell: func(r contrast.Row) any { return string(r.Further) }})
	}
	return report.TableOf(append(columns, optionColumns(sizes)...), slices.Values(sizes))
}

// optionColumns has a column for each option that some row does not have at its default.
func optionColumns(rows []contrast.Row) (columns []column) {
	given := map[string]string{}
	for _, row := range rows {
		maps.Copy(given, row.Options.Values())
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		columns = append(columns, column{Name: name, Cell: func(r contrast.Row) any { return optionCell(r, name) }})
	}
	return columns
}

func optionCell(r contrast.Row, name string) any {
	kernel := catalog.Find(r.Kernel)
	if kernel == nil {
		return nil
	}
	for _, option := range kernel.Options {
		if option.Name == name && option.Column != nil {
			return option.Column(r.Variant)
		}
	}
	return nil
}

// curveSection shows one curve to people.
func curveSection(curve contrast.Curve) report.Section {
	first := curve[0]
	title := fmt.Sprintf("%s over %s: %s", first.B, first.A, curves.Describe(first.ID))
	return report.Section{Title: title, Table: curveTable(curve), Charts: []report.Chart{ratioChart(title, curve)}}
}

func curveTable(curve contrast.Curve) report.Table {
	first := curve[0]
	unit, usPerUnit := "us", 1.0
	if first.IsApplication() {
		unit, usPerUnit = "s", 1e6
	}
	// A range has no time of its own.
	timeA := func(r contrast.Row) any { return report.CellIf(!r.Pooled, r.TimeA/usPerUnit) }
	timeB := func(r contrast.Row) any { return report.CellIf(!r.Pooled, r.TimeB/usPerUnit) }
	columns := []column{
		{Name: "size", Cell: sizeCell},
		{Name: first.A + " " + unit, Cell: timeA},
		{Name: first.B + " " + unit, Cell: timeB},
		{Name: "ratio", Cell: ratioCell},
		{Name: "interval", Cell: intervalCell},
		{Name: "verdict", Cell: verdictCell},
		{Name: "launches to settle", Cell: neededCell},
	}
	table := report.TableOf(columns, slices.Values(contrast.WithoutDuplicates(curve)))
	return report.WithoutEmpty(table.Columns, slices.Collect(table.Rows))
}

func ratioCell(r contrast.Row) any   { return r.Ratio }
func verdictCell(r contrast.Row) any { return string(r.Verdict) }
func neededCell(r contrast.Row) any  { return report.CellIf(r.Needed > 0, r.Needed) }

func intervalCell(r contrast.Row) any {
	return report.CellIf(r.HasInterval(), words.Number(r.Low)+".."+words.Number(r.High))
}

func sizeCell(r contrast.Row) any {
	smallest := words.Size(r.Sizes[0])
	largest := words.Size(r.Sizes[len(r.Sizes)-1])
	switch {
	case r.IsApplication():
		return nil
	case r.Pooled:
		return fmt.Sprintf("%s..%s pooled", smallest, largest)
	}
	return smallest.String()
}

func ratioChart(name string, curve contrast.Curve) report.Chart {
	series := report.Series{Name: name}
	for _, row := range curve.Sizes() {
		point := report.ChartPoint{X: float64(row.Sizes[0]), Y: row.Ratio, Low: row.Ratio, High: row.Ratio}
		if row.HasInterval() {
			point.Low, point.High = row.Low, row.High
		}
		series.Points = append(series.Points, point)
	}
	chart := report.Chart{
		Title:    "Ratio of times",
		YLabel:   "ratio (below 1 is faster)",
		Unit:     "times as long",
		Band:     "the interval of the ratio, as in the tables",
		SizeAxis: true,
		LogY:     true,
		Rule:     1,
		Series:   []report.Series{series},
	}
	if !curve[0].IsApplication() {
		chart.XLabel = "message size"
	}
	return chart
}
