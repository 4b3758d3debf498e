package analysis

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
)

func reportCurves(r *results.Report, runs []*results.Run, view View) {
	var all []*curve
	var kernels []string
	names := runNames(runs)
	for i, run := range runs {
		curves := curvesOf(run, "")
		for _, c := range curves {
			c.file, kernels = strings.TrimSpace(pick(len(runs) > 1, names[i], "")+" "+c.file), append(kernels, c.Kernel)
			section := c.section()
			if !c.imported() && c.sizes[len(c.sizes)-1].bytes > 0 && !corrupted(run) {
				section.Notes = append(section.Notes, c.integrityNote())
			}
			r.Sections = append(r.Sections, section)
		}
		measured := slices.DeleteFunc(slices.Clone(curves), (*curve).imported)
		r.Sections = append(r.Sections, besideNetwork(measured)...)
		r.Conclusions = slices.Concat(r.Conclusions, overtakings(measured), waiting(measured))
		for _, f := range slices.Concat(curveFindings(measured, run), stepFindings(measured)) {
			f.Message = pick(len(runs) > 1, names[i]+": ", "") + f.Message
			r.Findings = append(r.Findings, f)
		}
		r.OSU = append(r.OSU, osuCurves(curves, run)...)
		all = append(all, curves...)
	}
	r.Title = cmp.Or(strings.Join(distinct(kernels), ", "), string(r.Kind))
	r.Data = curveData(all)
	switch measured := slices.DeleteFunc(slices.Clone(all), (*curve).imported); {
	case view == ViewStalls:
		showStalls(r, stallTable(measured))
	case view == ViewTime:
		showTime(r, measured)
	case len(measured) > 0:
		r.Sections = append(r.Sections, results.Section{Charts: []results.Chart{overTime(measured)}})
		r.Conclusions = append(r.Conclusions, howToRead(measured)...)
	}
}

// curveFindings says what spoilt a run's own curves.
func curveFindings(curves []*curve, run *results.Run) []results.Finding {
	probes := curvesOf(run, results.PurposeIdleProbe)
	return slices.Concat(transportFindings(curves), crossMemory(curves, run),
		sharedCores(curves), stallFindings(curves, probes))
}

func curveData(curves []*curve) results.Table {
	several := slices.ContainsFunc(curves, func(c *curve) bool { return c.file != "" })
	columns := strings.Split("kernel,locality,ranks,ppn,bytes,samples,min_us,median_us,mean_us,p99_us,max_us,mb_per_s,stalls,"+
		"median_low_us,median_high_us,launches,hosts,via,resent", ",")
	collective := slices.ContainsFunc(curves, func(c *curve) bool { return c.kernel.Collective() })
	stream := slices.ContainsFunc(curves, func(c *curve) bool { return c.kernel.Call == catalog.Stream })
	imported := slices.ContainsFunc(curves, (*curve).imported)
	optional := func(wanted bool, names ...string) { columns = append(columns, pick(wanted, names, nil)...) }
	optional(collective, "algorithm", "wait_us", "cost_us", "clock_error_us", "fastest_rank_us", "slowest_rank_us", "last_rank")
	optional(stream, "window", "messages_per_s")
	optional(imported, "best_us")
	optional(several, "file")
	modes := slices.ContainsFunc(curves, func(c *curve) bool { return c.Mode != "" })
	optional(modes, "table")
	var rows []results.Row
	for _, c := range curves {
		own := !c.imported()
		var hosts, via any
		seesResends := false
		if own {
			hosts, via, seesResends = notation.Compress(c.hosts()), c.carrier().port, c.seesResends()
		}
		for _, s := range c.sizes {
			row := results.Row{
				c.Kernel, only(own, string(c.Locality)), only(c.Ranks > 0, c.Ranks), only(own, c.PPN), s.bytes, only(s.Count > 0, s.Count),
				figure(s.Min), figure(s.Median), figure(s.Mean), figure(s.P99), figure(s.Max), figure(s.mbPerS), only(own, s.stalls),
				figure(s.Low), figure(s.High), len(s.points), hosts, via, only(seesResends, s.traffic.Resent()),
			}
			add := func(wanted bool, cells ...any) { row = append(row, pick(wanted, cells, nil)...) }
			ranks := c.spread(s)
			add(collective, c.Algorithm, figure(s.wait), figure(s.cost), figure(s.clockError), figure(ranks.fastest), figure(ranks.slowest), only(ranks.share > 0, ranks.last))
			add(stream, only(s.points[0].Window > 0, s.points[0].Window), figure(c.messageRate(s)))
			add(imported, figure(s.best))
			add(several, c.file)
			add(modes, c.Mode)
			rows = append(rows, row)
		}
	}
	return results.NewTable(columns, rows)
}

func (c *curve) messageRate(s *size) float64 {
	if c.imported() {
		return s.messagesPerS
	}
	return pick(c.kernel.Call == catalog.Stream, 1e6*float64(c.kernel.Moves(c.Ranks))/s.Median, math.NaN())
}

// A spread is how the ranks of a collective differ: their own mean times, and who most often entered last.
type spread struct {
	fastest, slowest float64
	last             int
	share            float64
}

func (c *curve) spread(s *size) spread {
	if c.imported() || !c.kernel.Collective() {
		return spread{fastest: math.NaN(), slowest: math.NaN()}
	}
	means, lasts := make([]float64, len(c.team)), make([]float64, len(c.team))
	for _, p := range s.points {
		for i, member := range p.Members {
			means[i] += float64(member.SumNs) / 1e3 / float64(s.Count)
			lasts[i] += float64(member.LastIn) / float64(s.Count)
		}
	}
	// Arrivals closer together than the clocks' error have no known order.
	share := pick(s.wait > 2*s.clockError, slices.Max(lasts), 0)
	return spread{slices.Min(means), slices.Max(means), c.team[slices.Index(lasts, slices.Max(lasts))], share}
}

func (c *curve) section() results.Section {
	section := results.Section{Title: c.name(), Charts: c.charts()}
	own, collective := !c.imported(), c.kernel.Collective()
	if own {
		section.Lead = []string{fmt.Sprintf("Measured %s, %s.", c.where(), c.carrier().text)}
		if us := c.start.ConnectUs[c.Locality]; us > 0 {
			section.Lead[0] += fmt.Sprintf(" Connecting took %s, which is in no figure here.", duration(us))
		}
	}
	if !own && collective && !math.IsNaN(c.sizes[0].Min) {
		section.Lead = []string{"Here min and max are those of the ranks' means."}
	}
	if runs := len(c.sizes[0].points); !own && runs > 1 {
		section.Lead = append(section.Lead, fmt.Sprintf("Each figure is the median over %d runs.", runs))
	}
	var rows []results.Row
	for _, s := range c.sizes {
		ranks := c.spread(s)
		between := func(low, high float64) any { return only(!math.IsNaN(low), number(low)+".."+number(high)) }
		rows = append(rows, results.Row{
			results.Size(s.bytes), only(s.Count > 0, s.Count), figure(s.Min), figure(s.Median), only(!collective, between(s.Low, s.High)),
			figure(s.best), figure(s.Mean), only(!collective, figure(s.P99)), figure(s.Max), figure(s.mbPerS), figure(c.messageRate(s)),
			figure(s.wait), figure(s.cost), between(ranks.fastest, ranks.slowest),
			only(ranks.share > 0, fmt.Sprintf("%d (%s)", ranks.last, percent(ranks.share))), only(own, s.stalls), c.drops(s.traffic),
		})
	}
	section.Table = withoutEmpty([]string{
		"size", "samples", "min us", "median us", "95% interval", "best trial us", "mean us", "p99 us", "max us", "MB/s", "messages/s",
		"wait us", "cost us", "ranks' means", "last rank", "stalls", "drops",
	}, rows)
	if !collective {
		section.Notes, section.Figures = c.shape()
	}
	if own && !slices.ContainsFunc(c.sizes, func(s *size) bool { return s.stalls > 0 }) {
		fewest := slices.MinFunc(c.sizes, func(a, b *size) int { return cmp.Compare(a.Count, b.Count) })
		section.Notes = append(section.Notes, fmt.Sprintf("No stalls, though the %s at %s could miss a stall rate of up to %s.",
			count(fewest.Count, "sample"), sizeText(fewest.bytes), percent(stats.Missable(float64(fewest.Count)))))
	}
	return section
}

// besideNetwork sets a ping-pong within a host beside the one between hosts.
func besideNetwork(curves []*curve) []results.Section {
	find := func(locality results.Locality) int {
		return slices.IndexFunc(curves, func(c *curve) bool { return c.Kernel == catalog.PingPong && c.Locality == locality })
	}
	if find(results.IntraNode) < 0 || find(results.InterNode) < 0 {
		return nil
	}
	within, between := curves[find(results.IntraNode)], curves[find(results.InterNode)]
	var rows []results.Row
	var notes []string
	for _, near := range within.sizes {
		if far := between.at(near.bytes); far != nil {
			rows = append(rows, results.Row{results.Size(near.bytes), near.Median, far.Median, far.Median / near.Median, near.mbPerS, far.mbPerS})
			notes = append(notes[:min(len(notes), 1)], fmt.Sprintf("%s times as long at %s", number(far.Median/near.Median), sizeText(near.bytes)))
		}
	}
	if rows == nil {
		return nil
	}
	inside := pick(within.carrier().port == sharedMemory, "Shared memory", "Within a host ("+within.carrier().port+")")
	return []results.Section{{
		Title: inside + " beside the network",
		Table: results.NewTable([]string{"size", "intra-node us", "inter-node us", "ratio", "intra-node MB/s", "inter-node MB/s"}, rows),
		Notes: []string{"A message between hosts takes " + strings.Join(notes, ", and ") + "."},
	}}
}

// overtakings says from which size on the ordered exchange beats the library's.
func overtakings(curves []*curve) (sentences []string) {
	for _, ordered := range curves {
		like := ordered.Curve
		like.Algorithm = results.AlgorithmLibrary
		i := slices.IndexFunc(curves, func(c *curve) bool { return c.Curve == like })
		if ordered.Algorithm != results.AlgorithmOrdered || i < 0 {
			continue
		}
		sentence := overtaking(ordered, curves[i])
		sentences = append(sentences, fmt.Sprintf("With %d ranks, %d a host, the ordered exchange %s.", ordered.Ranks, ordered.PPN, sentence))
	}
	return sentences
}

func overtaking(ordered, library *curve) string {
	for _, s := range slices.Concat(ordered.sizes, library.sizes) {
		if math.IsNaN(s.Low) {
			return fmt.Sprintf("cannot be held against the library's with fewer than %d repetitions, or with 2 to %d launches",
				stats.MinForInterval, stats.MinForInterval-1)
		}
	}
	// from names the size from which the ordered exchange stays ahead, if there is one.
	from := func(ahead func(ours, theirs *size) bool) (first string) {
		for _, ours := range slices.Backward(ordered.sizes) {
			if theirs := library.at(ours.bytes); theirs == nil || !ahead(ours, theirs) {
				break
			}
			first = sizeText(ours.bytes)
		}
		return first
	}
	clearly := func(ours, theirs *size) bool { return ours.High < theirs.Low }
	byMedian := from(clearly)
	byMean := from(func(ours, theirs *size) bool {
		return clearly(ours, theirs) || theirs.traffic.Resent() > 0 && theirs.stalls > ours.stalls && ours.Mean < theirs.Mean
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
func waiting(curves []*curve) (sentences []string) {
	for _, c := range curves {
		s := c.sizes[0]
		if ranks := c.spread(s); ranks.share > 0.8 && s.wait > 4*s.cost {
			sentences = append(sentences, fmt.Sprintf("%s: at %s the ranks wait %s for %s, and then communicate for %s. Waiting is not communication: balance the work before the call.",
				c.name(), sizeText(s.bytes), duration(s.wait), results.NameRanks([]int{ranks.last}, c.start.RankHosts()), duration(s.cost)))
		}
	}
	return sentences
}

func howToRead(curves []*curve) []string {
	c := curves[0]
	text := "Times are half the round trip."
	switch {
	case c.kernel.Collective():
		clockError := 0.0
		for _, c := range curves {
			for _, s := range c.sizes {
				clockError = max(clockError, pick(s.clockError > 0, s.clockError, 0))
			}
		}
		text = "Times are the slowest rank's. wait is first to last arrival, and cost is last arrival to last exit"
		text += pick(clockError > 0, ", on clocks that agree within "+duration(clockError)+".", ".")
	case c.kernel.Call == catalog.Stream:
		text = "Times are for one message of a window, until it has all arrived. Rates are over all pairs."
	}
	launches := len(c.sizes[0].points)
	switch {
	case slices.ContainsFunc(curves, func(c *curve) bool { return len(c.sizes[0].points) != launches }):
		return []string{text + " A curve of several launches has its medians and intervals over those; the intervals of a single launch hold within it alone."}
	case launches > 1:
		var spreads []float64
		for _, s := range spots(curves, func(s spot) bool { return len(s.points) > 1 }) {
			spreads = append(spreads, s.launchSpread)
		}
		return []string{fmt.Sprintf("%s Medians and their intervals are over %d launches. "+
			"At a typical size the slowest launch took %s longer than the fastest.",
			text, launches, percent(stats.Median(spreads)))}
	}
	return []string{text + " Intervals hold within this launch alone. How far launches differ was not measured: " +
		"--launches N does that."}
}
