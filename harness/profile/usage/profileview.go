package usage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"commbench/harness/allpairs"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

func (u *usage) headline() []string {
	p2p := entry(u.classes, results.ClassP2P)
	lines := []string{
		fmt.Sprintf("%s sent %s (%d bytes) in %s.", words.Count(u.Ranks, "rank"), words.Volume(u.totalBytes()), u.totalBytes(), words.Duration(u.seconds*1e6)),
		fmt.Sprintf("Point to point: %s in %s, %s within hosts and %s between them. Collective payload: %s.", words.Volume(p2p.bytes), words.Count(p2p.count, "message"),
			words.Volume(entry(u.localities, results.IntraNode).bytes), words.Volume(entry(u.localities, results.InterNode).bytes), words.Volume(u.bytes(results.ClassCollective))),
	}
	if oneSided := u.bytes(results.ClassOneSided); oneSided > 0 {
		lines[1] += " One-sided: " + words.Volume(oneSided) + "."
	}
	if u.Jobs > 1 {
		lines = append(lines, fmt.Sprintf("The command ran %d MPI jobs, whose counts are summed by rank.", u.Jobs))
	}
	if u.Timed && u.total > 0 {
		lines = append(lines, "The ranks spent "+words.Percent(u.inMPI/u.total)+" of their time in MPI.")
	}
	return lines
}

// shownRows is how many rows of a long table the summary has.
const shownRows = 16

func abridged(title string, columns []string, rows []report.Row, view report.View) report.Section {
	section := report.Section{Title: title, Table: report.WithoutEmpty(columns, rows[:min(len(rows), shownRows)])}
	if len(rows) > shownRows {
		section.Notes = []string{fmt.Sprintf("The first %d of %d; 'commbench report --view %s' has all.", shownRows, len(rows), view)}
	}
	return section
}

func (u *usage) sections() []report.Section {
	sizes := report.Section{Title: "Sizes", Table: report.NewTable([]string{"class", "from", "to bytes", "messages", "bytes"}, u.sizeRows())}
	if entry(u.classes, results.ClassCollective).count > 0 {
		sizes.Notes = []string{"A collective counts once on each rank, with all that it must send to the others."}
	}
	chart := report.Chart{Title: "Messages by size", XLabel: "message size", YLabel: "messages or calls", SizeAxis: true, LogY: true}
	for _, class := range classes {
		series := report.Series{Name: string(class), Style: report.Bars}
		for bits, t := range u.histogram(class) {
			if n := float64(t.count); n > 0 {
				series.Points = append(series.Points, report.ChartPoint{X: float64(int64(1) << bits >> 1), Y: n, Low: n, High: n})
			}
		}
		if series.Points != nil {
			chart.Series = append(chart.Series, series)
			sizes.Charts = []report.Chart{chart}
		}
	}
	sections := []report.Section{
		abridged("Functions", []string{"function", "calls", "bytes", "seconds"}, u.functionRows(), report.ViewFunctions), sizes,
		abridged("Ranks", []string{"rank", "host", "messages", "p2p bytes", "inter-node", "collective", "one-sided", "seconds", "share in MPI", "waiting s"}, u.rankRows(), report.ViewRanks),
	}
	return slices.Concat(sections, u.matrix(), u.interfaces())
}

// matrix maps the bytes between ranks; a large job's are summed over blocks of neighbours.
func (u *usage) matrix() []report.Section {
	if entry(u.classes, results.ClassP2P).bytes == 0 {
		return nil
	}
	by := (u.Ranks + allpairs.HeatUpTo - 1) / allpairs.HeatUpTo
	var labels []string
	for rank := 0; rank < u.Ranks; rank += by {
		labels = append(labels, strconv.Itoa(rank))
	}
	heat := report.NewHeatmap("Point to point, by rank", "kB", labels, true)
	for _, rank := range u.Seen {
		for _, p := range rank.Partners {
			if src, dst := rank.Rank/by, p.Rank/by; p.Rank >= 0 {
				heat.Worsen(src, dst, words.Pick(heat.At(src, dst) > 0, heat.At(src, dst), 0)+float32(p.Bytes)/1e3)
			}
		}
	}
	report.Scaled(heat).Low = 0
	return []report.Section{{Title: heat.Title, Heat: heat}}
}

// interfaces sets each host's payload beside what its interfaces sent meanwhile.
func (u *usage) interfaces() []report.Section {
	type host struct {
		across, collective int64
		sent               map[string]int64
	}
	hosts := map[string]*host{}
	for _, rank := range u.Seen {
		if hosts[rank.Host] == nil {
			hosts[rank.Host] = &host{sent: map[string]int64{}}
		}
		h := hosts[rank.Host]
		for _, p := range rank.Partners {
			h.across += words.Pick(p.Locality == results.InterNode, p.Bytes, 0)
		}
		for _, size := range rank.Sizes {
			h.collective += words.Pick(size.Class == results.ClassCollective, size.Bytes, 0)
		}
		for name, bytes := range rank.Interfaces {
			h.sent[name] = max(h.sent[name], bytes)
		}
	}
	var rows []report.Row
	for _, name := range slices.Sorted(maps.Keys(hosts)) {
		h := hosts[name]
		ports := slices.SortedFunc(maps.Keys(h.sent), func(a, b string) int { return cmp.Or(cmp.Compare(h.sent[b], h.sent[a]), cmp.Compare(a, b)) })
		rows = append(rows, report.Row{name, words.Volume(h.across), words.Volume(h.collective), cmp.Or(words.List(ports, func(port string) string { return port + " " + words.Volume(h.sent[port]) }), "nothing")})
	}
	return []report.Section{{
		Title: "Hosts", Table: report.NewTable([]string{"host", "p2p to other hosts", "collective payload", "its interfaces sent"}, rows),
		Notes: []string{"Interfaces also count headers, a collective's forwarding, and other programs' traffic."},
	}}
}

// lateness names the ranks that the others waited for: those that waited least themselves.
func (u *usage) lateness() []string {
	if !u.Synced || len(u.Seen) < 2 {
		return nil
	}
	ranks := slices.SortedFunc(slices.Values(u.Seen), func(a, b results.RankProfile) int { return cmp.Compare(a.WaitSeconds, b.WaitSeconds) })
	most := ranks[len(ranks)-1].WaitSeconds
	if most < 0.02*u.seconds {
		return []string{"No rank waited for over 2% of the run before blocking collectives."}
	}
	late := slices.DeleteFunc(ranks, func(rank results.RankProfile) bool { return rank.WaitSeconds > most/4 })
	text := fmt.Sprintf("Ranks waited up to %s (%s of the run) before blocking collectives", words.Duration(most*1e6), words.Percent(most/u.seconds))
	if len(late) == 0 {
		return []string{text + ", for no rank in particular."}
	}
	return []string{text + ". Late: " + words.List(late, func(rank results.RankProfile) string { return fmt.Sprintf("rank %d on %s", rank.Rank, rank.Host) }) + "."}
}
