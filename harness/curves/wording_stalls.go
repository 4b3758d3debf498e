package curves

import (
	"fmt"
	"time"

	"commbench/results/report"
	"commbench/results/words"
)

// StallsQuoted is how many stalls a finding gives as evidence.
const StallsQuoted = 3

// StallTime words the moment of a stall, precisely enough to look it up in a log.
func StallTime(at time.Time) string { return at.Format(time.DateTime+".000") + " UTC" }

// WorstStalls describes the longest few stalls of some sizes.
func WorstStalls(where []CurveSize) (lines []string) {
	stalls := StallsOf(where)
	for _, stall := range stalls[:min(len(stalls), StallsQuoted)] {
		lines = append(lines, stall.String())
	}
	return lines
}

// String says when the stall happened, and how long it took.
func (stall Stall) String() string {
	s := stall.Where
	took := words.Duration(float64(stall.Ns) / 1e3)
	usual := words.Duration(s.TypicalNs / 1e3)
	text := fmt.Sprintf("%s: %s took %s against the usual %s, at %s on %d ranks",
		StallTime(stall.At), s.Declared.Repetition.Name, took, usual, words.Bytes(s.Bytes), s.Ranks)
	if !s.Declared.NeedsOneClock() {
		return text
	}
	hosts := s.Start.RankHosts()
	lastIn := words.NameRanks([]int{stall.LastIn}, hosts)
	lastOut := words.NameRanks([]int{stall.LastOut}, hosts)
	return fmt.Sprintf("%s; %s entered last, %s left last", text, lastIn, lastOut)
}

// blindStallsFinding reports the stalls on a transport whose lost packets no known counter shows.
func blindStallsFinding(where []CurveSize) report.Finding {
	return report.Finding{
		Kind:     report.Stall,
		Severity: report.SeverityWarn,
		Message: words.Count(TotalsOf(where).Stalls, "repetition") + " stalled, and no known counter shows " +
			"this transport's resent packets. The cause could be lost packets, or a rank that was descheduled.",
		Evidence: WorstStalls(where),
		Next: "Run 'commbench accept' on these and a few other hosts: " +
			"it names a host with which the stalls repeat.",
	}
}

// clearedStallsFinding reports the stalls during which the counters showed no lost packet.
func clearedStallsFinding(where []CurveSize) report.Finding {
	return report.Finding{
		Kind:     report.Stall,
		Severity: report.SeverityInfo,
		Message: words.Count(TotalsOf(where).Stalls, "repetition") + " stalled with no packet lost between hosts. " +
			"That is no sign of a network fault: a descheduled rank looks like this.",
		Evidence: WorstStalls(where),
	}
}

func (r starvedRank) String() string {
	rank := words.NameRanks([]int{r.rank}, r.start.RankHosts())
	return fmt.Sprintf("%s waited for a processor for up to %s of a step", rank, words.Percent(float64(r.share)))
}
