package allpairs

import (
	"fmt"

	"commbench/harness/curves"
	"commbench/harness/notation"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// rankLabel is a rank's host, with the rank where hosts have several.
func rankLabel(start *results.Start, rank int) string {
	if len(start.HostOf) == len(start.Hosts) {
		return start.Host(rank)
	}
	return fmt.Sprintf("%s:%d", start.Host(rank), rank)
}

func (t transport) String() string {
	return fmt.Sprintf("The %s pairs talk %s.", t.locality, t.carrier.Phrase())
}

func (c networkCost) String() string {
	return fmt.Sprintf("At %s the median pair between hosts takes %s times as long as the median pair within a host.",
		words.Bytes(c.bytes), words.Number(c.ratio))
}

// summary gives the median pair and the slowest.
func (g *group) summary() string {
	subject := fmt.Sprintf("At %s the median %s pair", words.Bytes(g.bytes), g.locality)
	if g.streams {
		median := words.Number(float64(g.bytes) / g.medianUs)
		slowest := words.Number(float64(g.bytes) / g.maxUs)
		return fmt.Sprintf("%s carries %s MB/s, and the slowest %s.", subject, median, slowest)
	}
	return fmt.Sprintf("%s takes %s, and the slowest %s.", subject, words.Duration(g.medianUs), words.Duration(g.maxUs))
}

// integrityNote says how much data was checked, given the fewest messages that a rank checked one by one.
func integrityNote(fewest int64) string {
	if fewest == 0 {
		return curves.OnlyLastChecked
	}
	return fmt.Sprintf("Each rank checked %s or more, one by one, which could miss wrong data in up to %s.",
		words.Count(fewest, "message"), curves.MissedOneIn(fewest))
}

func lossFinding(lossy []stalledPair) report.Finding {
	var hosts []string
	for _, p := range lossy {
		hosts = append(hosts, p.start.Host(p.src), p.start.Host(p.dst))
	}
	hosts = words.Distinct(hosts)
	return report.Finding{
		Kind:     report.PacketLoss,
		Severity: report.SeverityWarn,
		Suspects: hosts,
		Message:  "small messages were lost among " + notation.Compress(hosts) + ".",
		Evidence: worstStalls(lossy),
		Next:     "Run 'commbench accept': it finds the host or link that loses them.",
	}
}

func stallFinding(stalled []stalledPair) report.Finding {
	var stalls int64
	for _, p := range stalled {
		stalls += p.Count
	}
	return report.Finding{
		Kind:     report.Stall,
		Severity: report.SeverityInfo,
		Message: words.Count(stalls, "repetition") + " stalled. " +
			"The figures are medians, which a few stalls do not move.",
		Evidence: worstStalls(stalled),
	}
}

func worstStalls(stalled []stalledPair) (lines []string) {
	for _, p := range stalled[:min(len(stalled), curves.StallsQuoted)] {
		lines = append(lines, p.String())
	}
	return lines
}

// String describes the pair's worst stall.
func (p stalledPair) String() string {
	worst := p.Worst[0]
	who := rankLabel(p.start, p.src) + " to " + rankLabel(p.start, p.dst)
	took := words.Duration(float64(worst.Ns) / 1e3)
	usual := words.Duration(p.typicalUs())
	text := fmt.Sprintf("%s: %s took %s against the usual %s, at %s",
		curves.StallTime(worst.At), who, took, usual, words.Bytes(p.round.Bytes))
	text += fmt.Sprintf("; %d of %s stalled", p.Count, words.Count(p.samples(), "repetition"))
	if resent := p.traffic.Resent(); resent > 0 {
		location := curves.DropLocation(curves.DropPlaces(p.start, p.traffic))
		text += fmt.Sprintf(", and %s had to be resent; %s", words.Count(resent, "packet"), location)
	}
	return text
}
