package accept

import (
	"cmp"
	"fmt"
	"slices"

	"commbench/harness/accept/blame"
	"commbench/harness/accept/graph"
	"commbench/harness/accept/ports"
	"commbench/harness/curves"
	"commbench/results/report"
	"commbench/results/words"
)

// mostListedRows keeps the tables of a large cluster readable.
const mostListedRows = 64

// worstOf returns all the items if they are few. Otherwise it returns the worst, and a note that says so.
func worstOf[T any](items []T, noun string, badness func(T) float64) (listed []T, notes []string) {
	if len(items) <= mostListedRows {
		return items, nil
	}
	worstFirst := func(a, b T) int { return cmp.Compare(badness(b), badness(a)) }
	listed = slices.SortedStableFunc(slices.Values(items), worstFirst)[:mostListedRows]
	return listed, []string{fmt.Sprintf("These are the slowest %d of %d %s.", mostListedRows, len(items), noun)}
}

func (w wording) sections() []report.Section {
	sections := slices.Concat(w.contractSections(), w.burnInSections(), w.changeSections(), w.oneHostSections())
	if w.Diagnosis.Bandwidth.Typical > 0 {
		sections = append(sections, w.bandwidthMap(), w.latencyMap())
		sections = append(sections, w.lossSections()...)
	}
	if len(w.Diagnosis.Uplinks) > 0 {
		sections = append(sections, w.uplinkSection())
	}
	if len(w.Loads) > 0 {
		sections = append(sections, w.loadSection())
	}
	return append(sections, w.wholeSections()...)
}

func (w wording) bandwidthMap() report.Section {
	const highIsBad = false
	heat := report.NewHeatmap("Bandwidth", "MB/s", w.Survey.Hosts, highIsBad)
	for e := range w.Survey.Bandwidths.Measured() {
		heat.Worsen(e.Src, e.Dst, float32(w.Survey.MBPerS(e)))
	}
	return report.Section{Title: heat.Title, Heat: report.FitScale(heat)}
}

func (w wording) latencyMap() report.Section {
	const highIsBad = true
	heat := report.NewHeatmap("Latency", "us", w.Survey.Hosts, highIsBad)
	heat.BothWays = true
	for e := range w.Survey.Latencies.Measured() {
		heat.Worsen(e.Src, e.Dst, float32(w.Survey.LatencyUs(e)))
	}
	return report.Section{Title: heat.Title, Heat: report.FitScale(heat)}
}

// lossSections has the map of lost packets, unless no pair's loss could have been seen.
// A pair gets a zero only if the counters of both its hosts would have shown a resent packet.
func (w wording) lossSections() []report.Section {
	s := w.Survey
	seesResends := make([]bool, len(s.Hosts))
	for _, node := range ports.Read(w.run) {
		seesResends[s.Index(node.Name)] = node.SeesResends()
	}
	if len(s.Losses) == 0 && !slices.Contains(seesResends, true) {
		return nil
	}
	heat := report.NewLossMap(s.Hosts)
	for pair, trips := range s.PairTrips {
		if lost := s.Losses[pair]; lost != nil {
			heat.Worsen(pair.Src, pair.Dst, 100*float32(lost.Stalled)/float32(trips))
		} else if seesResends[pair.Src] && seesResends[pair.Dst] {
			heat.Worsen(pair.Src, pair.Dst, 0)
		}
	}
	return []report.Section{report.LossSection(heat)}
}

func (w wording) uplinkSection() report.Section {
	columns := []report.Column[blame.Uplink]{
		{Name: "group", Cell: func(u blame.Uplink) any { return w.nameGroup(u.Group) }},
		{Name: "MB/s out", Cell: func(u blame.Uplink) any { return positiveCell(u.Loads[blame.Sending].MBPerS) }},
		{Name: "MB/s in", Cell: func(u blame.Uplink) any { return positiveCell(u.Loads[blame.Receiving].MBPerS) }},
	}
	uplinks := w.Diagnosis.Uplinks
	listed, notes := worstOf(uplinks, "uplinks", func(u blame.Uplink) float64 {
		return -min(u.Loads[blame.Sending].MBPerS, u.Loads[blame.Receiving].MBPerS)
	})
	section := report.Section{Title: "Uplinks under load", Table: report.TableOf(columns, slices.Values(listed))}
	section.Notes = notes
	if len(uplinks) == 2 {
		section.Notes = []string{"With two groups, every stream crosses both uplinks, so they cannot be compared. " +
			"Only min_uplink_bandwidth in a spec judges them."}
	}
	colliding := slices.DeleteFunc(slices.Clone(uplinks), func(u blame.Uplink) bool {
		return !u.Loads[blame.Receiving].MayCollide
	})
	if len(colliding) > 0 {
		groups := words.List(colliding, func(u blame.Uplink) string { return w.nameGroup(u.Group) })
		section.Notes = append(section.Notes, "Some groups receive less than the others, and send as much: "+groups+
			". Static routes do that when only a part of a switch's hosts is tested, so it is not counted as a fault.")
	}
	return section
}

func (w wording) loadSection() report.Section {
	columns := []string{"pattern", "hosts", "size", "samples", "min us", "median us", "max us", "stalls", "drops"}
	var rows []report.Row
	loads, notes := worstOf(w.Loads, "measurements", func(load curves.CurveSize) float64 { return load.Max })
	for _, load := range loads {
		rows = append(rows, report.Row{
			load.Kernel, load.Ranks, words.Size(load.Bytes),
			load.Count, load.Min, load.Median, load.Max,
			load.Stalls, load.DropsCell(load.Traffic),
		})
	}
	return report.Section{Title: "Under load", Table: report.WithoutEmpty(columns, rows), Notes: notes}
}

// linkTable has the best figures of each measured direction, which are what the verdict rests on.
func (w wording) linkTable() report.Table {
	s := w.Survey
	columns := []report.Column[graph.Edge]{
		{Name: "src_host", Cell: func(e graph.Edge) any { return s.Hosts[e.Src] }},
		{Name: "dst_host", Cell: func(e graph.Edge) any { return s.Hosts[e.Dst] }},
		{Name: "latency_us", Cell: func(e graph.Edge) any { return report.Figure(s.LatencyUs(e)) }},
		{Name: "mb_per_s", Cell: func(e graph.Edge) any { return positiveCell(s.MBPerS(e)) }},
	}
	if w.Changes != nil {
		columns = append(columns, changeColumns(w.Changes)...)
	}
	return report.TableOf(columns, s.MeasuredEdges)
}

// positiveCell is empty for a figure that was not measured.
func positiveCell(figure float64) any { return report.CellIf(figure > 0, figure) }
