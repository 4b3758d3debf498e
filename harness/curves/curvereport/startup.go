package curvereport

import (
	"fmt"
	"slices"

	"commbench/harness/curves"
	"commbench/kernels/catalog"
	"commbench/results/report"
)

const usPerMs = 1e3

// startupSections shows the curves that time their launches, each of which has one point, by the number of ranks.
func startupSections(all []*curves.Curve) []report.Section {
	timed := slices.DeleteFunc(slices.Clone(all), func(c *curves.Curve) bool { return !c.Declared.TimesLaunch() })
	if len(timed) == 0 {
		return nil
	}
	title := timed[0].Kernel
	if file := timed[0].File; file != "" {
		title = file + ": " + title
	}
	rows := rowsOf(timed...)
	return []report.Section{{
		Title:  title,
		Table:  tableWithoutEmpty(startupColumns(), rows),
		Charts: startupCharts(title, rows),
	}}
}

func startupColumns() []column {
	inMs := func(name string, metric *catalog.Metric) column {
		return figureColumn(name, func(r row) float64 { return r.Value(metric) / usPerMs })
	}
	return []column{
		{Name: "ranks", Cell: func(r row) any { return report.CellIf(r.Ranks > 0, r.Ranks) }},
		measuredColumn("hosts", func(r row) any { return len(r.Hosts()) }),
		{Name: "launches", Cell: func(r row) any { return len(r.Points) }},
		inMs("MPI_Init ms", catalog.Time),
		{Name: "95% interval", Cell: func(r row) any { return rangeCell(r.Low/usPerMs, r.High/usPerMs) }},
		inMs("fastest rank ms", catalog.FastestInit),
		figureColumn("mean rank ms", func(r row) float64 { return meanRankUs(r) / usPerMs }),
		inMs("first contact ms", catalog.FirstContact),
	}
}

// meanRankUs is the mean over the ranks, which is the mean that another benchmark prints.
func meanRankUs(r row) float64 {
	if r.Imported() {
		return r.Mean
	}
	return r.Value(catalog.MeanInit)
}

// startupCharts plots the time in MPI_Init over the ranks. Launches that differ in more than that get a line each.
func startupCharts(name string, rows []row) []report.Chart {
	if len(rows) == 1 {
		return nil
	}
	chart := report.Chart{
		Title:  "Time in MPI_Init",
		XLabel: "ranks",
		YLabel: "milliseconds",
		Band:   "the 95% interval of the median",
	}
	rows = slices.SortedStableFunc(slices.Values(rows), func(a, b row) int { return a.Ranks - b.Ranks })
	sameCount := func(a, b row) bool { return a.Ranks == b.Ranks }
	hasCountTwice := len(slices.CompactFunc(slices.Clone(rows), sameCount)) < len(rows)
	for _, r := range rows {
		line := name
		if hasCountTwice {
			line = fmt.Sprintf("%s, %d a host", name, r.PPN)
		}
		i := slices.IndexFunc(chart.Series, func(series report.Series) bool { return series.Name == line })
		if i < 0 {
			i = len(chart.Series)
			chart.Series = append(chart.Series, report.Series{Name: line})
		}
		for _, p := range chartPoints(r.Curve, catalog.Time) {
			chart.Series[i].Points = append(chart.Series[i].Points, report.ChartPoint{
				X: float64(r.Ranks), Y: p.Y / usPerMs, Low: p.Low / usPerMs, High: p.High / usPerMs,
			})
		}
	}
	return []report.Chart{chart}
}
