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
	"commbench/results/words"
)

// A Curve is one kernel on one team, over sizes and launches.
type Curve struct {
	ID
	kernel *catalog.Kernel
	// file tells it from other runs' curves, if there are any.
	file string
	// start and team are the first launch's, and nil for another benchmark's curve.
	start *results.Start
	team  []int
	Sizes []*Size
	// integrity and alternations are its launches' records of that kind.
	integrity    []*results.Integrity
	alternations []*results.Alternation
}

// A Size is a curve's points at one size, one for each launch. Its times are in microseconds for one message or call.
type Size struct {
	Bytes  int64
	Points []*results.Measurement
	stats.Summary
	mbPerS, best float64
	// messagesPerS is what another benchmark printed. launchSpread is how far the launches' medians lie apart.
	messagesPerS, launchSpread float64
	// typicalNs is the time of a whole repetition that does not stall.
	typicalNs float64
	// wait and cost are NaN unless the kernel is a collective.
	wait, cost, clockError float64
	Traffic                results.Traffic
	Calls, Stalls          int64
}

// Of gathers the points that were measured for that purpose.
func Of(run *results.Run, purpose results.Purpose) (curves []*Curve) {
	type place struct {
		ID
		team string
	}
	known, sizes := map[place]*Curve{}, map[*Curve]map[int64]*Size{}
	unlike := unlikeRuns(run)
	for i, launch := range run.Launches {
		here := map[*Curve]bool{}
		for _, p := range launch.Points {
			kernel := catalog.Find(p.Kernel)
			if kernel == nil && p.Imported != nil {
				kernel = catalog.Foreign(p.Kernel)
			}
			if p.Purpose != purpose || kernel == nil {
				continue
			}
			key := place{ID: IDOf(launch.Start, p)}
			if p.Imported == nil {
				key.team = fmt.Sprint(p.Team, launch.Start.HostOf, results.HostsOf(launch.Start, p.Team))
			} else if unlike[key.ID] != "" {
				key.team = fmt.Sprintf("run %d", i+1)
			}
			c := known[key]
			if c == nil {
				c = &Curve{ID: key.ID, kernel: kernel}
				if p.Imported == nil {
					c.start, c.team = launch.Start, p.Team
				} else {
					c.file = key.team
				}
				known[key], sizes[c], curves = c, map[int64]*Size{}, append(curves, c)
			}
			if !here[c] && p.Imported == nil {
				here[c] = true
				c.adoptRecords(launch)
			}
			if sizes[c][p.Bytes] == nil {
				sizes[c][p.Bytes] = &Size{Bytes: p.Bytes}
				c.Sizes = append(c.Sizes, sizes[c][p.Bytes])
			}
			sizes[c][p.Bytes].Points = append(sizes[c][p.Bytes].Points, p)
		}
	}
	for _, c := range curves {
		slices.SortFunc(c.Sizes, func(a, b *Size) int { return cmp.Compare(a.Bytes, b.Bytes) })
		for _, s := range c.Sizes {
			if c.Imported() {
				s.adopt()
			} else {
				c.summarise(s, curves)
			}
		}
	}
	return curves
}

func (c *Curve) adoptRecords(launch *results.Launch) {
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

func (c *Curve) Imported() bool { return c.start == nil }

func (c *Curve) at(bytes int64) *Size {
	if i, found := slices.BinarySearchFunc(c.Sizes, bytes, func(s *Size, bytes int64) int { return cmp.Compare(s.Bytes, bytes) }); found {
		return c.Sizes[i]
	}
	return nil
}

// adopt takes another benchmark's figures: over several launches, the median of each.
func (s *Size) adopt() {
	over := func(field func(*results.Imported) *float64) float64 {
		var values []float64
		for _, p := range s.Points {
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
	for _, p := range s.Points {
		if p.Imported.Samples != nil {
			s.Count += *p.Imported.Samples
		}
	}
}

// summarise pools the launches. Over several, the median is that of their medians, and its interval is theirs too.
func (c *Curve) summarise(s *Size, all []*Curve) {
	var times, waits, costs, medians results.Distribution
	s.wait, s.cost, s.clockError, s.best = math.NaN(), math.NaN(), math.NaN(), math.NaN()
	var clockError int64
	for _, p := range s.Points {
		times.Merge(p.Times())
		medians.Add(int64(stats.Summarise(p.Times()).Median))
		s.Traffic.Add(p.Traffic)
		if s.Calls += p.Calls; p.Series[catalog.Wait.Series.Name] != nil && p.Series[catalog.Cost.Series.Name] != nil {
			waits.Merge(p.Series[catalog.Wait.Series.Name])
			costs.Merge(p.Series[catalog.Cost.Series.Name])
			clockError = max(clockError, p.ClockErrorNs)
		}
	}
	if len(s.Points) == 1 {
		s.Summary = stats.SummarisePoint(s.Points[0])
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
	s.Stalls = stats.Stalls(&times, s.typicalNs)
	for _, ns := range []*float64{&s.Min, &s.Median, &s.Mean, &s.P99, &s.Max, &s.Low, &s.High} {
		*ns = c.kernel.MessageUs(*ns, s.Points[0].Window)
	}
	if s.mbPerS = float64(s.Bytes) * float64(c.kernel.Moves(c.Ranks)) / s.Median; s.mbPerS == 0 {
		s.mbPerS = words.Pick(!c.kernel.MovesData(), math.NaN(), 0)
	}
}

// typical is the median, unless packets were resent and the median is itself a stall:
// beside the minimum, or beside the time of fewer ranks between hosts, scaled up in proportion.
func (c *Curve) typical(s *Size, all []*Curve) float64 {
	if s.Traffic.Resent() == 0 {
		return s.Median
	}
	typical := s.Min
	for _, fewer := range all {
		if fewer.Variant != c.Variant || fewer.PPN != c.PPN || fewer.Locality != c.Locality || fewer.Ranks >= c.Ranks {
			continue
		}
		for _, other := range fewer.Sizes {
			if other.Bytes == s.Bytes {
				typical = min(typical, stats.Summarise(other.Points[0].Times()).Median*float64(c.Ranks-1)/float64(fewer.Ranks-1))
			}
		}
	}
	return words.Pick(s.Median > stats.StallThreshold(typical), typical, s.Median)
}

// Time is the figure that stands for a size: our median, or what the other benchmark gave.
func (s *Size) Time() float64 {
	for _, us := range []float64{s.Median, s.Mean, s.best} {
		if !math.IsNaN(us) {
			return us
		}
	}
	return math.NaN()
}

func (c *Curve) hosts() []string { return results.HostsOf(c.start, c.team) }

// Describe names a curve among its like.
func Describe(c ID) string {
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
	add(c.Ranks > 0 && !catalog.IsRoundTrip(c.Kernel), "%d ranks", c.Ranks)
	add(c.PPN > 1 && c.Locality == results.InterNode, "%d a host", c.PPN)
	add(c.Locality != "", "%s", c.Locality)
	return strings.Join(words, ", ")
}

func (c *Curve) name() string { return words.Pick(c.file == "", "", c.file+": ") + Describe(c.ID) }

// where says which hosts a curve ran on.
func (c *Curve) where() string {
	switch hosts := c.hosts(); len(hosts) {
	case 1:
		return "within " + hosts[0]
	case 2:
		return "between " + hosts[0] + " and " + hosts[1]
	default:
		return "among " + notation.Compress(hosts)
	}
}
