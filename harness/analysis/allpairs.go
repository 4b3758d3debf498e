package analysis

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"commbench/harness/stats"
	"commbench/kernels/catalog"
	"commbench/results"
)

// A pair is one direction between two ranks at one size.
type pair struct {
	start      *results.Start
	round      *results.Round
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
					p := pair{launch.Start, round, i, int(round.Src[i]), int(round.Dst[i]), round.MessageUs(i), 0}
					if p.mbPerS = float64(round.Bytes) * float64(round.StreamsOf(i)) / p.us; !yield(p) {
						return
					}
					if p.src, p.dst = p.dst, p.src; round.Kernel == catalog.PingPong && !yield(p) {
						return
					}
				}
			}
		}
	}
}

func pairData(run *results.Run) results.Table {
	columns := strings.Split("src_rank,dst_rank,src_host,dst_host,locality,bytes,median_us,mb_per_s,samples,at", ",")
	return results.Table{Columns: columns, Rows: func(yield func(results.Row) bool) {
		for p := range pairsOf(run) {
			if !yield(results.Row{
				p.src, p.dst, p.start.Host(p.src), p.start.Host(p.dst), string(p.locality()), p.round.Bytes, p.us, p.mbPerS, int(p.round.Samples[p.index]),
				only(!p.round.Ended.IsZero(), p.round.Ended.Format(stallTime)),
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

func reportAllPairs(r *results.Report, run *results.Run, view View) {
	r.Title, r.Data, r.Findings = "allpairs", pairData(run), pairFindings(run)
	if view == ViewStalls {
		showStalls(r, pairStallTable(run))
		return
	}
	var groups []*pairGroup
	for p := range pairsOf(run) {
		i := slices.IndexFunc(groups, func(g *pairGroup) bool { return g.bytes == p.round.Bytes && g.locality == p.locality() })
		if i < 0 {
			i, groups = len(groups), append(groups, &pairGroup{bytes: p.round.Bytes, locality: p.locality(), stream: p.round.Kernel != catalog.PingPong})
		}
		groups[i].add(p)
	}
	if groups == nil {
		return
	}
	slices.SortFunc(groups, func(a, b *pairGroup) int {
		return cmp.Or(cmp.Compare(a.bytes, b.bytes), cmp.Compare(b.locality, a.locality))
	})
	var summary, slowest []results.Row
	for i, g := range groups {
		median, rate := stats.Median(g.times), func(us float64) any { return only(g.stream, float64(g.bytes)/us) }
		low, high := slices.Min(g.times), slices.Max(g.times)
		summary = append(summary, results.Row{results.Size(g.bytes), string(g.locality), len(g.times), low, median, high, rate(high), rate(median), rate(low)})
		for _, p := range g.slowest {
			slowest = append(slowest, results.Row{
				results.Size(g.bytes), string(g.locality), rankLabel(p.start, p.src), rankLabel(p.start, p.dst), p.us, rate(p.us), p.us / median,
			})
		}
		if g.locality == results.InterNode && i > 0 && groups[i-1].bytes == g.bytes {
			r.Conclusions = append(r.Conclusions, fmt.Sprintf("At %s the median pair between hosts takes %s times as long as the median pair within a host.",
				sizeText(g.bytes), number(median/stats.Median(groups[i-1].times))))
		}
		if g.bytes == groups[0].bytes || g.bytes == groups[len(groups)-1].bytes {
			r.Sections = append(r.Sections, g.heat(run)...)
		}
	}
	r.Sections = append(r.Sections,
		results.Section{
			Title: "Pairs by locality", Lead: pairCarriers(run),
			Table: withoutEmpty([]string{"size", "locality", "measurements", "min us", "median us", "max us", "min MB/s", "median MB/s", "max MB/s"}, summary),
		},
		results.Section{
			Title: "The slowest pairs", Table: withoutEmpty([]string{"size", "locality", "from", "to", "median us", "MB/s", "times the median"}, slowest),
			Notes: []string{"Pairs were measured beside others. 'commbench accept' retests a slow one before it blames anyone."},
		})
	if !corrupted(run) {
		r.Conclusions = append(r.Conclusions, pairsIntegrityNote(run))
	}
}

// rankLabel is a rank's host, with the rank where the host has several.
func rankLabel(start *results.Start, rank int) string {
	return start.Host(rank) + pick(len(start.HostOf) > len(start.Hosts), fmt.Sprintf(":%d", rank), "")
}

// heatUpTo is the most ranks that a map of pairs within hosts has.
const heatUpTo = 2048

// heat maps the pairs between hosts by host, and those within hosts by rank. A cell with several pairs shows the worst.
func (g *pairGroup) heat(run *results.Run) []results.Section {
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
		if len(labels) > heatUpTo {
			return nil
		}
	}
	title := fmt.Sprintf("%s at %s, %s", pick(g.stream, "Bandwidth", "Latency"), sizeText(g.bytes), g.locality)
	heat := results.NewHeatmap(title, pick(g.stream, "MB/s", "us"), labels, !g.stream)
	var notes []string
	for p := range pairsOf(run) {
		if p.round.Bytes == g.bytes && p.locality() == g.locality && len(p.start.HostOf) == len(start.HostOf) {
			if notes == nil && heat.At(cell(p.src), cell(p.dst)) > 0 {
				notes = []string{"A cell that was measured several times shows its worst."}
			}
			heat.Worsen(cell(p.src), cell(p.dst), float32(pick(g.stream, p.mbPerS, p.us)))
		}
	}
	return []results.Section{{Title: title, Heat: scaled(heat), Notes: notes}}
}

// scaled spans at least a factor of two in rate or five in time, so that a healthy matrix looks even and its noise does not.
func scaled(h *results.Heatmap) *results.Heatmap {
	h.Low, h.High = float32(math.Inf(1)), 0
	for _, value := range h.Values {
		if value >= 0 {
			h.Low, h.High = min(h.Low, value), max(h.High, value)
		}
	}
	switch {
	case h.High == 0:
		h.Low, h.High = 0, 1
	case h.HighIsBad:
		h.High = max(h.High, 5*h.Low)
	default:
		h.Low = min(h.Low, h.High/2)
	}
	return h
}

// pairCarriers says what carried the bytes, from the streams that began each locality.
func pairCarriers(run *results.Run) (lines []string) {
	told := map[results.Locality]bool{}
	for _, round := range run.Launches[0].Rounds {
		start := run.Launches[0].Start
		if locality := start.Locality(int(round.Src[0]), int(round.Dst[0])); round.Purpose == results.PurposeCalibrate && !told[locality] {
			c := curve{sizes: []*size{{bytes: round.Bytes, calls: int64(round.Samples[0]), traffic: round.Traffic, points: []*results.Point{{Window: round.Window}}}}}
			c.Locality, told[locality] = locality, true
			lines = append(lines, fmt.Sprintf("The %s pairs talk %s.", c.Locality, c.carrier().text))
		}
	}
	return lines
}
