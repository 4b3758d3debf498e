package compare

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/kballard/go-shellquote"

	"commbench/harness/compare/contrast"
	"commbench/harness/curves"
	"commbench/harness/runinfo"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// Files holds saved results against the first. A locality, unless empty, picks our curves.
func Files(runs []*results.Run, rules results.Comparison, locality results.Locality) (*report.Report, error) {
	statistic, err := sharedStatistic(runs)
	if err != nil {
		return nil, err
	}
	rules.Sides = results.RunNames(runs)
	r := &report.Report{Kind: results.KindCompare, Complete: true}
	sides := make([]contrast.Side, len(runs))
	for i, run := range runs {
		sides[i].Label, r.Complete = rules.Sides[i], r.Complete && run.Complete()
		for _, launch := range run.Launches {
			times := contrast.Times(launch, statistic)
			maps.DeleteFunc(times, func(key curves.Key, _ float64) bool {
				return locality != "" && key.Locality != "" && key.Locality != locality
			})
			if len(times) > 0 {
				sides[i].Launches = append(sides[i].Launches, times)
			}
		}
		for _, f := range runinfo.Mishaps(run) {
			f.Message = rules.Sides[i] + ": " + f.Message
			r.Findings = append(r.Findings, f)
		}
		r.Findings = append(r.Findings, sideFindings(rules.Sides[i], run)...)
		r.Headline = append(r.Headline, fmt.Sprintf("%s has %s%s.", rules.Sides[i], words.Count(len(sides[i].Launches), "launch"), words.Pick(run.Header.Source == "", "", " of "+run.Header.Source)))
	}
	if statistic != curves.Median {
		r.Findings = append(r.Findings, placementsUnknown(sides))
		if err := levelWithImported(sides); err != nil {
			return nil, err
		}
		r.Headline = append(r.Headline, fmt.Sprintf("The figure compared is the %s.", statistic))
	}
	rows := contrast.Compare(sides, rules, false)
	for _, side := range sides[1:] {
		if !slices.ContainsFunc(rows, func(row contrast.Row) bool { return row.B == side.Label }) {
			return nil, fmt.Errorf("%s (%s) and %s (%s) have no kernel, placement and size in common", sides[0].Label, contents(sides[0]), side.Label, contents(side))
		}
	}
	r.Untested = uncompared(sides, runs...)
	reportContrast(r, rows, rules)
	r.Findings = append(r.Findings, differences(runs)...)
	r.Conclusions = append(r.Conclusions, "These runs were not interleaved, so whatever else changed between them is in the ratios too. Any kernel saves several launches with --launches.")
	return report.Finish(r), nil
}

// sharedStatistic finds a figure that every file has: our results have all of them, and another benchmark's just its own.
func sharedStatistic(runs []*results.Run) (curves.Statistic, error) {
	shared, from := curves.Median, ""
	for _, run := range runs {
		if kind := run.Header.Kind; kind == results.KindProfile || kind == results.KindCompare {
			return "", fmt.Errorf("%s is the result of %s, which 'commbench report' shows; compare takes measured curves or pairs", run.Name, kind)
		}
		if run.Header.Kind == results.KindAccept {
			return "", fmt.Errorf("%s is an acceptance: hold one against another with 'commbench report NEW --baseline OLD'", run.Name)
		}
		if run.Header.Source == "" {
			continue
		}
		own := curves.Mean
		if slices.ContainsFunc(run.Last().Points, func(p *results.Measurement) bool {
			return p.Imported != nil && p.Imported.MeanUs == nil && p.Imported.BestUs != nil
		}) {
			own = curves.BestTrial
		}
		if from != "" && own != shared {
			return "", fmt.Errorf("%s has the %s and %s the %s: their ratio would say more of the statistics than of MPI. Compare each with a commbench result, which has both", from, shared, run.Name, own)
		}
		shared, from = own, run.Name
	}
	return shared, nil
}

// placementsUnknown shows what each side says of its ranks, since another benchmark's output says too little to check that they are alike.
func placementsUnknown(sides []contrast.Side) report.Finding {
	f := report.Finding{
		Kind: report.Mismatch, Severity: report.SeverityWarn, Next: "Make sure that all of them ran on as many ranks, placed alike.",
		Message: "another benchmark's output does not say where its ranks ran, nor always how many there were.",
	}
	for _, side := range sides {
		f.Evidence = append(f.Evidence, side.Label+" has "+contents(side))
	}
	return f
}

// levelWithImported drops from every key what another benchmark's output does not say.
func levelWithImported(sides []contrast.Side) error {
	ranksUnknown := map[string]bool{}
	for _, side := range sides {
		for _, launch := range side.Launches {
			for key := range launch {
				ranksUnknown[key.Kernel] = ranksUnknown[key.Kernel] || key.Ranks == 0
			}
		}
	}
	for _, side := range sides {
		for i, launch := range side.Launches {
			level := map[curves.Key]float64{}
			for key, us := range launch {
				key.Algorithm, key.Type, key.Op = words.Pick(key.Algorithm == results.AlgorithmLibrary, "", key.Algorithm), "", ""
				key.Locality, key.PPN, key.Ranks = "", 0, words.Pick(ranksUnknown[key.Kernel], 0, key.Ranks)
				if _, taken := level[key]; taken {
					return fmt.Errorf("%s has several %s curves, and the other file does not say which it is like: add --locality, or save one placement by itself", side.Label, key.Kernel)
				}
				level[key] = us
			}
			side.Launches[i] = level
		}
	}
	return nil
}

func contents(side contrast.Side) string {
	var names []string
	for _, launch := range side.Launches {
		for key := range launch {
			names = append(names, curves.Describe(key.ID))
		}
	}
	return cmp.Or(words.Names(words.Distinct(names)), "nothing measured")
}

// unmatched counts the first side's points that some other side lacks.
func unmatched(sides []contrast.Side) int {
	missing := map[curves.Key]bool{}
	for _, launch := range sides[0].Launches {
		for key := range launch {
			for _, side := range sides[1:] {
				if !slices.ContainsFunc(side.Launches, func(times map[curves.Key]float64) bool { return times[key] > 0 }) {
					missing[key] = true
				}
			}
		}
	}
	return len(missing)
}

// saving matches the flags that say only how a result was kept and shown.
var saving = regexp.MustCompile(` (--force|(-o|--output|--format|--plot|--label|--launches)[ =]('[^']*'|\S)+)`)

// differences lists what else differed between our own runs.
func differences(runs []*results.Run) []report.Finding {
	var evidence []string
	facts := func(run *results.Run) []report.Fact {
		return append(runinfo.SetUp(run), report.Fact{Name: "Command", Value: saving.ReplaceAllString(shellquote.Join(run.Header.Command...), "")})
	}
	names, first := results.RunNames(runs), facts(runs[0])
	for i, run := range runs {
		for k, fact := range facts(run) {
			if run.Header.Source+runs[0].Header.Source == "" && fact != first[k] {
				evidence = append(evidence, fmt.Sprintf("%s: %s in %s; %s in %s", fact.Name, cmp.Or(first[k].Value, "none"), names[0], cmp.Or(fact.Value, "none"), names[i]))
			}
		}
	}
	if evidence == nil {
		return nil
	}
	return []report.Finding{{Kind: report.Mismatch, Severity: report.SeverityInfo, Message: "the runs were set up differently.", Evidence: evidence}}
}
