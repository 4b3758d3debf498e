package compare

import (
	"fmt"
	"slices"

	"commbench/harness/compare/contrast"
	"commbench/harness/curves"
	"commbench/results/report"
	"commbench/results/words"
)

// roundsSentence says how many launches the rows rest on. A suite's forms may differ in that.
func roundsSentence(rows []contrast.Row) string {
	var counts []int
	for _, row := range rows {
		counts = append(counts, row.Launches)
	}
	launches := words.Count(slices.Max(counts), "launch")
	if fewest := slices.Min(counts); fewest < slices.Max(counts) {
		launches = fmt.Sprintf("%d to %s", fewest, launches)
	}
	return launches + " a side, interleaved in random order."
}

// curveSentences has one sentence for each range of sizes, and one for each crossover.
func curveSentences(curve contrast.Curve, margin float64) []string {
	var sentences []string
	for _, pooled := range curve.Ranges() {
		verdict := verdictClause(pooled, margin) + exceptionClauses(curve, pooled)
		sentences = append(sentences, fmt.Sprintf("%s: %s.", subject(pooled), verdict))
	}
	for _, crossover := range curve.Crossovers() {
		sentences = append(sentences, crossoverSentence(crossover))
	}
	return sentences
}

// subject says what a row measured.
func subject(row contrast.Row) string {
	if row.IsApplication() {
		return curves.Describe(row.ID)
	}
	return curves.Describe(row.ID) + ", " + words.SizeRange(row.Sizes)
}

func verdictClause(row contrast.Row, margin float64) string {
	switch row.Verdict {
	case contrast.Faster:
		factor := withInterval(1/row.Ratio, 1/row.High, 1/row.Low)
		return fmt.Sprintf("%s is faster than %s, by a factor of %s", row.B, row.A, factor)
	case contrast.Slower:
		factor := withInterval(row.Ratio, row.Low, row.High)
		return fmt.Sprintf("%s is slower than %s, by a factor of %s", row.B, row.A, factor)
	case contrast.Same:
		return fmt.Sprintf("%s is the same as %s, within %s", row.B, row.A, words.Percent(margin))
	}
	took := fmt.Sprintf("%s took %s times as long as %s", row.B, words.Number(row.Ratio), row.A)
	if !row.HasInterval() {
		return fmt.Sprintf("inconclusive; %s, but one launch does not show how launches differ", took)
	}
	launches := words.Count(row.Launches, "launch")
	return fmt.Sprintf("inconclusive after %s; %s, and about %d launches would settle it", launches, took, row.Needed)
}

func withInterval(value, low, high float64) string {
	return fmt.Sprintf("%s (%s to %s)", words.Number(value), words.Number(low), words.Number(high))
}

// exceptionClauses names the sizes that were shown to go against their range.
func exceptionClauses(curve contrast.Curve, pooled contrast.Row) string {
	clauses := ""
	for _, verdict := range []contrast.Verdict{contrast.Faster, contrast.Slower} {
		if sizes := curve.Exceptions(pooled, verdict); sizes != nil {
			clauses += fmt.Sprintf("; but it is %s at %s", verdict, words.List(sizes, words.Bytes))
		}
	}
	return clauses
}

func crossoverSentence(crossover contrast.Crossover) string {
	below, above := crossover.Below, crossover.Above
	from := fmt.Sprintf("%s, where %s is %s", words.Bytes(below.Sizes[0]), below.B, below.Verdict)
	to := fmt.Sprintf("%s, where it is %s", words.Bytes(above.Sizes[0]), above.Verdict)
	return fmt.Sprintf("%s: a crossover between %s, and %s.", curves.Describe(below.ID), from, to)
}

// untested lists what was asked for and is in no row.
func untested(gaps contrast.Gaps, firstSide string) []string {
	var what []string
	if gaps.Unmatched > 0 {
		points := words.Count(gaps.Unmatched, "point")
		what = append(what, fmt.Sprintf("%s of %s that another side lacks", points, firstSide))
	}
	if gaps.Skipped {
		what = append(what, "the points that were skipped")
	}
	return what
}

// labelled puts a side's label before the message of each finding.
func labelled(side string, findings []report.Finding) []report.Finding {
	for i := range findings {
		findings[i].Message = side + ": " + findings[i].Message
	}
	return findings
}

func librarySentences(builds []contrast.Build) []string {
	var sentences []string
	for _, build := range builds {
		if !build.HasLibrary() {
			continue
		}
		verb := "loaded"
		if build.Unlinked {
			verb = "was given"
		}
		sentences = append(sentences, fmt.Sprintf("%s %s %s", build.Side, verb, build.Library.String()))
	}
	return sentences
}

// buildFindings tells of the sides that may not have run on what the user meant.
func buildFindings(builds []contrast.Build) []report.Finding {
	var findings []report.Finding
	for i, build := range builds {
		if build.Unlinked {
			findings = append(findings, unlinkedFinding(build))
		}
		for _, earlier := range builds[:i] {
			if earlier.SameLibrary(build) {
				findings = append(findings, sameLibraryFinding(earlier, build))
			}
		}
	}
	return findings
}

func unlinkedFinding(build contrast.Build) report.Finding {
	return report.Finding{
		Kind:     report.Mismatch,
		Severity: report.SeverityWarn,
		Message: build.Side + ": the program is linked to no shared MPI library, " +
			"so nothing shows that it used the preloaded one.",
		Next: "The programs that a script starts use the preloaded library if they are linked dynamically, " +
			"to a library of the same ABI. 'commbench profile' shows which library a command calls.",
	}
}

func sameLibraryFinding(a, b contrast.Build) report.Finding {
	loadedTheSame := fmt.Sprintf("%s and %s loaded the same library", a.Side, b.Side)
	if a.SameSettings(b) {
		return report.Finding{
			Kind:     report.SameLibrary,
			Severity: report.SeverityWarn,
			Message:  loadedTheSame + " with the same settings: this compares a build with itself.",
			Next:     "If that is not what you meant, check each side's --mpi, and LD_PRELOAD.",
		}
	}
	return report.Finding{
		Kind:     report.SameLibrary,
		Severity: report.SeverityInfo,
		Message:  loadedTheSame + ", and differ in their settings alone.",
	}
}
