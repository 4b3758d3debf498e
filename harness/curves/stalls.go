package curves

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"commbench/harness/notation"
	"commbench/harness/stats"
	"commbench/kernels/catalog"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// A Spot is one size of one curve.
type Spot struct {
	*Curve
	*Size
}

func Spots(curves []*Curve, wanted func(Spot) bool) (found []Spot) {
	for _, c := range curves {
		for _, s := range c.Sizes {
			if wanted(Spot{c, s}) {
				found = append(found, Spot{c, s})
			}
		}
	}
	return found
}

func AllSpots(curves []*Curve) []Spot { return Spots(curves, func(Spot) bool { return true }) }

// lost reports whether packets were lost between hosts, and it mattered: repetitions stalled, or every call lost some.
func (s Spot) lost() bool {
	resent := s.Traffic.Resent()
	return s.Locality == results.InterNode && resent > 0 && (s.Stalls > 0 || resent >= s.Calls)
}

// idle reports whether the traffic was too light to fill any queue.
func (s Spot) idle() bool { return catalog.IsRoundTrip(s.Kernel) && s.Bytes <= 1024 }

var dropCounters = []string{results.TxDropped, results.RxDropped, results.RxOverruns, results.QueueDrops, results.PauseFrames, results.TxErrors, results.RxErrors}

// DropPlaces lists the counters that say where packets were dropped or held back, the highest first.
func DropPlaces(start *results.Start, traffic results.Traffic) []string {
	places := results.Counters{}
	for host, counters := range traffic.Hosts {
		for key, rise := range counters {
			if port, name := results.SplitCounter(key); slices.Contains(dropCounters, name) {
				places[start.Hosts[host].Name+" "+port+" "+name] = rise
			}
		}
	}
	for name, rise := range traffic.Switch {
		places["switch "+name] = rise
	}
	names := slices.SortedFunc(maps.Keys(places), func(a, b string) int { return cmp.Or(cmp.Compare(places[b], places[a]), cmp.Compare(a, b)) })
	for i, name := range names {
		names[i] = fmt.Sprintf("%s +%d", name, places[name])
	}
	return names
}

// Drops is a table's cell: how much was resent, and where drops were counted.
func (c *Curve) Drops(traffic results.Traffic) any {
	if c.Imported() || traffic.Resent() == 0 {
		return nil
	}
	where := "location unknown"
	if places := DropPlaces(c.start, traffic); len(places) > 0 {
		where = places[0] + words.Pick(len(places) > 1, fmt.Sprintf(" and %d more", len(places)-1), "")
	}
	return fmt.Sprintf("%d resent, %s", traffic.Resent(), where)
}

// A stall is one repetition far beyond its size's typical time.
type stall struct {
	Spot
	results.Slow
}

// stallsOf lists the stalls that were kept, the longest first.
func stallsOf(where []Spot) (stalls []stall) {
	for _, s := range where {
		for _, p := range s.Points {
			for _, slow := range p.Slowest {
				if float64(slow.Ns) > stats.StallThreshold(s.typicalNs) {
					stalls = append(stalls, stall{s, slow})
				}
			}
		}
	}
	slices.SortStableFunc(stalls, func(a, b stall) int { return cmp.Compare(b.Ns, a.Ns) })
	return stalls
}

func (s stall) String() string {
	text := fmt.Sprintf("%s UTC: %s took %s against the usual %s, at %s on %d ranks", s.At.Format(time.DateTime+".000"),
		words.Pick(s.kernel.NeedsOneClock(), "a call", words.Pick(catalog.IsRoundTrip(s.Kernel), "a round trip", "a window")), words.Duration(float64(s.Ns)/1e3), words.Duration(s.typicalNs/1e3), words.Bytes(s.Bytes), s.Ranks)
	if hosts := s.start.RankHosts(); s.kernel.NeedsOneClock() {
		text += fmt.Sprintf("; %s entered last, %s left last", words.NameRanks([]int{s.LastIn}, hosts), words.NameRanks([]int{s.LastOut}, hosts))
	}
	return text
}

func stallTable(curves []*Curve) report.Table {
	var rows []report.Row
	for _, s := range stallsOf(AllSpots(curves)) {
		collective := s.kernel.NeedsOneClock()
		rows = append(rows, report.Row{
			s.At.Format(report.TimeLayout), s.Kernel, string(s.Locality), s.Ranks, s.Bytes, float64(s.Ns) / 1e3, s.typicalNs / 1e3,
			report.CellIf(collective, s.LastIn), report.CellIf(collective, s.LastOut),
		})
	}
	return report.SortedByTime("at,kernel,locality,ranks,bytes,us,typical_us,last_in_rank,last_out_rank", rows)
}

// A Totals sums up some spots.
type Totals struct {
	Stalls, Samples, resent, segments int64
	hosts, places                     []string
}

func TotalsOf(where []Spot) (t Totals) {
	traffic := map[*results.Start]*results.Traffic{}
	for _, s := range where {
		t.Stalls, t.Samples, t.resent = t.Stalls+s.Stalls, t.Samples+s.Count, t.resent+s.Traffic.Resent()
		for _, counters := range s.Traffic.Hosts {
			var packets int64
			for key, rise := range counters {
				if _, name := results.SplitCounter(key); key == results.Segments || name == results.TxPackets {
					packets = max(packets, rise)
				}
			}
			t.segments += packets
		}
		if traffic[s.start] == nil {
			traffic[s.start] = &results.Traffic{}
		}
		traffic[s.start].Add(s.Traffic)
		t.hosts = words.Distinct(append(t.hosts, s.hosts()...))
	}
	for _, s := range where {
		if traffic[s.start] != nil {
			t.places, traffic[s.start] = append(t.places, DropPlaces(s.start, *traffic[s.start])...), nil
		}
	}
	return t
}

// LossEvidence says what was resent, where it was dropped, and which repetitions paid for it.
func LossEvidence(where []Spot) []string {
	t := TotalsOf(where)
	return append([]string{fmt.Sprintf("%d of %s stalled, and %s had to be resent", t.Stalls, words.Count(t.Samples, "repetition"), words.Count(t.resent, "packet")), DropLocation(t.places)}, WorstStalls(where)...)
}

func DropLocation(places []string) string {
	if len(places) == 0 {
		return "no drop counter rose, so the location of the drops is unknown; --counters-cmd reads a switch's counters"
	}
	return "drops were counted at " + words.Names(places)
}

func WorstStalls(where []Spot) (lines []string) {
	stalls := stallsOf(where)
	for _, s := range stalls[:min(len(stalls), 3)] {
		lines = append(lines, s.String())
	}
	return lines
}

const (
	// A queue holds at least smallestQueue bytes, and a message takes up headerBytes more than its own.
	smallestQueue, headerBytes = 16 << 10, 100
	// fewestDrops is how many packets must be resent before a cause is named.
	fewestDrops = 3
)

// Overflows reports whether a spot lost several packets, while it sent enough at a time to fill a queue.
func (s Spot) Overflows() bool {
	burst := (s.Bytes + headerBytes) * int64(max(1, s.Points[0].Window)) * int64(s.Ranks-1)
	return s.lost() && s.Traffic.Resent() >= fewestDrops && burst >= smallestQueue
}

// converges reports whether several hosts send to one at a time.
func (s Spot) converges() bool {
	crowds := s.kernel.ConvergesWith(s.Algorithm)
	return crowds && len(s.hosts()) > 2
}

// CongestionRemedy fits the patterns that lost packets.
func CongestionRemedy(where []Spot) string {
	remedy := "A queue on the way overflows, as where a fast link feeds a slower one."
	if slices.ContainsFunc(where, Spot.converges) {
		remedy = "A switch queue overflows when several hosts send to one."
	}
	remedy += " Give the switch's ports deeper buffers, flow control or ECN."
	if slices.ContainsFunc(where, func(s Spot) bool { return s.kernel.Algorithms != nil && s.converges() }) {
		remedy += " An alltoall can avoid it with an ordered exchange."
	}
	return remedy
}

// stallFindings names the cause of stalls where the evidence agrees on one. probes are the ping-pongs that followed any loss.
func stallFindings(curves, probes []*Curve) (findings []report.Finding) {
	lossy, overflowing := Spots(curves, Spot.lost), Spots(curves, Spot.Overflows)
	whenIdle := Spots(slices.Concat(curves, probes), func(s Spot) bool { return s.idle() && s.lost() })
	load, probe := TotalsOf(overflowing), TotalsOf(AllSpots(probes))
	clean := fmt.Sprintf("%s with the network idle lost nothing", words.Count(probe.Samples, "small round trip"))
	switch {
	case TotalsOf(whenIdle).resent > 1:
		hosts := TotalsOf(whenIdle).hosts
		findings = append(findings, report.Finding{
			Kind: report.PacketLoss, Severity: report.SeverityWarn, Suspects: hosts,
			Message:  fmt.Sprintf("packets are lost among %s even when the network is idle.", notation.Compress(hosts)),
			Evidence: LossEvidence(whenIdle), Next: "Run 'commbench accept' on these and a few other hosts: it finds the host or link that loses them.",
		})
	// Loss at the same rate would have shown at least three times in the probes.
	case overflowing != nil && whenIdle == nil && 3*max(1, load.segments) <= 2*probe.Samples*load.resent:
		for _, c := range curves {
			if here := Spots([]*Curve{c}, Spot.Overflows); here != nil {
				findings = append(findings, report.Finding{
					Kind: report.Congestion, Severity: report.SeverityWarn,
					Evidence: slices.Insert(LossEvidence(here), 1, clean), Next: CongestionRemedy(here),
					Message: fmt.Sprintf("congestion: %s, drops packets under load at %s.", c.name(), words.List(here, func(s Spot) string { return words.Bytes(s.Bytes) })),
				})
			}
		}
	case lossy != nil || whenIdle != nil:
		evidence := LossEvidence(slices.Concat(lossy, Spots(probes, Spot.lost)))
		if whenIdle == nil {
			evidence = slices.Insert(evidence, 1, clean)
		}
		findings = append(findings, report.Finding{
			Kind: report.Stall, Severity: report.SeverityWarn, Evidence: evidence,
			Message: "repetitions stalled while packets were resent, but too seldom or too lightly loaded to name a cause. " +
				"A lossy link, a full queue and other programs' traffic all fit.",
			Next: "Run for longer, with --reps or --duration, or run 'commbench accept'.",
		})
	}
	blind := slices.DeleteFunc(slices.Clone(curves), (*Curve).seesResends)
	seeing := slices.DeleteFunc(slices.Clone(curves), func(c *Curve) bool { return slices.Contains(blind, c) })
	return slices.Concat(findings, blindStalls(blind), unexplainedStalls(seeing))
}

func (s Spot) stalledWithoutLoss() bool { return s.Stalls > 0 && !s.lost() }

// blindStalls reports the stalls on a transport whose lost packets no known counter shows.
func blindStalls(curves []*Curve) []report.Finding {
	where := Spots(curves, Spot.stalledWithoutLoss)
	if where == nil {
		return nil
	}
	return []report.Finding{{
		Kind: report.Stall, Severity: report.SeverityWarn, Evidence: WorstStalls(where),
		Message: words.Count(TotalsOf(where).Stalls, "repetition") + " stalled, and no known counter shows this transport's " +
			"resent packets. Lost packets and a descheduled rank both fit.",
		Next: "Run 'commbench accept' on these and a few other hosts: it names a host with which the stalls repeat.",
	}}
}

// unexplainedStalls reports the stalls that no lost packet accounts for.
func unexplainedStalls(curves []*Curve) []report.Finding {
	where := Spots(curves, Spot.stalledWithoutLoss)
	if where == nil {
		return nil
	}
	evidence := WorstStalls(where)
	starved, who := float32(0.01), ""
	for _, s := range where {
		for _, p := range s.Points {
			for i, member := range p.Members {
				if member.Starved > starved {
					starved, who = member.Starved, words.NameRanks(p.Team[i:i+1], s.start.RankHosts())
				}
			}
		}
	}
	if who != "" {
		evidence = append(evidence, fmt.Sprintf("%s waited for a processor for up to %s of a step", who, words.Percent(float64(starved))))
	}
	t := TotalsOf(where)
	return []report.Finding{{
		Kind: report.Stall, Severity: report.SeverityInfo, Evidence: evidence,
		Message: fmt.Sprintf("%s stalled with no packet lost between hosts. That is no sign of a network fault: a descheduled rank looks like this.", words.Count(t.Stalls, "repetition")),
	}}
}
