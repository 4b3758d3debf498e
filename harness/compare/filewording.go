package compare

import (
	"cmp"
	"fmt"
	"slices"

	"commbench/harness/compare/contrast"
	"commbench/harness/curves"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

const notInterleaved = "These runs were not interleaved, so whatever else changed between them is in the ratios too. " +
	"To save several launches in one file, run the benchmark with --launches."

func fileSentence(side contrast.Side, run *results.Run) string {
	launches := words.Count(len(side.Launches), "launch")
	if contrast.IsImported(run) {
		return fmt.Sprintf("%s has %s of %s.", side.Label, launches, run.Header.Source)
	}
	return fmt.Sprintf("%s has %s.", side.Label, launches)
}

func statisticSentence(statistic curves.Statistic) string {
	return fmt.Sprintf("The figure compared is the %s.", statistic)
}

// placementsUnknown shows what each side says of its ranks, so that the user can check what commbench cannot.
func placementsUnknown(sides []contrast.Side) report.Finding {
	f := report.Finding{
		Kind:     report.Mismatch,
		Severity: report.SeverityWarn,
		Message:  "another benchmark's output does not say where its ranks ran, nor always how many there were.",
		Next:     "Make sure that all the runs had the same number of ranks, placed on the hosts in the same way.",
	}
	for _, side := range sides {
		f.Evidence = append(f.Evidence, side.Label+" has "+contents(side))
	}
	return f
}

func setUpDifferently(differences []contrast.Difference, labels []string) report.Finding {
	f := report.Finding{
		Kind:     report.Mismatch,
		Severity: report.SeverityInfo,
		Message:  "the runs were set up differently.",
	}
	for _, d := range differences {
		first := cmp.Or(d.InFirst, "none") + " in " + labels[0]
		other := cmp.Or(d.InThisRun, "none") + " in " + labels[d.Run]
		f.Evidence = append(f.Evidence, fmt.Sprintf("%s: %s; %s", d.Fact, first, other))
	}
	return f
}

// contents names the curves of a side.
func contents(side contrast.Side) string {
	var names []string
	for _, key := range side.Keys() {
		names = append(names, curves.Describe(key.ID))
	}
	if names == nil {
		return "nothing measured"
	}
	return words.Names(words.Distinct(names))
}

var incomparable = []results.Kind{results.KindProfile, results.KindCompare, results.KindTune}

// wrongKindError says what to do with a result that has neither curves nor pairs. It is nil for any other.
func wrongKindError(run *results.Run) error {
	if kind := run.Header.Kind; slices.Contains(incomparable, kind) {
		return fmt.Errorf(
			"%s is the result of %s, which 'commbench report' shows; compare takes curves, pairs or two profiles",
			run.Name, kind)
	}
	return nil
}

func clashError(clash *contrast.StatisticClash) error {
	return fmt.Errorf(
		"%s has the %s and %s the %s: their ratio would say more of the statistics than of MPI. "+
			"Compare each with a commbench result, which has both",
		clash.Earlier.Name, curves.PrintedStatistic(clash.Earlier),
		clash.Later.Name, curves.PrintedStatistic(clash.Later))
}

func ambiguityError(ambiguity *contrast.Ambiguity) error {
	return fmt.Errorf(
		"%s has several %s curves, and the other file does not say which of them it matches: "+
			"add --locality, or save one placement by itself",
		ambiguity.Side, ambiguity.Kernel)
}

func nothingInCommonError(a, b contrast.Side) error {
	return fmt.Errorf("%s (%s) and %s (%s) have no kernel, placement and size in common",
		a.Label, contents(a), b.Label, contents(b))
}
