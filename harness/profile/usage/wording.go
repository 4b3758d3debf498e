package usage

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"commbench/results/report"
	"commbench/results/words"
)

const mixedJobsSentence = "Its jobs overlapped or were placed differently, " +
	"so their sum gives no estimate and no late rank: profile each by itself."

func headline(u *usage) []string {
	total := fmt.Sprintf("%s sent %s (%d bytes) in %s.",
		words.Count(u.Ranks, "rank"), words.Volume(u.totalBytes()), u.totalBytes(), words.Seconds(u.runSeconds))
	lines := []string{total, describeClasses(u.traffic)}
	if pair := describeBusiestPair(u); pair != "" {
		lines = append(lines, pair)
	}
	if u.Jobs > 1 {
		lines = append(lines, fmt.Sprintf("The command ran %d MPI jobs, whose counts are summed by rank.", u.Jobs))
	}
	if u.Timed && u.rankSeconds > 0 {
		lines = append(lines, "The ranks spent "+words.Percent(u.mpiShare())+" of their time in MPI.")
	}
	return lines
}

func describeClasses(t traffic) string {
	text := fmt.Sprintf("Point to point: %s in %s, %s within hosts and %s between them.",
		words.Volume(t.p2p.bytes), words.Count(t.p2p.messages, "message"),
		words.Volume(t.intraNodeBytes), words.Volume(t.interNodeBytes))
	text += " Collective payload: " + words.Volume(t.collective.bytes) + "."
	if t.oneSided.bytes > 0 {
		text += " One-sided: " + words.Volume(t.oneSided.bytes) + "."
	}
	return text
}

func partialFinding(prefix, reason string) report.Finding {
	return report.Finding{
		Kind:     report.Unfinished,
		Severity: report.SeverityWarn,
		Message:  prefix + "the counts are partial: " + reason + ".",
	}
}

func mislaunchedFinding(prefix string, jobs int) report.Finding {
	const message = "it ran as %d separate jobs of one rank each, as happens under the wrong launcher."
	return report.Finding{
		Kind:     report.Mismatch,
		Severity: report.SeverityWarn,
		Message:  prefix + fmt.Sprintf(message, jobs),
		Next:     "Start it with the launcher of the MPI that it was built with.",
	}
}

func describeSwitchedOn(onSeconds, runSeconds float64) string {
	return fmt.Sprintf("Any late ranks and estimates are for the %s of %s that MPI_Pcontrol left switched on.",
		words.Seconds(onSeconds), words.Seconds(runSeconds))
}

func adviseTuning(collectiveShare float64, hasEstimates bool) string {
	text := "Collectives take " + words.Percent(collectiveShare) + " of the ranks' time. "
	if hasEstimates {
		text += "The estimates assume their best algorithms, so some of a gain may need no other network. "
	}
	return text + "To look for faster algorithms, give the saved profile to 'commbench tune --profile'."
}

// describeBarriers says what the barriers of --sync showed.
func describeBarriers(u *usage) string {
	longest := 0.0
	for _, rank := range u.Seen {
		longest = max(longest, rank.WaitSeconds)
	}
	return fmt.Sprintf("Ranks waited up to %s of %s before blocking collectives.",
		words.Seconds(longest), words.Seconds(u.runSeconds))
}

// describeBusiestPair returns "" if no rank sent anything to another.
func describeBusiestPair(u *usage) string {
	busiest, equals := u.busiestPair()
	if busiest.Bytes == 0 {
		return ""
	}
	text := fmt.Sprintf("The busiest pair is rank %d to rank %d, with %s in %s",
		busiest.sender, busiest.Rank, words.Volume(busiest.Bytes), words.Count(busiest.Messages, "message"))
	if equals > 1 {
		text += ", and " + words.Count(equals-1, "other pair") + " sent as much"
	}
	return text + "."
}

// nameLevel returns the level itself, unless it stands for all those that the counter had no room for.
func nameLevel(level int) any {
	switch level {
	case math.MaxInt32:
		return "others on"
	case math.MinInt32:
		return "others off"
	}
	return level
}

// describeInterfaces lists a host's interfaces, the busiest first.
func describeInterfaces(sent map[string]int64) string {
	if len(sent) == 0 {
		return "nothing"
	}
	names := slices.SortedFunc(maps.Keys(sent), func(a, b string) int {
		return cmp.Or(cmp.Compare(sent[b], sent[a]), cmp.Compare(a, b))
	})
	return words.List(names, func(name string) string { return name + " " + words.Volume(sent[name]) })
}
