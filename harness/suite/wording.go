package suite

import (
	"fmt"
	"math"
	"slices"

	"commbench/harness/curves"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

const (
	needsOwnLaunch = "a launch of its own is needed, which commbench can make only if it is started by itself"

	summaryNote = "The time is the median at the smallest size. An overlap is that of the largest size.\n" +
		"Every form and size is in --format csv and html, and in 'commbench report FILE --view curves'."
)

// named puts a run's name, unless it is empty, before some text.
func named(name, text string) string {
	if name == "" {
		return text
	}
	return name + ": " + text
}

func summaryTitle(run *results.Run, t tally) string {
	if run.Header.Suite == nil {
		return "Summary"
	}
	var kernels []string
	for _, form := range t.measured {
		kernels = append(kernels, form.Kernel)
	}
	measured := words.Count(len(words.Distinct(kernels)), "kernel")
	planned := words.Count(len(run.Header.Suite), "form")
	return fmt.Sprintf("Summary of %s, in %d of %s", measured, len(t.measured), planned)
}

// Where says how a curve's ranks were placed.
func Where(id curves.ID) string {
	if id.Locality == results.InterNode && id.PPN > 1 {
		return fmt.Sprintf("%s, %d a host", id.Locality, id.PPN)
	}
	return string(id.Locality)
}

// carrierSentences say what carried the bytes within a host and between hosts, going by the first curve of each.
func carrierSentences(measured []*curves.Curve) (sentences []string) {
	openings := map[results.Locality]string{results.IntraNode: "Within a host", results.InterNode: "Between hosts"}
	for _, locality := range []results.Locality{results.IntraNode, results.InterNode} {
		showsIt := func(c *curves.Curve) bool { return c.Locality == locality && c.Declared.MovesData() }
		if i := slices.IndexFunc(measured, showsIt); i >= 0 {
			c := measured[i]
			sentence := fmt.Sprintf("%s, %s ran %s.", openings[locality], c.Kernel, c.Carrier().Phrase())
			sentences = append(sentences, sentence)
		}
	}
	return sentences
}

func wholePercent(percent float64) any {
	if math.IsNaN(percent) {
		return nil
	}
	return int(math.Round(percent))
}

// SayOnce folds the findings of congestion, of which each curve has its own, into the first of them.
func SayOnce(findings []report.Finding) []report.Finding {
	isCongestion := func(f report.Finding) bool { return f.Kind == report.Congestion }
	first := slices.IndexFunc(findings, isCongestion)
	if first < 0 {
		return findings
	}
	later := slices.DeleteFunc(slices.Clone(findings[first+1:]), isCongestion)
	if folded := len(findings[first+1:]) - len(later); folded > 0 {
		others := words.Count(folded, "other curve") + " dropped packets too, as the CSV column resent shows"
		findings[first].Evidence = append(findings[first].Evidence, others)
	}
	return append(findings[:first+1], later...)
}
