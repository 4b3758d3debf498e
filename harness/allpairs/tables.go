package allpairs

import (
	"fmt"
	"maps"
	"slices"

	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// dataColumns are what CSV and JSON give of each pair.
var dataColumns = []report.Column[pair]{
	{Name: "src_rank", Cell: func(p pair) any { return p.src }},
	{Name: "dst_rank", Cell: func(p pair) any { return p.dst }},
	{Name: "src_host", Cell: func(p pair) any { return p.start.Host(p.src) }},
	{Name: "dst_host", Cell: func(p pair) any { return p.start.Host(p.dst) }},
	{Name: "locality", Cell: func(p pair) any { return string(p.locality()) }},
	{Name: "bytes", Cell: func(p pair) any { return p.round.Bytes }},
	{Name: "median_us", Cell: func(p pair) any { return p.us }},
	{Name: "mb_per_s", Cell: func(p pair) any { return p.mbPerS() }},
	{Name: "samples", Cell: func(p pair) any { return p.samples() }},
	{Name: "at", Cell: func(p pair) any {
		return report.CellIf(!p.round.Ended.IsZero(), p.round.Ended.Format(report.TimeLayout))
	}},
}

func summarySection(groups []*group, transports []transport) report.Section {
	columns := []string{
		"size", "locality", "measurements", "min us", "median us", "max us", "min MB/s", "median MB/s", "max MB/s",
	}
	var rows []report.Row
	for _, g := range groups {
		rows = append(rows, report.Row{
			words.Size(g.bytes), string(g.locality), len(g.timesUs),
			g.minUs, g.medianUs, g.maxUs,
			g.rateCell(g.maxUs), g.rateCell(g.medianUs), g.rateCell(g.minUs),
		})
	}
	section := report.Section{Title: "Pairs by locality", Table: report.WithoutEmpty(columns, rows), Answers: true}
	for _, t := range transports {
		section.Lead = append(section.Lead, t.String())
	}
	return section
}

func slowestSection(groups []*group) report.Section {
	columns := []string{"size", "locality", "from", "to", "median us", "MB/s", "times the median"}
	var rows []report.Row
	for _, g := range groups {
		for _, p := range g.slowest {
			rows = append(rows, report.Row{
				words.Size(g.bytes), string(g.locality),
				rankLabel(p.start, p.src), rankLabel(p.start, p.dst),
				p.us, g.rateCell(p.us), p.us / g.medianUs,
			})
		}
	}
	return report.Section{
		Title: "The slowest pairs",
		Table: report.WithoutEmpty(columns, rows),
		Notes: []string{
			"Pairs were measured beside others. 'commbench accept' retests a slow one before it blames anyone.",
		},
	}
}

// rateCell is the bandwidth of a stream whose messages take that long. It is empty for a ping-pong.
func (g *group) rateCell(us float64) any { return report.CellIf(g.streams, float64(g.bytes)/us) }

const stallColumns = "at,src_rank,dst_rank,src_host,dst_host,bytes,us,typical_us,resent"

// stallTable lists the stalls that were kept. Its times are those of whole repetitions.
func stallTable(stalled []stalledPair) report.Table {
	var rows []report.Row
	for _, p := range stalled {
		for _, slow := range p.Worst {
			rows = append(rows, report.Row{
				slow.At.Format(report.TimeLayout),
				p.src, p.dst,
				p.start.Host(p.src), p.start.Host(p.dst),
				p.round.Bytes,
				float64(slow.Ns) / 1e3, p.typicalUs(),
				p.traffic.Resent(),
			})
		}
	}
	return report.SortedByTime(stallColumns, rows)
}

// atTheEnds picks the groups of the smallest size and of the largest, which show latency and bandwidth.
func atTheEnds(groups []*group) []*group {
	ends := []int64{groups[0].bytes, groups[len(groups)-1].bytes}
	return slices.DeleteFunc(slices.Clone(groups), func(g *group) bool { return !slices.Contains(ends, g.bytes) })
}

func heatSections(groups []*group, run *results.Run) (sections []report.Section) {
	for _, g := range atTheEnds(groups) {
		tooManyRanks := g.locality == results.IntraNode && len(g.start().HostOf) > HeatUpTo
		if !tooManyRanks {
			sections = append(sections, g.heatSection(run))
		}
	}
	return sections
}

// start describes a launch that measured the group.
func (g *group) start() *results.Start { return g.slowest[0].start }

// heatSection maps a group's pairs. A cell with several measurements shows the worst.
func (g *group) heatSection(run *results.Run) report.Section {
	labels, cellOf := g.heatAxis()
	where := fmt.Sprintf(" at %s, %s", words.Bytes(g.bytes), g.locality)
	heat := g.emptyHeatmap(where, labels)
	measuredAgain := false
	for p := range pairsOf(run) {
		if !g.has(p) || len(p.start.HostOf) != len(cellOf) {
			continue
		}
		// The map takes a round trip for both directions.
		if heat.BothWays && p.src > p.dst {
			continue
		}
		row, column := cellOf[p.src], cellOf[p.dst]
		if heat.At(row, column) > 0 {
			measuredAgain = true
		}
		heat.Worsen(row, column, float32(g.heatValue(p)))
	}
	section := report.Section{Title: heat.Title, Heat: report.FitScale(heat)}
	if measuredAgain {
		section.Notes = []string{"A cell that was measured several times shows its worst."}
	}
	return section
}

// heatAxis labels the rows and columns, and says in which of them each rank lies.
// Pairs between hosts are mapped by host, and those within hosts by rank.
func (g *group) heatAxis() (labels []string, cellOf []int) {
	start := g.start()
	if g.locality == results.InterNode {
		for _, host := range start.Hosts {
			labels = append(labels, host.Name)
		}
		return labels, start.HostOf
	}
	for rank := range start.HostOf {
		labels = append(labels, rankLabel(start, rank))
		cellOf = append(cellOf, rank)
	}
	return labels, cellOf
}

func (g *group) emptyHeatmap(where string, labels []string) *report.Heatmap {
	highIsBad := !g.streams
	if g.streams {
		return report.NewHeatmap("Bandwidth"+where, "MB/s", labels, highIsBad)
	}
	heat := report.NewHeatmap("Latency"+where, "us", labels, highIsBad)
	heat.BothWays = true
	return heat
}

func (g *group) heatValue(p pair) float64 {
	if g.streams {
		return p.mbPerS()
	}
	return p.us
}

// lossSections has the map of lost packets, over all the small round trips between hosts.
// There is none if no pair's loss could have been seen.
func lossSections(groups []*group, run *results.Run, lossy []stalledPair) []report.Section {
	i := slices.IndexFunc(groups, func(g *group) bool { return !g.streams && g.locality == results.InterNode })
	seesResends := seesResendsBetweenHosts(run.Launches[0])
	if i < 0 || lossy == nil && !seesResends {
		return nil
	}
	hosts, _ := groups[i].heatAxis()
	heat := report.NewLossMap(hosts)
	lost := lostTrips(lossy)
	trips := map[hostPair]int{}
	for p := range pairsOf(run) {
		// A round trip is yielded for both directions, and counts once.
		if p.src > p.dst || !p.isSmallTripBetweenHosts() || len(p.start.Hosts) != len(hosts) {
			continue
		}
		if ends := p.hosts(); lost[ends] > 0 {
			trips[ends] += p.samples()
		} else if seesResends {
			heat.Worsen(ends.low, ends.high, 0)
		}
	}
	for _, ends := range slices.SortedFunc(maps.Keys(trips), compareHostPairs) {
		heat.Worsen(ends.low, ends.high, 100*float32(lost[ends])/float32(trips[ends]))
	}
	return []report.Section{report.LossSection(heat)}
}
