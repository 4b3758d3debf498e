package analysis

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"commbench/harness/analysis/contrast"
	"commbench/results"
)

// unlikeBy is the ratio past which two runs of another benchmark are not taken for launches of one set-up.
const unlikeBy = 1.25

// unlikeRuns says, for each curve that another benchmark printed several times, why its runs cannot be pooled.
func unlikeRuns(run *results.Run) map[contrast.Curve]string {
	runs := map[contrast.Curve]int{}
	figures := map[contrast.Key][]float64{}
	for _, launch := range run.Launches {
		here := map[contrast.Curve]bool{}
		for _, p := range launch.Points {
			if p.Imported == nil {
				continue
			}
			key := contrast.Key{Curve: contrast.CurveOf(nil, p), Bytes: p.Bytes}
			us := contrast.Mean.Of(p)
			if math.IsNaN(us) {
				us = contrast.BestTrial.Of(p)
			}
			figures[key], here[key.Curve] = append(figures[key], us), true
		}
		for c := range here {
			runs[c]++
		}
	}
	why := map[contrast.Curve]string{}
	widest := map[contrast.Curve]float64{}
	bySize := func(a, b contrast.Key) int { return cmp.Compare(a.Bytes, b.Bytes) }
	for _, key := range slices.SortedFunc(maps.Keys(figures), bySize) {
		ratio := slices.Max(figures[key]) / slices.Min(figures[key])
		switch {
		case runs[key.Curve] < 2:
		case ratio > max(unlikeBy, widest[key.Curve]) && !math.IsInf(ratio, 0):
			widest[key.Curve] = ratio
			why[key.Curve] = fmt.Sprintf("differ by a factor of %s at %s", number(ratio), sizeText(key.Bytes))
		case why[key.Curve] != "":
		case len(figures[key]) < runs[key.Curve]:
			why[key.Curve] = "do not have the same sizes"
		case key.Ranks == 0:
			why[key.Curve] = "do not say how many ranks they had"
		}
	}
	return why
}

// importFindings says what of another benchmark's output was not read, and which of its runs are unlike.
func importFindings(run *results.Run) (findings []results.Finding) {
	for _, note := range run.Unread {
		f := results.Finding{Kind: results.Unread, Severity: results.SeverityWarn, Message: note + "."}
		findings = append(findings, f)
	}
	var messages []string
	for c, why := range unlikeRuns(run) {
		messages = append(messages, fmt.Sprintf("the runs of %s %s, so they may be of different set-ups.", describe(c), why))
	}
	slices.Sort(messages)
	for _, message := range messages {
		findings = append(findings, results.Finding{
			Kind: results.Mismatch, Severity: results.SeverityWarn, Message: message,
			Next: "A report shows each run by itself. A comparison takes them for launches, so give each set-up its own file.",
		})
	}
	return findings
}
