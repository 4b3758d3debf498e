package analysis

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"commbench/results"
)

func (u *usage) headline() []string {
	p2p := entry(u.classes, results.ClassP2P)
	lines := []string{
		fmt.Sprintf("%s sent %s (%d bytes) in %s.", count(u.Ranks, "rank"), volume(u.totalBytes()), u.totalBytes(), duration(u.seconds*1e6)),
		fmt.Sprintf("Point to point: %s in %s, %s within hosts and %s between them. Collective payload: %s.", volume(p2p.bytes), count(p2p.count, "message"),
			volume(entry(u.localities, results.IntraNode).bytes), volume(entry(u.localities, results.InterNode).bytes), volume(u.bytes(results.ClassCollective))),
	}
	if oneSided := u.bytes(results.ClassOneSided); oneSided > 0 {
		lines[1] += " One-sided: " + volume(oneSided) + "."
	}
	if u.Jobs > 1 {
		lines = append(lines, fmt.Sprintf("The command ran %d MPI jobs, whose counts are summed by rank.", u.Jobs))
	}
	if u.Timed && u.total > 0 {
		lines = append(lines, "The ranks spent "+percent(u.inMPI/u.total)+" of their time in MPI.")
	}
	return lines
}

// shownRows is how many rows of a long table the summary has.
const shownRows = 16

func abridged(title string, columns []string, rows []results.Row, view View) results.Section {
	section := results.Section{Title: title, Table: withoutEmpty(columns, rows[:min(len(rows), shownRows)])}
	if len(rows) > shownRows {
		section.Notes = []string{fmt.Sprintf("The first %d of %d; 'commbench report --view %s' has all.", shownRows, len(rows), view)}
	}
	return section
}

func (u *usage) sections() []results.Section {
	sizes := results.Section{Title: "Sizes", Table: results.NewTable([]string{"class", "from", "to bytes", "messages", "bytes"}, u.sizeRows())}
	if entry(u.classes, results.ClassCollective).count > 0 {
		sizes.Notes = []string{"A collective counts once on each rank, with all that it must send to the others."}
	}
	chart := results.Chart{Title: "Messages by size", XLabel: "message size", YLabel: "messages or calls", SizeAxis: true, LogY: true}
	for _, class := range classes {
		series := results.Series{Name: string(class), Style: results.Bars}
		for bits, t := range u.histogram(class) {
			if n := float64(t.count); n > 0 {
				series.Points = append(series.Points, results.ChartPoint{X: float64(int64(1) << bits >> 1), Y: n, Low: n, High: n})
			}
		}
		if series.Points != nil {
			chart.Series = append(chart.Series, series)
			sizes.Charts = []results.Chart{chart}
		}
	}
	sections := []results.Section{
		abridged("Functions", []string{"function", "calls", "bytes", "seconds"}, u.functionRows(), ViewFunctions), sizes,
		abridged("Ranks", []string{"rank", "host", "messages", "p2p bytes", "inter-node", "collective", "one-sided", "seconds", "share in MPI", "waiting s"}, u.rankRows(), ViewRanks),
	}
	return slices.Concat(sections, u.matrix(), u.interfaces())
}

// matrix maps the bytes between ranks; a large job's are summed over blocks of neighbours.
func (u *usage) matrix() []results.Section {
	if entry(u.classes, results.ClassP2P).bytes == 0 {
		return nil
	}
	by := (u.Ranks + heatUpTo - 1) / heatUpTo
	var labels []string
	for rank := 0; rank < u.Ranks; rank += by {
		labels = append(labels, strconv.Itoa(rank))
	}
	heat := results.NewHeatmap("Point to point, by rank", "kB", labels, true)
	for _, rank := range u.Seen {
		for _, p := range rank.Partners {
			if src, dst := rank.Rank/by, p.Rank/by; p.Rank >= 0 {
				heat.Worsen(src, dst, pick(heat.At(src, dst) > 0, heat.At(src, dst), 0)+float32(p.Bytes)/1e3)
			}
		}
	}
	scaled(heat).Low = 0
	return []results.Section{{Title: heat.Title, Heat: heat}}
}

// interfaces sets each host's payload beside what its interfaces sent meanwhile.
func (u *usage) interfaces() []results.Section {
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
			h.across += pick(p.Locality == results.InterNode, p.Bytes, 0)
		}
		for _, size := range rank.Sizes {
			h.collective += pick(size.Class == results.ClassCollective, size.Bytes, 0)
		}
		for name, bytes := range rank.Interfaces {
			h.sent[name] = max(h.sent[name], bytes)
		}
	}
	var rows []results.Row
	for _, name := range slices.Sorted(maps.Keys(hosts)) {
		h := hosts[name]
		ports := slices.SortedFunc(maps.Keys(h.sent), func(a, b string) int { return cmp.Or(cmp.Compare(h.sent[b], h.sent[a]), cmp.Compare(a, b)) })
		rows = append(rows, results.Row{name, volume(h.across), volume(h.collective), cmp.Or(list(ports, func(port string) string { return port + " " + volume(h.sent[port]) }), "nothing")})
	}
	return []results.Section{{
		Title: "Hosts", Table: results.NewTable([]string{"host", "p2p to other hosts", "collective payload", "its interfaces sent"}, rows),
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
	text := fmt.Sprintf("Ranks waited up to %s (%s of the run) before blocking collectives", duration(most*1e6), percent(most/u.seconds))
	if len(late) == 0 {
		return []string{text + ", for no rank in particular."}
	}
	return []string{text + ". Late: " + list(late, func(rank results.RankProfile) string { return fmt.Sprintf("rank %d on %s", rank.Rank, rank.Host) }) + "."}
}
