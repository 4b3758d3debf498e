package usage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// summarySections are those of a report on one run.
func summarySections(u *usage) []report.Section {
	sections := []report.Section{abridgedSection(u, "Functions, summed over the ranks", report.ViewFunctions)}
	if slices.ContainsFunc(u.Seen, func(rank results.RankProfile) bool { return rank.Sites != nil }) {
		sections = append(sections, sitesSection(u))
	}
	if slices.ContainsFunc(u.Seen, func(rank results.RankProfile) bool { return rank.Regions != nil }) {
		sections = append(sections, abridgedSection(u, "Regions, with the average rank's times", report.ViewRegions))
	}
	sections = append(sections, sizesSection(u), abridgedSection(u, "Ranks", report.ViewRanks))
	if u.p2p.bytes > 0 {
		sections = append(sections, matrixSection(u))
	}
	return append(sections, hostsSection(u))
}

// abridgedSection has the first rows of a view.
func abridgedSection(u *usage, title string, view report.View) report.Section {
	l := listingOf(view)
	rows := l.rows(u)
	shown := rows[:min(len(rows), mostSummaryRows)]
	section := report.Section{Title: title, Table: report.WithoutEmpty(slices.Clone(l.headings), shown)}
	if len(shown) < len(rows) {
		const note = "These are the first %d of %d. 'commbench report --view %s' has all."
		section.Notes = []string{fmt.Sprintf(note, len(shown), len(rows), view)}
	}
	return section
}

func sitesSection(u *usage) report.Section {
	section := abridgedSection(u, "Call sites, summed over the ranks", report.ViewSites)
	sites := u.costliestSites()
	hasNoLine := func(site *siteTotal) bool { return strings.Contains(site.Site, "+0x") }
	if slices.ContainsFunc(sites[:min(len(sites), mostSummaryRows)], hasNoLine) {
		section.Notes = append(section.Notes, "A site with an offset has no debug information. "+
			"To see its file and line, compile it with -g and profile again.")
	}
	return section
}

func sizesSection(u *usage) report.Section {
	section := report.Section{Title: "Sizes", Table: report.NewTable(sizeListing.headings, sizeRows(u))}
	if u.collective.messages > 0 {
		section.Notes = []string{"A collective counts once on each rank, with all that it must send to the others."}
	}

	chart := report.Chart{
		Title:    "Messages by size",
		XLabel:   "message size",
		YLabel:   "messages or calls",
		SizeAxis: true,
		LogY:     true,
	}
	for _, class := range classes {
		if bars := sizeBars(u, class); len(bars.Points) > 0 {
			chart.Series = append(chart.Series, bars)
		}
	}
	if len(chart.Series) > 0 {
		section.Charts = []report.Chart{chart}
	}
	return section
}

// sizeBars is a class's histogram, as a series of a chart.
func sizeBars(u *usage, class results.Class) report.Series {
	series := report.Series{Name: string(class), Style: report.Bars}
	for _, bucket := range u.histogram(class) {
		messages := float64(bucket.Messages)
		point := report.ChartPoint{X: float64(smallestIn(bucket)), Y: messages, Low: messages, High: messages}
		series.Points = append(series.Points, point)
	}
	return series
}

// matrixSection maps the bytes between ranks. A large job's bytes are summed over blocks of neighbouring ranks.
func matrixSection(u *usage) report.Section {
	const bytesPerKB = 1e3
	const highIsBad = true
	ranksPerRow := (u.Ranks + mostMatrixRows - 1) / mostMatrixRows
	var labels []string
	for rank := 0; rank < u.Ranks; rank += ranksPerRow {
		labels = append(labels, strconv.Itoa(rank))
	}

	heat := report.NewHeatmap("Point to point, by rank", "kB", labels, highIsBad)
	for _, rank := range u.Seen {
		for _, partner := range rank.Partners {
			if partner.Rank >= 0 {
				addToCell(heat, rank.Rank/ranksPerRow, partner.Rank/ranksPerRow, float32(partner.Bytes)/bytesPerKB)
			}
		}
	}
	heat = report.FitScale(heat)
	heat.Low = 0
	section := report.Section{Title: heat.Title, Heat: heat}
	if ranksPerRow > 1 {
		const note = "Each value is a sum over %d senders and as many receivers, which are labelled by the first."
		section.Notes = []string{fmt.Sprintf(note, ranksPerRow)}
	}
	return section
}

func addToCell(heat *report.Heatmap, row, column int, value float32) {
	// A cell that has not been set is NaN.
	if before := heat.At(row, column); before > 0 {
		value += before
	}
	heat.Worsen(row, column, value)
}

var hostColumns = []report.Column[*hostTotal]{
	{Name: "host", Cell: func(h *hostTotal) any { return h.name }},
	{Name: "p2p to other hosts", Cell: func(h *hostTotal) any { return words.Volume(h.interNodeBytes) }},
	{Name: "collective payload", Cell: func(h *hostTotal) any { return words.Volume(h.collective.bytes) }},
	{Name: "its interfaces sent", Cell: func(h *hostTotal) any { return describeInterfaces(h.interfaces) }},
}

// hostsSection sets each host's payload beside what its interfaces sent meanwhile.
func hostsSection(u *usage) report.Section {
	hosts := slices.SortedFunc(maps.Values(u.hosts), func(a, b *hostTotal) int { return cmp.Compare(a.name, b.name) })
	return report.Section{
		Title: "Hosts",
		Table: report.TableOf(hostColumns, slices.Values(hosts)),
		Notes: []string{"Interfaces also count headers, a collective's forwarding, and other programs' traffic."},
	}
}
