package allpairs

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"commbench/harness/curves"
	"commbench/harness/notation"
	"commbench/kernels/catalog"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// A stalledPair had repetitions far beyond its median.
type stalledPair struct {
	pair
	results.Stalled
	// traffic is what the counters of its two hosts, and of the switch, showed meanwhile.
	traffic results.Traffic
}

// stalledPairs lists them with the longest stall first.
func stalledPairs(run *results.Run) (pairs []stalledPair) {
	for p := range pairsOf(run) {
		if stalled, found := p.round.Stalled[p.index]; found && p.src == int(p.round.Src[p.index]) {
			src, dst := p.start.HostOf[p.src], p.start.HostOf[p.dst]
			pairs = append(pairs, stalledPair{p, stalled, results.Traffic{Hosts: map[int]results.Counters{src: p.round.Hosts[src], dst: p.round.Hosts[dst]}, Switch: p.round.Switch}})
		}
	}
	slices.SortStableFunc(pairs, func(a, b stalledPair) int { return cmp.Compare(b.Worst[0].Ns, a.Worst[0].Ns) })
	return pairs
}

// lost reports whether small messages, which fill no queue, were lost between the two hosts.
func (p stalledPair) lost() bool {
	return catalog.IsRoundTrip(p.round.Kernel) && p.locality() == results.InterNode && p.traffic.Resent() > 0
}

func (p stalledPair) String() string {
	text := fmt.Sprintf("%s UTC: %s to %s took %s against the usual %s, at %s; %d of %s stalled", p.Worst[0].At.Format(time.DateTime+".000"),
		rankLabel(p.start, p.src), rankLabel(p.start, p.dst), words.Duration(float64(p.Worst[0].Ns)/1e3), words.Duration(float64(p.round.MedianUs[p.index])),
		words.Bytes(p.round.Bytes), p.Count, words.Count(int(p.round.Samples[p.index]), "repetition"))
	if resent := p.traffic.Resent(); resent > 0 {
		text += fmt.Sprintf(", and %s had to be resent; %s", words.Count(resent, "packet"), curves.DropLocation(curves.DropPlaces(p.start, p.traffic)))
	}
	return text
}

func pairStallTable(run *results.Run) report.Table {
	var rows []report.Row
	for _, p := range stalledPairs(run) {
		for _, slow := range p.Worst {
			rows = append(rows, report.Row{
				slow.At.Format(report.TimeLayout), p.src, p.dst, p.start.Host(p.src), p.start.Host(p.dst), p.round.Bytes,
				float64(slow.Ns) / 1e3, float64(p.round.MedianUs[p.index]), p.traffic.Resent(),
			})
		}
	}
	return report.SortedByTime("at,src_rank,dst_rank,src_host,dst_host,bytes,us,typical_us,resent", rows)
}

// pairFindings reports the stalls, as loss where a small message was also resent.
func pairFindings(run *results.Run) (findings []report.Finding) {
	loss := report.Finding{Kind: report.PacketLoss, Severity: report.SeverityWarn, Next: "Run 'commbench accept': it finds the host or link that loses them."}
	other, stalls := report.Finding{Kind: report.Stall, Severity: report.SeverityInfo}, int64(0)
	for _, p := range stalledPairs(run) {
		if f := words.Pick(p.lost(), &loss, &other); len(f.Evidence) < 3 {
			f.Evidence = append(f.Evidence, p.String())
		}
		if p.lost() {
			loss.Suspects = append(loss.Suspects, p.start.Host(p.src), p.start.Host(p.dst))
		} else {
			stalls += p.Count
		}
	}
	loss.Suspects = words.Distinct(loss.Suspects)
	loss.Message = "small messages were lost among " + notation.Compress(loss.Suspects) + "."
	other.Message = words.Count(stalls, "repetition") + " stalled. The figures are medians, which a few stalls do not move."
	return slices.DeleteFunc([]report.Finding{loss, other}, func(f report.Finding) bool { return f.Evidence == nil })
}
