package curves

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"commbench/harness/notation"
	"commbench/harness/stats"
	"commbench/kernels/catalog"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

func Report(r *report.Report, runs []*results.Run, view report.View) {
	var all []*Curve
	var kernels []string
	names := results.RunNames(runs)
	for i, run := range runs {
		curves := Of(run, "")
		for _, c := range curves {
			c.file, kernels = strings.TrimSpace(words.Pick(len(runs) > 1, names[i], "")+" "+c.file), append(kernels, c.Kernel)
			section := c.section()
			if !c.Imported() && c.Sizes[len(c.Sizes)-1].Bytes > 0 && !results.Corrupted(run) {
				section.Notes = append(section.Notes, c.integrityNote())
			}
			r.Sections = append(r.Sections, section)
		}
		measured := slices.DeleteFunc(slices.Clone(curves), (*Curve).Imported)
		r.Sections = append(r.Sections, besideNetwork(measured)...)
		r.Conclusions = slices.Concat(r.Conclusions, overtakings(measured), waiting(measured))
		for _, f := range slices.Concat(Findings(measured, run), stepFindings(measured)) {
			f.Message = words.Pick(len(runs) > 1, names[i]+": ", "") + f.Message
			r.Findings = append(r.Findings, f)
		}
		r.OSU = append(r.OSU, osuCurves(curves, run)...)
		all = append(all, curves...)
	}
	r.Title = cmp.Or(strings.Join(words.Distinct(kernels), ", "), string(r.Kind))
	r.Data = curveData(all)
	switch measured := slices.DeleteFunc(slices.Clone(all), (*Curve).Imported); {
	case view == report.ViewStalls:
		report.ShowStalls(r, stallTable(measured))
	case view == report.ViewTime:
		showTime(r, measured)
	case len(measured) > 0:
		r.Sections = append(r.Sections, report.Section{Charts: []report.Chart{overTime(measured)}})
		r.Conclusions = append(r.Conclusions, howToRead(measured)...)
	}
}

// Findings says what spoilt a run's own curves.
func Findings(curves []*Curve, run *results.Run) []report.Finding {
	probes := Of(run, results.PurposeIdleProbe)
	return slices.Concat(transportFindings(curves), crossMemory(curves, run),
		sharedCores(curves), stallFindings(curves, probes))
}

func curveData(curves []*Curve) report.Table {
	several := slices.ContainsFunc(curves, func(c *Curve) bool { return c.file != "" })
	columns := strings.Split("kernel,locality,ranks,ppn,bytes,samples,min_us,median_us,mean_us,p99_us,max_us,mb_per_s,stalls,"+
		"median_low_us,median_high_us,launches,hosts,via,resent", ",")
	collective := slices.ContainsFunc(curves, func(c *Curve) bool { return c.kernel.NeedsOneClock() })
	stream := slices.ContainsFunc(curves, func(c *Curve) bool { return c.kernel.Repetition.Windowed })
	imported := slices.ContainsFunc(curves, (*Curve).Imported)
	optional := func(wanted bool, names ...string) { columns = append(columns, words.Pick(wanted, names, nil)...) }
	optional(collective, "algorithm", "wait_us", "cost_us", "clock_error_us", "fastest_rank_us", "slowest_rank_us", "last_rank")
	optional(stream, "window", "messages_per_s")
	optional(imported, "best_us")
	optional(several, "file")
	modes := slices.ContainsFunc(curves, func(c *Curve) bool { return c.Mode != "" })
	optional(modes, "table")
	var rows []report.Row
	for _, c := range curves {
		own := !c.Imported()
		var hosts, via any
		seesResends := false
		if own {
			hosts, via, seesResends = notation.Compress(c.hosts()), c.Carrier().port, c.seesResends()
		}
		for _, s := range c.Sizes {
			row := report.Row{
				c.Kernel, report.CellIf(own, string(c.Locality)), report.CellIf(c.Ranks > 0, c.Ranks), report.CellIf(own, c.PPN), s.Bytes, report.CellIf(s.Count > 0, s.Count),
				report.Figure(s.Min), report.Figure(s.Median), report.Figure(s.Mean), report.Figure(s.P99), report.Figure(s.Max), report.Figure(s.mbPerS), report.CellIf(own, s.Stalls),
				report.Figure(s.Low), report.Figure(s.High), len(s.Points), hosts, via, report.CellIf(seesResends, s.Traffic.Resent()),
			}
			add := func(wanted bool, cells ...any) { row = append(row, words.Pick(wanted, cells, nil)...) }
			ranks := c.spread(s)
			add(collective, c.Algorithm, report.Figure(s.wait), report.Figure(s.cost), report.Figure(s.clockError), report.Figure(ranks.fastest), report.Figure(ranks.slowest), report.CellIf(ranks.share > 0, ranks.last))
			add(stream, report.CellIf(s.Points[0].Window > 0, s.Points[0].Window), report.Figure(c.messageRate(s)))
			add(imported, report.Figure(s.best))
			add(several, c.file)
			add(modes, c.Mode)
			rows = append(rows, row)
		}
	}
	return report.NewTable(columns, rows)
}

func (c *Curve) messageRate(s *Size) float64 {
	if c.Imported() {
		return s.messagesPerS
	}
	return words.Pick(c.kernel.Repetition.Windowed, 1e6*float64(c.kernel.Moves(c.Ranks))/s.Median, math.NaN())
}

// A spread is how the ranks of a collective differ: their own mean times, and who most often entered last.
type spread struct {
	fastest, slowest float64
	last             int
	share            float64
}

func (c *Curve) spread(s *Size) spread {
	if c.Imported() || !c.kernel.NeedsOneClock() {
		return spread{fastest: math.NaN(), slowest: math.NaN()}
	}
	means, lasts := make([]float64, len(c.team)), make([]float64, len(c.team))
	for _, p := range s.Points {
		for i, member := range p.Members {
			means[i] += float64(member.SumNs) / 1e3 / float64(s.Count)
			lasts[i] += float64(member.LastIn) / float64(s.Count)
		}
	}
	// Arrivals closer together than the clocks' error have no known order.
	share := words.Pick(s.wait > 2*s.clockError, slices.Max(lasts), 0)
	return spread{slices.Min(means), slices.Max(means), c.team[slices.Index(lasts, slices.Max(lasts))], share}
}

func (c *Curve) section() report.Section {
	section := report.Section{Title: c.name(), Charts: c.charts()}
	own, collective := !c.Imported(), c.kernel.NeedsOneClock()
	if own {
		section.Lead = []string{fmt.Sprintf("Measured %s, %s.", c.where(), c.Carrier().Text)}
		if us := c.start.ConnectUs[c.Locality]; us > 0 {
			section.Lead[0] += fmt.Sprintf(" Connecting took %s, which is in no figure here.", words.Duration(us))
		}
	}
	if !own && collective && !math.IsNaN(c.Sizes[0].Min) {
		section.Lead = []string{"Here min and max are those of the ranks' means."}
	}
	if runs := len(c.Sizes[0].Points); !own && runs > 1 {
		section.Lead = append(section.Lead, fmt.Sprintf("Each figure is the median over %d runs.", runs))
	}
	var rows []report.Row
	for _, s := range c.Sizes {
		ranks := c.spread(s)
		between := func(low, high float64) any {
			return report.CellIf(!math.IsNaN(low), words.Number(low)+".."+words.Number(high))
		}
		rows = append(rows, report.Row{
			words.Size(s.Bytes), report.CellIf(s.Count > 0, s.Count), report.Figure(s.Min), report.Figure(s.Median), report.CellIf(!collective, between(s.Low, s.High)),
			report.Figure(s.best), report.Figure(s.Mean), report.CellIf(!collective, report.Figure(s.P99)), report.Figure(s.Max), report.Figure(s.mbPerS), report.Figure(c.messageRate(s)),
			report.Figure(s.wait), report.Figure(s.cost), between(ranks.fastest, ranks.slowest),
			report.CellIf(ranks.share > 0, fmt.Sprintf("%d (%s)", ranks.last, words.Percent(ranks.share))), report.CellIf(own, s.Stalls), c.Drops(s.Traffic),
		})
	}
	section.Table = report.WithoutEmpty([]string{
		"size", "samples", "min us", "median us", "95% interval", "best trial us", "mean us", "p99 us", "max us", "MB/s", "messages/s",
		"wait us", "cost us", "ranks' means", "last rank", "stalls", "drops",
	}, rows)
	if !collective {
		section.Notes, section.Figures = c.shape()
	}
	if own && !slices.ContainsFunc(c.Sizes, func(s *Size) bool { return s.Stalls > 0 }) {
		fewest := slices.MinFunc(c.Sizes, func(a, b *Size) int { return cmp.Compare(a.Count, b.Count) })
		section.Notes = append(section.Notes, fmt.Sprintf("No stalls, though the %s at %s could miss a stall rate of up to %s.",
			words.Count(fewest.Count, "sample"), words.Bytes(fewest.Bytes), words.Percent(stats.Missable(float64(fewest.Count)))))
	}
	return section
}

// besideNetwork sets a ping-pong within a host beside the one between hosts.
func besideNetwork(curves []*Curve) []report.Section {
	find := func(locality results.Locality) int {
		return slices.IndexFunc(curves, func(c *Curve) bool { return catalog.IsRoundTrip(c.Kernel) && c.Locality == locality })
	}
	if find(results.IntraNode) < 0 || find(results.InterNode) < 0 {
		return nil
	}
	within, between := curves[find(results.IntraNode)], curves[find(results.InterNode)]
	var rows []report.Row
	var notes []string
	for _, near := range within.Sizes {
		if far := between.at(near.Bytes); far != nil {
			rows = append(rows, report.Row{words.Size(near.Bytes), near.Median, far.Median, far.Median / near.Median, near.mbPerS, far.mbPerS})
			notes = append(notes[:min(len(notes), 1)], fmt.Sprintf("%s times as long at %s", words.Number(far.Median/near.Median), words.Bytes(near.Bytes)))
		}
	}
	if rows == nil {
		return nil
	}
	inside := words.Pick(within.Carrier().port == sharedMemory, "Shared memory", "Within a host ("+within.Carrier().port+")")
	return []report.Section{{
		Title: inside + " beside the network",
		Table: report.NewTable([]string{"size", "intra-node us", "inter-node us", "ratio", "intra-node MB/s", "inter-node MB/s"}, rows),
		Notes: []string{"A message between hosts takes " + strings.Join(notes, ", and ") + "."},
	}}
}

// overtakings says from which size on the ordered exchange beats the library's.
func overtakings(curves []*Curve) (sentences []string) {
	for _, ordered := range curves {
		like := ordered.ID
		like.Algorithm = results.AlgorithmLibrary
		i := slices.IndexFunc(curves, func(c *Curve) bool { return c.ID == like })
		if ordered.Algorithm != results.AlgorithmOrdered || i < 0 {
			continue
		}
		sentence := overtaking(ordered, curves[i])
		sentences = append(sentences, fmt.Sprintf("With %d ranks, %d a host, the ordered exchange %s.", ordered.Ranks, ordered.PPN, sentence))
	}
	return sentences
}

func overtaking(ordered, library *Curve) string {
	for _, s := range slices.Concat(ordered.Sizes, library.Sizes) {
		if math.IsNaN(s.Low) {
			return fmt.Sprintf("cannot be held against the library's with fewer than %d repetitions, or with 2 to %d launches",
				stats.MinForInterval, stats.MinForInterval-1)
		}
	}
	// from names the size from which the ordered exchange stays ahead, if there is one.
	from := func(ahead func(ours, theirs *Size) bool) (first string) {
		for _, ours := range slices.Backward(ordered.Sizes) {
			if theirs := library.at(ours.Bytes); theirs == nil || !ahead(ours, theirs) {
				break
			}
			first = words.Bytes(ours.Bytes)
		}
		return first
	}
	clearly := func(ours, theirs *Size) bool { return ours.High < theirs.Low }
	byMedian := from(clearly)
	byMean := from(func(ours, theirs *Size) bool {
		return clearly(ours, theirs) || theirs.Traffic.Resent() > 0 && theirs.Stalls > ours.Stalls && ours.Mean < theirs.Mean
	})
	switch byMean {
	case "":
		return "does not overtake the library's at these sizes"
	case byMedian:
		return "overtakes the library's from " + byMedian + " on"
	}
	return "overtakes the library's from " + byMean + " on, in the mean time, which includes the library's stalls"
}

// waiting points out a collective whose time is mostly one rank's lateness.
func waiting(curves []*Curve) (sentences []string) {
	for _, c := range curves {
		s := c.Sizes[0]
		if ranks := c.spread(s); ranks.share > 0.8 && s.wait > 4*s.cost {
			sentences = append(sentences, fmt.Sprintf("%s: at %s the ranks wait %s for %s, and then communicate for %s. Waiting is not communication: balance the work before the call.",
				c.name(), words.Bytes(s.Bytes), words.Duration(s.wait), words.NameRanks([]int{ranks.last}, c.start.RankHosts()), words.Duration(s.cost)))
		}
	}
	return sentences
}

func howToRead(curves []*Curve) []string {
	c := curves[0]
	text := "Times are half the round trip."
	switch {
	case c.kernel.NeedsOneClock():
		clockError := 0.0
		for _, c := range curves {
			for _, s := range c.Sizes {
				clockError = max(clockError, words.Pick(s.clockError > 0, s.clockError, 0))
			}
		}
		text = "Times are the slowest rank's. wait is first to last arrival, and cost is last arrival to last exit"
		text += words.Pick(clockError > 0, ", on clocks that agree within "+words.Duration(clockError)+".", ".")
	case c.kernel.Repetition.Windowed:
		text = "Times are for one message of a window, until it has all arrived. Rates are over all pairs."
	}
	launches := len(c.Sizes[0].Points)
	switch {
	case slices.ContainsFunc(curves, func(c *Curve) bool { return len(c.Sizes[0].Points) != launches }):
		return []string{text + " A curve of several launches has its medians and intervals over those; the intervals of a single launch hold within it alone."}
	case launches > 1:
		var spreads []float64
		for _, s := range Spots(curves, func(s Spot) bool { return len(s.Points) > 1 }) {
			spreads = append(spreads, s.launchSpread)
		}
		return []string{fmt.Sprintf("%s Medians and their intervals are over %d launches. "+
			"At a typical size the slowest launch took %s longer than the fastest.",
			text, launches, words.Percent(stats.Median(spreads)))}
	}
	return []string{text + " Intervals hold within this launch alone. How far launches differ was not measured: " +
		"--launches N does that."}
}
