package compare

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"commbench/harness/compare/contrast"
	"commbench/harness/curves"
	"commbench/harness/runinfo"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

func Report(r *report.Report, run *results.Run) {
	rules := *run.Header.Comparison
	sides := contrast.Interleaved(run)
	rows := contrast.Compare(sides, rules, true)
	for _, side := range rules.Sides {
		own := slices.DeleteFunc(slices.Clone(run.Launches), func(launch *results.Launch) bool { return launch.Side() != side })
		r.Findings = append(r.Findings, sideFindings(side, &results.Run{Launches: own})...)
	}
	r.Complete, r.Untested = r.Complete && rows != nil, uncompared(sides, run)
	reportContrast(r, rows, rules)
	if rows != nil {
		r.Headline = append(r.Headline, fmt.Sprintf("%s a side, interleaved in random order.", words.Count(len(sides[0].Launches), "launch")))
	}
	reportLibraries(r, run)
}

// sideFindings says what spoilt one side's measurements. A few stalls do not: they move no median.
func sideFindings(side string, run *results.Run) (findings []report.Finding) {
	measured := slices.DeleteFunc(curves.Of(run, ""), (*curves.Curve).Imported)
	stalling := curves.Spots(measured, func(s curves.Spot) bool { return 10*s.Stalls > s.Count })
	for _, f := range curves.Findings(measured, run) {
		if f.Message = side + ": " + f.Message; f.Severity != report.SeverityInfo || stalling != nil {
			findings = append(findings, f)
		}
	}
	return findings
}

// uncompared lists what was asked for and is in no row.
func uncompared(sides []contrast.Side, runs ...*results.Run) (what []string) {
	if missing := unmatched(sides); missing > 0 {
		what = append(what, fmt.Sprintf("%s of %s that another side lacks", words.Count(missing, "point"), sides[0].Label))
	}
	if slices.ContainsFunc(runs, func(run *results.Run) bool {
		return slices.ContainsFunc(run.Launches, func(launch *results.Launch) bool { return launch.Skips != nil })
	}) {
		what = append(what, "the points that were skipped")
	}
	return what
}

// reportLibraries says what each side ran on, and which sides are the same.
func reportLibraries(r *report.Report, run *results.Run) {
	rules := run.Header.Comparison
	libraries, settings, unlinked := map[string]results.Library{}, map[string]string{}, map[string]bool{}
	for _, launch := range run.Launches {
		if s := launch.Start; s != nil {
			libraries[s.Side], settings[s.Side] = s.Hosts[0].Library, s.Launcher+runinfo.Assignments(s.Settings)
		} else if t := launch.Timing; t != nil {
			libraries[t.Side], settings[t.Side], unlinked[t.Side] = t.Library, t.Settings, t.Unlinked
		}
	}
	for i, b := range rules.Sides {
		if libraries[b].Path != "" {
			r.Headline = append(r.Headline, b+words.Pick(unlinked[b], " was given ", " loaded ")+libraries[b].String())
		}
		if unlinked[b] {
			r.Findings = append(r.Findings, report.Finding{
				Kind: report.Mismatch, Severity: report.SeverityWarn, Message: b + ": the program is linked to no shared MPI library, so nothing shows that it used the preloaded one.",
				Next: "A script's programs use it if they are linked dynamically, for its ABI. 'commbench profile' shows which library a command calls.",
			})
		}
		for _, a := range rules.Sides[:i] {
			if libraries[a].Path == "" || libraries[a] != libraries[b] {
				continue
			}
			f := report.Finding{Kind: report.SameLibrary, Severity: report.SeverityInfo, Message: fmt.Sprintf("%s and %s loaded the same library, and differ in their settings alone.", a, b)}
			if settings[a] == settings[b] {
				f.Severity, f.Message = report.SeverityWarn, fmt.Sprintf("%s and %s loaded the same library with the same settings: this compares a build with itself.", a, b)
				f.Next = "If that is not what you meant, check each side's --mpi, and LD_PRELOAD."
			}
			r.Findings = append(r.Findings, f)
		}
	}
}

// reportContrast lays out the rows of a comparison, and judges its gate.
func reportContrast(r *report.Report, rows []contrast.Row, rules results.Comparison) {
	r.Title = "compare " + strings.Join(rules.Sides, ", ")
	var data []report.Row
	for len(rows[len(data):]) > 0 {
		first := rows[len(data)]
		curve := rows[len(data):]
		if end := slices.IndexFunc(curve, func(row contrast.Row) bool { return row.ID != first.ID || row.B != first.B }); end > 0 {
			curve = curve[:end]
		}
		r.Sections = append(r.Sections, contrastSection(curve))
		r.Conclusions = append(r.Conclusions, contrastSentences(curve, rules.Margin)...)
		for _, row := range curve {
			data = append(data, words.Pick(row.Pooled, nil, report.Row{
				row.Kernel, string(row.Locality), report.CellIf(row.Ranks > 0, row.Ranks), row.A, row.B, report.CellIf(row.Kernel != contrast.Application, row.Sizes[0]),
				row.Ratio, report.Figure(row.Low), report.Figure(row.High), string(row.Verdict),
				row.TimeA, row.TimeB, row.Launches, report.CellIf(row.Needed > 0, row.Needed), report.CellIf(row.PPN > 0, row.PPN), row.Algorithm,
			}))
		}
	}
	r.Data = report.NewTable(strings.Split("kernel,locality,ranks,a,b,bytes,ratio,ratio_low,ratio_high,verdict,a_us,b_us,launches,launches_needed,ppn,algorithm", ","),
		slices.DeleteFunc(data, func(row report.Row) bool { return row == nil }))
	if rules.FailIfSlower != nil {
		gate(r, rows, *rules.FailIfSlower)
	}
}

func contrastSection(rows []contrast.Row) report.Section {
	first := rows[0]
	application := first.Kernel == contrast.Application
	series := report.Series{Name: first.B + " over " + first.A + ": " + curves.Describe(first.ID)}
	section := report.Section{Title: series.Name}
	var table []report.Row
	for _, row := range rows {
		label := words.Size(row.Sizes[0]).String()
		switch known := !math.IsNaN(row.Low); {
		case row.Pooled && len(row.Sizes) == 1:
			continue
		case row.Pooled:
			label += ".." + words.Size(row.Sizes[len(row.Sizes)-1]).String() + " pooled"
		default:
			series.Points = append(series.Points, report.ChartPoint{X: float64(row.Sizes[0]), Y: row.Ratio, Low: words.Pick(known, row.Low, row.Ratio), High: words.Pick(known, row.High, row.Ratio)})
		}
		scale := words.Pick(application, 1e6, 1)
		table = append(table, report.Row{
			report.CellIf(!application, label), report.CellIf(!row.Pooled, row.TimeA/scale), report.CellIf(!row.Pooled, row.TimeB/scale), row.Ratio,
			report.CellIf(!math.IsNaN(row.Low), words.Number(row.Low)+".."+words.Number(row.High)), string(row.Verdict), report.CellIf(row.Needed > 0, row.Needed),
		})
	}
	unit := words.Pick(application, " s", " us")
	section.Table = report.WithoutEmpty([]string{"size", first.A + unit, first.B + unit, "ratio", "interval", "verdict", "launches to settle"}, table)
	section.Charts = []report.Chart{{
		Title: "Ratio of times", XLabel: words.Pick(application, "", "message size"), YLabel: "ratio (below 1 is faster)", SizeAxis: true, LogY: true, Rule: 1, Series: []report.Series{series},
	}}
	return section
}

// contrastSentences has one for each range of sizes, and one for each crossover.
func contrastSentences(rows []contrast.Row, margin float64) (sentences []string) {
	var decided *contrast.Row
	for _, row := range rows {
		where := curves.Describe(row.ID) + words.Pick(row.Kernel == contrast.Application, "", ", "+words.SizeRange(row.Sizes))
		if row.Pooled {
			sentences = append(sentences, where+": "+contrastVerdict(row, margin)+exceptions(rows, row)+".")
		}
	}
	for _, row := range rows {
		if row.Pooled || row.Verdict != contrast.Faster && row.Verdict != contrast.Slower {
			continue
		}
		if decided != nil && decided.Verdict != row.Verdict {
			sentences = append(sentences, fmt.Sprintf("%s: a crossover between %s, where %s is %s, and %s, where it is %s.",
				curves.Describe(row.ID), words.Bytes(decided.Sizes[0]), row.B, decided.Verdict, words.Bytes(row.Sizes[0]), row.Verdict))
		}
		decided = &row
	}
	return sentences
}

func contrastVerdict(row contrast.Row, margin float64) string {
	switch row.Verdict {
	case contrast.Faster:
		return fmt.Sprintf("%s is faster than %s, by a factor of %s (%s to %s)", row.B, row.A, words.Number(1/row.Ratio), words.Number(1/row.High), words.Number(1/row.Low))
	case contrast.Slower:
		return fmt.Sprintf("%s is slower than %s, by a factor of %s (%s to %s)", row.B, row.A, words.Number(row.Ratio), words.Number(row.Low), words.Number(row.High))
	case contrast.Same:
		return fmt.Sprintf("%s is the same as %s, within %s", row.B, row.A, words.Percent(margin))
	}
	if row.Needed == 0 {
		return fmt.Sprintf("inconclusive; %s took %s times as long as %s, but one launch does not show how launches differ",
			row.B, words.Number(row.Ratio), row.A)
	}
	return fmt.Sprintf("inconclusive after %s; %s took %s times as long as %s, and about %d launches would settle it",
		words.Count(row.Launches, "launch"), row.B, words.Number(row.Ratio), row.A, row.Needed)
}

// exceptions names the sizes that were shown to go against their range.
func exceptions(rows []contrast.Row, pooled contrast.Row) (text string) {
	for _, verdict := range []contrast.Verdict{contrast.Faster, contrast.Slower} {
		var sizes []int64
		for _, row := range rows {
			if !row.Pooled && row.Verdict == verdict && verdict != pooled.Verdict && slices.Contains(pooled.Sizes, row.Sizes[0]) {
				sizes = append(sizes, row.Sizes[0])
			}
		}
		if sizes != nil {
			text += fmt.Sprintf("; but it is %s at %s", verdict, words.List(sizes, words.Bytes))
		}
	}
	return text
}

func gate(r *report.Report, rows []contrast.Row, limit float64) {
	if r.Verdict = contrast.Gate(rows, limit); (!r.Complete || r.Untested != nil) && r.Verdict == report.Pass {
		r.Verdict = report.Incomplete
		r.Checks = append(r.Checks, report.Check{Name: "every point", Verdict: report.Incomplete, Detail: "some were not measured on every side"})
	}
	var slower, open []string
	for _, row := range rows {
		if row.Pooled && len(row.Sizes) == 1 {
			continue
		}
		name := row.B + ": " + curves.Describe(row.ID) + words.Pick(row.Kernel == contrast.Application, "", ", "+words.SizeRange(row.Sizes))
		check := report.Check{Name: name, Verdict: contrast.Gate([]contrast.Row{row}, limit), Detail: "ratio " + words.Number(row.Ratio)}
		if !math.IsNaN(row.Low) {
			check.Detail += fmt.Sprintf(" (%s to %s)", words.Number(row.Low), words.Number(row.High))
		}
		if r.Checks = append(r.Checks, check); check.Verdict == report.Fail {
			slower = append(slower, name+": "+check.Detail)
		} else if check.Verdict == report.Incomplete {
			open = append(open, name+": "+check.Detail)
		}
	}
	r.Headline = append(r.Headline, map[report.Verdict]string{
		report.Pass:       "Nothing is slower by more than " + words.Percent(limit) + ".",
		report.Fail:       "A slow-down of more than " + words.Percent(limit) + " was shown.",
		report.Incomplete: "These launches neither show nor rule out a slow-down of more than " + words.Percent(limit) + ", so the gate does not pass.",
	}[r.Verdict])
	if r.Verdict == report.Incomplete && open != nil {
		r.Conclusions = append(r.Conclusions, fmt.Sprintf("The gate needs every size and range, and is left open by %s, such as %s.", words.Count(len(open), "row"), open[0]))
	}
	if slower != nil {
		r.Findings = append(r.Findings, report.Finding{
			Kind: report.Regression, Severity: report.SeverityFail, Evidence: slower[:min(len(slower), 8)],
			Message: fmt.Sprintf("slower than %s by more than %s, in %s.", rows[0].A, words.Percent(limit), words.Count(len(slower), "row")),
		})
	}
}
