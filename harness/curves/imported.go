package curves

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// unlikeBy is the ratio past which two runs of another benchmark are not taken for launches of one set-up.
const unlikeBy = 1.25

// unlikeRuns says, for each curve that another benchmark printed several times, why its runs cannot be pooled.
func unlikeRuns(run *results.Run) map[ID]string {
	runs := map[ID]int{}
	figures := map[Key][]float64{}
	for _, launch := range run.Launches {
		here := map[ID]bool{}
		for _, p := range launch.Points {
			if p.Imported == nil {
				continue
			}
			key := Key{ID: IDOf(nil, p), Bytes: p.Bytes}
			us := Mean.Of(p)
			if math.IsNaN(us) {
				us = BestTrial.Of(p)
			}
			figures[key], here[key.ID] = append(figures[key], us), true
		}
		for c := range here {
			runs[c]++
		}
	}
	why := map[ID]string{}
	widest := map[ID]float64{}
	bySize := func(a, b Key) int { return cmp.Compare(a.Bytes, b.Bytes) }
	for _, key := range slices.SortedFunc(maps.Keys(figures), bySize) {
		ratio := slices.Max(figures[key]) / slices.Min(figures[key])
		switch {
		case runs[key.ID] < 2:
		case ratio > max(unlikeBy, widest[key.ID]) && !math.IsInf(ratio, 0):
			widest[key.ID] = ratio
			why[key.ID] = fmt.Sprintf("differ by a factor of %s at %s", words.Number(ratio), words.Bytes(key.Bytes))
		case why[key.ID] != "":
		case len(figures[key]) < runs[key.ID]:
			why[key.ID] = "do not have the same sizes"
		case key.Ranks == 0:
			why[key.ID] = "do not say how many ranks they had"
		}
	}
	return why
}

// ImportFindings says what of another benchmark's output was not read, and which of its runs are unlike.
func ImportFindings(run *results.Run) (findings []report.Finding) {
	for _, note := range run.Unread {
		f := report.Finding{Kind: report.Unread, Severity: report.SeverityWarn, Message: note + "."}
		findings = append(findings, f)
	}
	var messages []string
	for c, why := range unlikeRuns(run) {
		messages = append(messages, fmt.Sprintf("the runs of %s %s, so they may be of different set-ups.", Describe(c), why))
	}
	slices.Sort(messages)
	for _, message := range messages {
		findings = append(findings, report.Finding{
			Kind: report.Mismatch, Severity: report.SeverityWarn, Message: message,
			Next: "A report shows each run by itself. A comparison takes them for launches, so give each set-up its own file.",
		})
	}
	return findings
}
