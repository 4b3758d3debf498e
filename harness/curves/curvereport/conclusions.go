package curvereport

import (
	"fmt"
	"slices"
	"strings"

	"commbench/harness/curves"
	"commbench/harness/stats"
	"commbench/kernels/catalog"
	"commbench/results/words"
)

// overtakingSentences say from which size on a kernel's own algorithm beats the library's.
func overtakingSentences(measured []*curves.Curve) (sentences []string) {
	for _, o := range curves.Overtakings(measured) {
		sentences = append(sentences, fmt.Sprintf("With %d ranks, %d a host, the %s exchange %s.",
			o.Own.Ranks, o.Own.PPN, o.Own.Algorithm, overtakingOutcome(o)))
	}
	return sentences
}

func overtakingOutcome(o curves.Overtaking) string {
	if !o.Comparable {
		return fmt.Sprintf("cannot be held against the library's with fewer than %d repetitions, "+
			"or with 2 to %d launches", stats.MinForInterval, stats.MinForInterval-1)
	}
	if o.From == nil {
		return "does not overtake the library's at these sizes"
	}
	outcome := "overtakes the library's from " + words.Bytes(o.From.Bytes) + " on"
	if o.ByMean {
		outcome += ", in the mean time, which includes the library's stalls"
	}
	return outcome
}

// waitingSentences point out the collectives whose time at the smallest size is mostly one rank's lateness.
func waitingSentences(measured []*curves.Curve) (sentences []string) {
	for _, c := range measured {
		s := curves.CurveSize{Curve: c, Size: c.Sizes[0]}
		if !s.MostlyWaits() {
			continue
		}
		late := words.NameRanks([]int{s.RankSpread().LastRank}, c.Start.RankHosts())
		wait := words.Duration(s.Value(catalog.Wait))
		cost := words.Duration(s.Value(catalog.Cost))
		sentences = append(sentences, fmt.Sprintf("%s: at %s the ranks wait %s for %s, and then communicate for %s. "+
			"Waiting is not communication: balance the work before the call.",
			c.Name(), words.Bytes(s.Bytes), wait, late, cost))
	}
	return sentences
}

// howToRead says what the times are, and what their intervals cover.
func howToRead(measured []*curves.Curve) string {
	sentences := explanations(measured)
	if slices.ContainsFunc(measured, func(c *curves.Curve) bool { return c.Declared.Has(catalog.BusRate) }) {
		sentences = append(sentences, "The bus bandwidth is what each rank's link must carry, as in nccl-tests.")
	}
	worstClockUs := 0.0
	for _, s := range curves.AllSizes(measured) {
		if s.ClockErrorUs > worstClockUs {
			worstClockUs = s.ClockErrorUs
		}
	}
	if worstClockUs > 0 {
		sentences = append(sentences, "The ranks' clocks agree within "+words.Duration(worstClockUs)+".")
	}
	return strings.Join(append(sentences, intervalsSentence(measured)), " ")
}

// explanations has each kernel's own account of its times. Where those differ, each is given with its kernels' names.
func explanations(measured []*curves.Curve) []string {
	var texts []string
	kernelsOf := map[string][]string{}
	for _, c := range measured {
		text := c.Declared.Repetition.Explanation
		if kernelsOf[text] == nil && text != "" {
			texts = append(texts, text)
		}
		kernelsOf[text] = append(kernelsOf[text], c.Kernel)
	}
	if len(kernelsOf) == 1 {
		return texts
	}
	for i, text := range texts {
		texts[i] = "For " + strings.Join(words.Distinct(kernelsOf[text]), ", ") + ": " + text
	}
	return texts
}

func intervalsSentence(measured []*curves.Curve) string {
	launches := measured[0].Launches()
	if slices.ContainsFunc(measured, func(c *curves.Curve) bool { return c.Launches() != launches }) {
		return "Where a curve has several launches, its medians and intervals are over those launches. " +
			"The intervals of a single launch hold within that launch alone."
	}
	if launches == 1 {
		return "Intervals hold within this launch alone. How far launches differ was not measured: " +
			"--launches N does that."
	}
	var spreads []float64
	for _, s := range curves.SizesWhere(measured, func(s curves.CurveSize) bool { return len(s.Points) > 1 }) {
		spreads = append(spreads, s.LaunchSpread)
	}
	return fmt.Sprintf("Medians and their intervals are over %d launches. "+
		"At a typical size the slowest launch took %s longer than the fastest.",
		launches, words.Percent(stats.Median(spreads)))
}
