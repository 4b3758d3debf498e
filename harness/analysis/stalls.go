package analysis

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"commbench/harness/notation"
	"commbench/harness/stats"
	"commbench/kernels/catalog"
	"commbench/results"
)

// A spot is one size of one curve.
type spot struct {
	*curve
	*size
}

func spots(curves []*curve, wanted func(spot) bool) (found []spot) {
	for _, c := range curves {
		for _, s := range c.sizes {
			if wanted(spot{c, s}) {
				found = append(found, spot{c, s})
			}
		}
	}
	return found
}

func allSpots(curves []*curve) []spot { return spots(curves, func(spot) bool { return true }) }

// lost reports whether packets were lost between hosts, and it mattered: repetitions stalled, or every call lost some.
func (s spot) lost() bool {
	resent := s.traffic.Resent()
	return s.Locality == results.InterNode && resent > 0 && (s.stalls > 0 || resent >= s.calls)
}

// idle reports whether the traffic was too light to fill any queue.
func (s spot) idle() bool { return s.Kernel == catalog.PingPong && s.bytes <= 1024 }

var dropCounters = []string{results.TxDropped, results.RxDropped, results.RxOverruns, results.QueueDrops, results.PauseFrames, results.TxErrors, results.RxErrors}

// dropPlaces lists the counters that say where packets were dropped or held back, the highest first.
func dropPlaces(start *results.Start, traffic results.Traffic) []string {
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

// drops is a table's cell: how much was resent, and where drops were counted.
func (c *curve) drops(traffic results.Traffic) any {
	if c.imported() || traffic.Resent() == 0 {
		return nil
	}
	where := "location unknown"
	if places := dropPlaces(c.start, traffic); len(places) > 0 {
		where = places[0] + pick(len(places) > 1, fmt.Sprintf(" and %d more", len(places)-1), "")
	}
	return fmt.Sprintf("%d resent, %s", traffic.Resent(), where)
}

// A stall is one repetition far beyond its size's typical time.
type stall struct {
	spot
	results.Slow
}

// stallsOf lists the stalls that were kept, the longest first.
func stallsOf(where []spot) (stalls []stall) {
	for _, s := range where {
		for _, p := range s.points {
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
		pick(s.kernel.Collective(), "a call", pick(s.Kernel == catalog.PingPong, "a round trip", "a window")), duration(float64(s.Ns)/1e3), duration(s.typicalNs/1e3), sizeText(s.bytes), s.Ranks)
	if hosts := s.start.RankHosts(); s.kernel.Collective() {
		text += fmt.Sprintf("; %s entered last, %s left last", results.NameRanks([]int{s.LastIn}, hosts), results.NameRanks([]int{s.LastOut}, hosts))
	}
	return text
}

func stallTable(curves []*curve) results.Table {
	var rows []results.Row
	for _, s := range stallsOf(allSpots(curves)) {
		collective := s.kernel.Collective()
		rows = append(rows, results.Row{
			s.At.Format(stallTime), s.Kernel, string(s.Locality), s.Ranks, s.bytes, float64(s.Ns) / 1e3, s.typicalNs / 1e3,
			only(collective, s.LastIn), only(collective, s.LastOut),
		})
	}
	return byTime("at,kernel,locality,ranks,bytes,us,typical_us,last_in_rank,last_out_rank", rows)
}

// stallTime has a fixed width, so that times sort as text.
const stallTime = "2006-01-02T15:04:05.000000Z07:00"

// byTime makes a table of rows that start with a stallTime.
func byTime(columns string, rows []results.Row) results.Table {
	slices.SortStableFunc(rows, func(a, b results.Row) int { return cmp.Compare(a[0].(string), b[0].(string)) })
	return results.NewTable(strings.Split(columns, ","), rows)
}

// showStalls makes the stalls a report's data, and all that it shows.
func showStalls(r *results.Report, stalls results.Table) {
	r.Data, r.Conclusions = stalls, nil
	r.Sections = []results.Section{{Title: "The worst stalls of each size, as whole round trips, windows or calls", Table: stalls}}
}

// A toll sums up some spots.
type toll struct {
	stalls, samples, resent, segments int64
	hosts, places                     []string
}

func tollOf(where []spot) (t toll) {
	traffic := map[*results.Start]*results.Traffic{}
	for _, s := range where {
		t.stalls, t.samples, t.resent = t.stalls+s.stalls, t.samples+s.Count, t.resent+s.traffic.Resent()
		for _, counters := range s.traffic.Hosts {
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
		traffic[s.start].Add(s.traffic)
		t.hosts = distinct(append(t.hosts, s.hosts()...))
	}
	for _, s := range where {
		if traffic[s.start] != nil {
			t.places, traffic[s.start] = append(t.places, dropPlaces(s.start, *traffic[s.start])...), nil
		}
	}
	return t
}

// lossEvidence says what was resent, where it was dropped, and which repetitions paid for it.
func lossEvidence(where []spot) []string {
	t := tollOf(where)
	return append([]string{fmt.Sprintf("%d of %s stalled, and %s had to be resent", t.stalls, count(t.samples, "repetition"), count(t.resent, "packet")), dropLocation(t.places)}, worst(where)...)
}

func dropLocation(places []string) string {
	if len(places) == 0 {
		return "no drop counter rose, so the location of the drops is unknown; --counters-cmd reads a switch's counters"
	}
	return "drops were counted at " + list(places, same)
}

func worst(where []spot) (lines []string) {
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

// overflows reports whether a spot lost several packets, while it sent enough at a time to fill a queue.
func (s spot) overflows() bool {
	burst := (s.bytes + headerBytes) * int64(max(1, s.points[0].Window)) * int64(s.Ranks-1)
	return s.lost() && s.traffic.Resent() >= fewestDrops && burst >= smallestQueue
}

// converges reports whether several hosts send to one at a time.
func (s spot) converges() bool {
	crowds := s.kernel.Collective() && s.Algorithm != results.AlgorithmOrdered || s.Kernel == catalog.ManyToOne
	return crowds && len(s.hosts()) > 2
}

// congestionRemedy fits the patterns that lost packets.
func congestionRemedy(where []spot) string {
	remedy := "A queue on the way overflows, as where a fast link feeds a slower one."
	if slices.ContainsFunc(where, spot.converges) {
		remedy = "A switch queue overflows when several hosts send to one."
	}
	remedy += " Give the switch's ports deeper buffers, flow control or ECN."
	if slices.ContainsFunc(where, func(s spot) bool { return s.Kernel == catalog.Alltoall && s.converges() }) {
		remedy += " An alltoall can avoid it with an ordered exchange."
	}
	return remedy
}

// stallFindings names the cause of stalls where the evidence agrees on one. probes are the ping-pongs that followed any loss.
func stallFindings(curves, probes []*curve) (findings []results.Finding) {
	lossy, overflowing := spots(curves, spot.lost), spots(curves, spot.overflows)
	whenIdle := spots(slices.Concat(curves, probes), func(s spot) bool { return s.idle() && s.lost() })
	load, probe := tollOf(overflowing), tollOf(allSpots(probes))
	clean := fmt.Sprintf("%s with the network idle lost nothing", count(probe.samples, "small round trip"))
	switch {
	case tollOf(whenIdle).resent > 1:
		hosts := tollOf(whenIdle).hosts
		findings = append(findings, results.Finding{
			Kind: results.PacketLoss, Severity: results.SeverityWarn, Suspects: hosts,
			Message:  fmt.Sprintf("packets are lost among %s even when the network is idle.", notation.Compress(hosts)),
			Evidence: lossEvidence(whenIdle), Next: "Run 'commbench accept' on these and a few other hosts: it finds the host or link that loses them.",
		})
	// Loss at the same rate would have shown at least three times in the probes.
	case overflowing != nil && whenIdle == nil && 3*max(1, load.segments) <= 2*probe.samples*load.resent:
		for _, c := range curves {
			if here := spots([]*curve{c}, spot.overflows); here != nil {
				findings = append(findings, results.Finding{
					Kind: results.Congestion, Severity: results.SeverityWarn,
					Evidence: slices.Insert(lossEvidence(here), 1, clean), Next: congestionRemedy(here),
					Message: fmt.Sprintf("congestion: %s, drops packets under load at %s.", c.name(), list(here, func(s spot) string { return sizeText(s.bytes) })),
				})
			}
		}
	case lossy != nil || whenIdle != nil:
		evidence := lossEvidence(slices.Concat(lossy, spots(probes, spot.lost)))
		if whenIdle == nil {
			evidence = slices.Insert(evidence, 1, clean)
		}
		findings = append(findings, results.Finding{
			Kind: results.Stall, Severity: results.SeverityWarn, Evidence: evidence,
			Message: "repetitions stalled while packets were resent, but too seldom or too lightly loaded to name a cause. " +
				"A lossy link, a full queue and other programs' traffic all fit.",
			Next: "Run for longer, with --reps or --duration, or run 'commbench accept'.",
		})
	}
	blind := slices.DeleteFunc(slices.Clone(curves), (*curve).seesResends)
	seeing := slices.DeleteFunc(slices.Clone(curves), func(c *curve) bool { return slices.Contains(blind, c) })
	return slices.Concat(findings, blindStalls(blind), unexplainedStalls(seeing))
}

func (s spot) stalledWithoutLoss() bool { return s.stalls > 0 && !s.lost() }

// blindStalls reports the stalls on a transport whose lost packets no known counter shows.
func blindStalls(curves []*curve) []results.Finding {
	where := spots(curves, spot.stalledWithoutLoss)
	if where == nil {
		return nil
	}
	return []results.Finding{{
		Kind: results.Stall, Severity: results.SeverityWarn, Evidence: worst(where),
		Message: count(tollOf(where).stalls, "repetition") + " stalled, and no known counter shows this transport's " +
			"resent packets. Lost packets and a descheduled rank both fit.",
		Next: "Run 'commbench accept' on these and a few other hosts: it names a host with which the stalls repeat.",
	}}
}

// unexplainedStalls reports the stalls that no lost packet accounts for.
func unexplainedStalls(curves []*curve) []results.Finding {
	where := spots(curves, spot.stalledWithoutLoss)
	if where == nil {
		return nil
	}
	evidence := worst(where)
	starved, who := float32(0.01), ""
	for _, s := range where {
		for _, p := range s.points {
			for i, member := range p.Members {
				if member.Starved > starved {
					starved, who = member.Starved, results.NameRanks(p.Team[i:i+1], s.start.RankHosts())
				}
			}
		}
	}
	if who != "" {
		evidence = append(evidence, fmt.Sprintf("%s waited for a processor for up to %s of a step", who, percent(float64(starved))))
	}
	t := tollOf(where)
	return []results.Finding{{
		Kind: results.Stall, Severity: results.SeverityInfo, Evidence: evidence,
		Message: fmt.Sprintf("%s stalled with no packet lost between hosts. That is no sign of a network fault: a descheduled rank looks like this.", count(t.stalls, "repetition")),
	}}
}
