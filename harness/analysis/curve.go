package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"commbench/harness/analysis/contrast"
	"commbench/harness/notation"
	"commbench/harness/stats"
	"commbench/kernels/catalog"
	"commbench/results"
)

// A curve is one kernel on one team, over sizes and launches.
type curve struct {
	contrast.Curve
	kernel *catalog.Kernel
	// file tells it from other runs' curves, if there are any.
	file string
	// start and team are the first launch's, and nil for another benchmark's curve.
	start *results.Start
	team  []int
	sizes []*size
	// integrity and alternations are its launches' records of that kind.
	integrity    []*results.Integrity
	alternations []*results.Alternation
}

// A size is a curve's points at one size, one for each launch. Its times are in microseconds for one message or call.
type size struct {
	bytes  int64
	points []*results.Point
	stats.Summary
	mbPerS, best float64
	// messagesPerS is what another benchmark printed. launchSpread is how far the launches' medians lie apart.
	messagesPerS, launchSpread float64
	// typicalNs is the time of a whole repetition that does not stall.
	typicalNs float64
	// wait and cost are NaN unless the kernel is a collective.
	wait, cost, clockError float64
	traffic                results.Traffic
	calls, stalls          int64
}

// curvesOf gathers the points that were measured for that purpose.
func curvesOf(run *results.Run, purpose results.Purpose) (curves []*curve) {
	type place struct {
		contrast.Curve
		team string
	}
	known, sizes := map[place]*curve{}, map[*curve]map[int64]*size{}
	unlike := unlikeRuns(run)
	for i, launch := range run.Launches {
		here := map[*curve]bool{}
		for _, p := range launch.Points {
			kernel := catalog.Find(p.Kernel)
			if kernel == nil && p.Imported != nil {
				kernel = &catalog.Kernel{Name: p.Kernel, OSU: p.Kernel, Call: catalog.LikeBarrier, Moves: func(int) int { return 0 }}
			}
			if p.Purpose != purpose || kernel == nil {
				continue
			}
			key := place{Curve: contrast.CurveOf(launch.Start, p)}
			if p.Imported == nil {
				key.team = fmt.Sprint(p.Team, launch.Start.HostOf, hostsOf(launch.Start, p.Team))
			} else if unlike[key.Curve] != "" {
				key.team = fmt.Sprintf("run %d", i+1)
			}
			c := known[key]
			if c == nil {
				c = &curve{Curve: key.Curve, kernel: kernel}
				if p.Imported == nil {
					c.start, c.team = launch.Start, p.Team
				} else {
					c.file = key.team
				}
				known[key], sizes[c], curves = c, map[int64]*size{}, append(curves, c)
			}
			if !here[c] && p.Imported == nil {
				here[c] = true
				c.adoptRecords(launch)
			}
			if sizes[c][p.Bytes] == nil {
				sizes[c][p.Bytes] = &size{bytes: p.Bytes}
				c.sizes = append(c.sizes, sizes[c][p.Bytes])
			}
			sizes[c][p.Bytes].points = append(sizes[c][p.Bytes].points, p)
		}
	}
	for _, c := range curves {
		slices.SortFunc(c.sizes, func(a, b *size) int { return cmp.Compare(a.bytes, b.bytes) })
		for _, s := range c.sizes {
			if c.imported() {
				s.adopt()
			} else {
				c.summarise(s, curves)
			}
		}
	}
	return curves
}

func (c *curve) adoptRecords(launch *results.Launch) {
	for _, in := range launch.Integrity {
		if in.Variant == c.Variant && slices.Equal(in.Teams[0], c.team) {
			c.integrity = append(c.integrity, in)
		}
	}
	for _, a := range launch.Alternations {
		if a.Variant == c.Variant && slices.Equal(a.Team, c.team) {
			c.alternations = append(c.alternations, a)
		}
	}
}

func (c *curve) imported() bool { return c.start == nil }

func (c *curve) at(bytes int64) *size {
	if i, found := slices.BinarySearchFunc(c.sizes, bytes, func(s *size, bytes int64) int { return cmp.Compare(s.bytes, bytes) }); found {
		return c.sizes[i]
	}
	return nil
}

// adopt takes another benchmark's figures: over several launches, the median of each.
func (s *size) adopt() {
	over := func(field func(*results.Imported) *float64) float64 {
		var values []float64
		for _, p := range s.points {
			if value := field(p.Imported); value != nil {
				values = append(values, *value)
			}
		}
		return stats.Median(values)
	}
	none := math.NaN()
	s.Low, s.High, s.wait, s.cost, s.clockError = none, none, none, none, none
	s.Median = over(func(i *results.Imported) *float64 { return i.MedianUs })
	s.P99 = over(func(i *results.Imported) *float64 { return i.P99Us })
	s.messagesPerS = over(func(i *results.Imported) *float64 { return i.MessagesPerS })
	s.Min = over(func(i *results.Imported) *float64 { return i.MinUs })
	s.Mean = over(func(i *results.Imported) *float64 { return i.MeanUs })
	s.Max = over(func(i *results.Imported) *float64 { return i.MaxUs })
	s.best = over(func(i *results.Imported) *float64 { return i.BestUs })
	s.mbPerS = over(func(i *results.Imported) *float64 { return i.MBPerS })
	for _, p := range s.points {
		if p.Imported.Samples != nil {
			s.Count += *p.Imported.Samples
		}
	}
}

// summarise pools the launches. Over several, the median is that of their medians, and its interval is theirs too.
func (c *curve) summarise(s *size, all []*curve) {
	var times, waits, costs, medians results.Distribution
	s.wait, s.cost, s.clockError, s.best = math.NaN(), math.NaN(), math.NaN(), math.NaN()
	var clockError int64
	for _, p := range s.points {
		times.Merge(&p.Times)
		medians.Add(int64(stats.Summarise(&p.Times).Median))
		s.traffic.Add(p.Traffic)
		if s.calls += p.Calls; p.Split != nil {
			waits.Merge(&p.Split.Wait)
			costs.Merge(&p.Split.Cost)
			clockError = max(clockError, p.Split.ClockErrorNs)
		}
	}
	if len(s.points) == 1 {
		s.Summary = stats.SummarisePoint(s.points[0])
	} else {
		s.Summary = stats.Summarise(&times)
		over := stats.Summarise(&medians)
		s.Median, s.Low, s.High = over.Median, over.Low, over.High
		s.launchSpread = over.Max/over.Min - 1
	}
	if waits.Count > 0 {
		s.wait, s.cost, s.clockError = stats.Summarise(&waits).Median/1e3, stats.Summarise(&costs).Median/1e3, float64(clockError)/1e3
	}
	s.typicalNs = c.typical(s, all)
	s.stalls = stats.Stalls(&times, s.typicalNs)
	for _, ns := range []*float64{&s.Min, &s.Median, &s.Mean, &s.P99, &s.Max, &s.Low, &s.High} {
		*ns = c.kernel.MessageUs(*ns, s.points[0].Window)
	}
	if s.mbPerS = float64(s.bytes) * float64(c.kernel.Moves(c.Ranks)) / s.Median; s.mbPerS == 0 {
		s.mbPerS = pick(c.kernel.Name == catalog.Barrier, math.NaN(), 0)
	}
}

// typical is the median, unless packets were resent and the median is itself a stall:
// beside the minimum, or beside the time of fewer ranks between hosts, scaled up in proportion.
func (c *curve) typical(s *size, all []*curve) float64 {
	if s.traffic.Resent() == 0 {
		return s.Median
	}
	typical := s.Min
	for _, fewer := range all {
		if fewer.Variant != c.Variant || fewer.PPN != c.PPN || fewer.Locality != c.Locality || fewer.Ranks >= c.Ranks {
			continue
		}
		for _, other := range fewer.sizes {
			if other.bytes == s.bytes {
				typical = min(typical, stats.Summarise(&other.points[0].Times).Median*float64(c.Ranks-1)/float64(fewer.Ranks-1))
			}
		}
	}
	return pick(s.Median > stats.StallThreshold(typical), typical, s.Median)
}

// time is the figure that stands for a size: our median, or what the other benchmark gave.
func (s *size) time() float64 {
	for _, us := range []float64{s.Median, s.Mean, s.best} {
		if !math.IsNaN(us) {
			return us
		}
	}
	return math.NaN()
}

func (c *curve) hosts() []string { return hostsOf(c.start, c.team) }

// describe names a curve among its like.
func describe(c contrast.Curve) string {
	words := []string{c.Kernel}
	add := func(condition bool, format string, values ...any) {
		if condition {
			words = append(words, fmt.Sprintf(format, values...))
		}
	}
	add(c.Algorithm == results.AlgorithmOrdered, "ordered")
	add(c.Op != "", "%s of %s", c.Op, c.Type)
	add(c.Root != 0, "root %d", c.Root)
	add(c.Imbalance != 0, "one rank %s late", c.Imbalance)
	add(c.Synchronous, "synchronous")
	add(c.Prepost, "pre-posted")
	add(c.Cold, "cold buffers")
	add(c.Mode != "", "%s", c.Mode)
	add(c.Ranks > 0 && c.Kernel != catalog.PingPong, "%d ranks", c.Ranks)
	add(c.PPN > 1 && c.Locality == results.InterNode, "%d a host", c.PPN)
	add(c.Locality != "", "%s", c.Locality)
	return strings.Join(words, ", ")
}

func (c *curve) name() string { return pick(c.file == "", "", c.file+": ") + describe(c.Curve) }

// where says which hosts a curve ran on.
func (c *curve) where() string {
	switch hosts := c.hosts(); len(hosts) {
	case 1:
		return "within " + hosts[0]
	case 2:
		return "between " + hosts[0] + " and " + hosts[1]
	default:
		return "among " + notation.Compress(hosts)
	}
}
