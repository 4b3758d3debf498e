package allpairs

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"commbench/harness/curves"
	"commbench/harness/stats"
	"commbench/kernels/catalog"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// A pair is one direction between two ranks at one size.
type pair struct {
	start      *results.Start
	round      *results.Measurement
	index      int
	src, dst   int
	us, mbPerS float64
}

func (p pair) locality() results.Locality { return p.start.Locality(p.src, p.dst) }

// pairsOf yields the pairs of a run's surveys. A ping-pong stands for both directions.
func pairsOf(run *results.Run) iter.Seq[pair] {
	return func(yield func(pair) bool) {
		for _, launch := range run.Launches {
			for _, round := range launch.Rounds {
				for i := 0; i < len(round.Src) && round.Purpose == results.PurposeSurvey; i++ {
					p := pair{launch.Start, round, i, int(round.Src[i]), int(round.Dst[i]), catalog.PairUs(round, i), 0}
					if p.mbPerS = float64(round.Bytes) * float64(round.StreamsOf(i)) / p.us; !yield(p) {
						return
					}
					if p.src, p.dst = p.dst, p.src; catalog.IsRoundTrip(round.Kernel) && !yield(p) {
						return
					}
				}
			}
		}
	}
}

func pairData(run *results.Run) report.Table {
	columns := strings.Split("src_rank,dst_rank,src_host,dst_host,locality,bytes,median_us,mb_per_s,samples,at", ",")
	return report.Table{Columns: columns, Rows: func(yield func(report.Row) bool) {
		for p := range pairsOf(run) {
			if !yield(report.Row{
				p.src, p.dst, p.start.Host(p.src), p.start.Host(p.dst), string(p.locality()), p.round.Bytes, p.us, p.mbPerS, int(p.round.Samples[p.index]),
				report.CellIf(!p.round.Ended.IsZero(), p.round.Ended.Format(report.TimeLayout)),
			}) {
				return
			}
		}
	}}
}

// A pairGroup is the pairs of one size and locality, which alone are alike.
type pairGroup struct {
	bytes    int64
	locality results.Locality
	stream   bool
	times    []float64
	slowest  []pair
}

const slowestShown = 5

func (g *pairGroup) add(p pair) {
	if !g.stream && p.src > p.dst {
		return
	}
	g.times = append(g.times, p.us)
	if len(g.slowest) < slowestShown || p.us > g.slowest[slowestShown-1].us {
		g.slowest = append(g.slowest, p)
		slices.SortStableFunc(g.slowest, func(a, b pair) int { return cmp.Compare(b.us, a.us) })
		seen := map[[2]int]bool{}
		g.slowest = slices.DeleteFunc(g.slowest, func(p pair) bool {
			again := seen[[2]int{p.src, p.dst}]
			seen[[2]int{p.src, p.dst}] = true
			return again
		})
		g.slowest = g.slowest[:min(len(g.slowest), slowestShown)]
	}
}

func Report(r *report.Report, run *results.Run, view report.View) {
	r.Title, r.Data, r.Findings = "allpairs", pairData(run), pairFindings(run)
	if view == report.ViewStalls {
		report.ShowStalls(r, pairStallTable(run))
		return
	}
	var groups []*pairGroup
	for p := range pairsOf(run) {
		i := slices.IndexFunc(groups, func(g *pairGroup) bool { return g.bytes == p.round.Bytes && g.locality == p.locality() })
		if i < 0 {
			i, groups = len(groups), append(groups, &pairGroup{bytes: p.round.Bytes, locality: p.locality(), stream: !catalog.IsRoundTrip(p.round.Kernel)})
		}
		groups[i].add(p)
	}
	if groups == nil {
		return
	}
	slices.SortFunc(groups, func(a, b *pairGroup) int {
		return cmp.Or(cmp.Compare(a.bytes, b.bytes), cmp.Compare(b.locality, a.locality))
	})
	var summary, slowest []report.Row
	for i, g := range groups {
		median, rate := stats.Median(g.times), func(us float64) any { return report.CellIf(g.stream, float64(g.bytes)/us) }
		low, high := slices.Min(g.times), slices.Max(g.times)
		summary = append(summary, report.Row{words.Size(g.bytes), string(g.locality), len(g.times), low, median, high, rate(high), rate(median), rate(low)})
		for _, p := range g.slowest {
			slowest = append(slowest, report.Row{
				words.Size(g.bytes), string(g.locality), rankLabel(p.start, p.src), rankLabel(p.start, p.dst), p.us, rate(p.us), p.us / median,
			})
		}
		if g.locality == results.InterNode && i > 0 && groups[i-1].bytes == g.bytes {
			r.Conclusions = append(r.Conclusions, fmt.Sprintf("At %s the median pair between hosts takes %s times as long as the median pair within a host.",
				words.Bytes(g.bytes), words.Number(median/stats.Median(groups[i-1].times))))
		}
		if g.bytes == groups[0].bytes || g.bytes == groups[len(groups)-1].bytes {
			r.Sections = append(r.Sections, g.heat(run)...)
		}
	}
	r.Sections = append(r.Sections,
		report.Section{
			Title: "Pairs by locality", Lead: pairCarriers(run),
			Table: report.WithoutEmpty([]string{"size", "locality", "measurements", "min us", "median us", "max us", "min MB/s", "median MB/s", "max MB/s"}, summary),
		},
		report.Section{
			Title: "The slowest pairs", Table: report.WithoutEmpty([]string{"size", "locality", "from", "to", "median us", "MB/s", "times the median"}, slowest),
			Notes: []string{"Pairs were measured beside others. 'commbench accept' retests a slow one before it blames anyone."},
		})
	if !results.Corrupted(run) {
		r.Conclusions = append(r.Conclusions, pairsIntegrityNote(run))
	}
}

// rankLabel is a rank's host, with the rank where the host has several.
func rankLabel(start *results.Start, rank int) string {
	return start.Host(rank) + words.Pick(len(start.HostOf) > len(start.Hosts), fmt.Sprintf(":%d", rank), "")
}

// HeatUpTo is the most ranks that a map of pairs within hosts has.
const HeatUpTo = 2048

// heat maps the pairs between hosts by host, and those within hosts by rank. A cell with several pairs shows the worst.
func (g *pairGroup) heat(run *results.Run) []report.Section {
	start := g.slowest[0].start
	var labels []string
	cell := func(rank int) int { return start.HostOf[rank] }
	for _, host := range start.Hosts {
		labels = append(labels, host.Name)
	}
	if g.locality == results.IntraNode {
		labels, cell = nil, func(rank int) int { return rank }
		for rank := range start.HostOf {
			labels = append(labels, rankLabel(start, rank))
		}
		if len(labels) > HeatUpTo {
			return nil
		}
	}
	title := fmt.Sprintf("%s at %s, %s", words.Pick(g.stream, "Bandwidth", "Latency"), words.Bytes(g.bytes), g.locality)
	heat := report.NewHeatmap(title, words.Pick(g.stream, "MB/s", "us"), labels, !g.stream)
	var notes []string
	for p := range pairsOf(run) {
		if p.round.Bytes == g.bytes && p.locality() == g.locality && len(p.start.HostOf) == len(start.HostOf) {
			if notes == nil && heat.At(cell(p.src), cell(p.dst)) > 0 {
				notes = []string{"A cell that was measured several times shows its worst."}
			}
			heat.Worsen(cell(p.src), cell(p.dst), float32(words.Pick(g.stream, p.mbPerS, p.us)))
		}
	}
	return []report.Section{{Title: title, Heat: report.Scaled(heat), Notes: notes}}
}

// pairCarriers says what carried the bytes, from the streams that began each locality.
func pairCarriers(run *results.Run) (lines []string) {
	told := map[results.Locality]bool{}
	for _, round := range run.Launches[0].Rounds {
		start := run.Launches[0].Start
		if locality := start.Locality(int(round.Src[0]), int(round.Dst[0])); round.Purpose == results.PurposeCalibrate && !told[locality] {
			c := curves.Curve{Sizes: []*curves.Size{{Bytes: round.Bytes, Calls: int64(round.Samples[0]), Traffic: round.Traffic, Points: []*results.Measurement{{Window: round.Window}}}}}
			c.Locality, told[locality] = locality, true
			lines = append(lines, fmt.Sprintf("The %s pairs talk %s.", c.Locality, c.Carrier().Text))
		}
	}
	return lines
}
