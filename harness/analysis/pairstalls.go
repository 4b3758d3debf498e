package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"commbench/harness/notation"
	"commbench/kernels/catalog"
	"commbench/results"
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
	return p.round.Kernel == catalog.PingPong && p.locality() == results.InterNode && p.traffic.Resent() > 0
}

func (p stalledPair) String() string {
	text := fmt.Sprintf("%s UTC: %s to %s took %s against the usual %s, at %s; %d of %s stalled", p.Worst[0].At.Format(time.DateTime+".000"),
		rankLabel(p.start, p.src), rankLabel(p.start, p.dst), duration(float64(p.Worst[0].Ns)/1e3), duration(float64(p.round.MedianUs[p.index])),
		sizeText(p.round.Bytes), p.Count, count(int(p.round.Samples[p.index]), "repetition"))
	if resent := p.traffic.Resent(); resent > 0 {
		text += fmt.Sprintf(", and %s had to be resent; %s", count(resent, "packet"), dropLocation(dropPlaces(p.start, p.traffic)))
	}
	return text
}

func pairStallTable(run *results.Run) results.Table {
	var rows []results.Row
	for _, p := range stalledPairs(run) {
		for _, slow := range p.Worst {
			rows = append(rows, results.Row{
				slow.At.Format(stallTime), p.src, p.dst, p.start.Host(p.src), p.start.Host(p.dst), p.round.Bytes,
				float64(slow.Ns) / 1e3, float64(p.round.MedianUs[p.index]), p.traffic.Resent(),
			})
		}
	}
	return byTime("at,src_rank,dst_rank,src_host,dst_host,bytes,us,typical_us,resent", rows)
}

// pairFindings reports the stalls, as loss where a small message was also resent.
func pairFindings(run *results.Run) (findings []results.Finding) {
	loss := results.Finding{Kind: results.PacketLoss, Severity: results.SeverityWarn, Next: "Run 'commbench accept': it finds the host or link that loses them."}
	other, stalls := results.Finding{Kind: results.Stall, Severity: results.SeverityInfo}, int64(0)
	for _, p := range stalledPairs(run) {
		if f := pick(p.lost(), &loss, &other); len(f.Evidence) < 3 {
			f.Evidence = append(f.Evidence, p.String())
		}
		if p.lost() {
			loss.Suspects = append(loss.Suspects, p.start.Host(p.src), p.start.Host(p.dst))
		} else {
			stalls += p.Count
		}
	}
	loss.Suspects = distinct(loss.Suspects)
	loss.Message = "small messages were lost among " + notation.Compress(loss.Suspects) + "."
	other.Message = count(stalls, "repetition") + " stalled. The figures are medians, which a few stalls do not move."
	return slices.DeleteFunc([]results.Finding{loss, other}, func(f results.Finding) bool { return f.Evidence == nil })
}
