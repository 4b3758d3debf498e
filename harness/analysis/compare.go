package analysis

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"commbench/harness/analysis/contrast"
	"commbench/results"
)

func reportInterleaved(r *results.Report, run *results.Run) {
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
		r.Headline = append(r.Headline, fmt.Sprintf("%s a side, interleaved in random order.", count(len(sides[0].Launches), "launch")))
	}
	reportLibraries(r, run)
}

// sideFindings says what spoilt one side's measurements. A few stalls do not: they move no median.
func sideFindings(side string, run *results.Run) (findings []results.Finding) {
	curves := slices.DeleteFunc(curvesOf(run, ""), (*curve).imported)
	stalling := spots(curves, func(s spot) bool { return 10*s.stalls > s.Count })
	for _, f := range curveFindings(curves, run) {
		if f.Message = side + ": " + f.Message; f.Severity != results.SeverityInfo || stalling != nil {
			findings = append(findings, f)
		}
	}
	return findings
}

// uncompared lists what was asked for and is in no row.
func uncompared(sides []contrast.Side, runs ...*results.Run) (what []string) {
	if missing := unmatched(sides); missing > 0 {
		what = append(what, fmt.Sprintf("%s of %s that another side lacks", count(missing, "point"), sides[0].Label))
	}
	if slices.ContainsFunc(runs, func(run *results.Run) bool {
		return slices.ContainsFunc(run.Launches, func(launch *results.Launch) bool { return launch.Skips != nil })
	}) {
		what = append(what, "the points that were skipped")
	}
	return what
}

// reportLibraries says what each side ran on, and which sides are the same.
func reportLibraries(r *results.Report, run *results.Run) {
	rules := run.Header.Comparison
	libraries, settings, unlinked := map[string]results.Library{}, map[string]string{}, map[string]bool{}
	for _, launch := range run.Launches {
		if s := launch.Start; s != nil {
			libraries[s.Side], settings[s.Side] = s.Hosts[0].Library, s.Launcher+assignments(s.Settings)
		} else if t := launch.Timing; t != nil {
			libraries[t.Side], settings[t.Side], unlinked[t.Side] = t.Library, t.Settings, t.Unlinked
		}
	}
	for i, b := range rules.Sides {
		if libraries[b].Path != "" {
			r.Headline = append(r.Headline, b+pick(unlinked[b], " was given ", " loaded ")+libraries[b].String())
		}
		if unlinked[b] {
			r.Findings = append(r.Findings, results.Finding{
				Kind: results.Mismatch, Severity: results.SeverityWarn, Message: b + ": the program is linked to no shared MPI library, so nothing shows that it used the preloaded one.",
				Next: "A script's programs use it if they are linked dynamically, for its ABI. 'commbench profile' shows which library a command calls.",
			})
		}
		for _, a := range rules.Sides[:i] {
			if libraries[a].Path == "" || libraries[a] != libraries[b] {
				continue
			}
			f := results.Finding{Kind: results.SameLibrary, Severity: results.SeverityInfo, Message: fmt.Sprintf("%s and %s loaded the same library, and differ in their settings alone.", a, b)}
			if settings[a] == settings[b] {
				f.Severity, f.Message = results.SeverityWarn, fmt.Sprintf("%s and %s loaded the same library with the same settings: this compares a build with itself.", a, b)
				f.Next = "If that is not what you meant, check each side's --mpi, and LD_PRELOAD."
			}
			r.Findings = append(r.Findings, f)
		}
	}
}

// reportContrast lays out the rows of a comparison, and judges its gate.
func reportContrast(r *results.Report, rows []contrast.Row, rules results.Comparison) {
	r.Title = "compare " + strings.Join(rules.Sides, ", ")
	var data []results.Row
	for len(rows[len(data):]) > 0 {
		first := rows[len(data)]
		curve := rows[len(data):]
		if end := slices.IndexFunc(curve, func(row contrast.Row) bool { return row.Curve != first.Curve || row.B != first.B }); end > 0 {
			curve = curve[:end]
		}
		r.Sections = append(r.Sections, contrastSection(curve))
		r.Conclusions = append(r.Conclusions, contrastSentences(curve, rules.Margin)...)
		for _, row := range curve {
			data = append(data, pick(row.Pooled, nil, results.Row{
				row.Kernel, string(row.Locality), only(row.Ranks > 0, row.Ranks), row.A, row.B, only(row.Kernel != contrast.Application, row.Sizes[0]),
				row.Ratio, figure(row.Low), figure(row.High), string(row.Verdict),
				row.TimeA, row.TimeB, row.Launches, only(row.Needed > 0, row.Needed), only(row.PPN > 0, row.PPN), row.Algorithm,
			}))
		}
	}
	r.Data = results.NewTable(strings.Split("kernel,locality,ranks,a,b,bytes,ratio,ratio_low,ratio_high,verdict,a_us,b_us,launches,launches_needed,ppn,algorithm", ","),
		slices.DeleteFunc(data, func(row results.Row) bool { return row == nil }))
	if rules.FailIfSlower != nil {
		gate(r, rows, *rules.FailIfSlower)
	}
}

func contrastSection(rows []contrast.Row) results.Section {
	first := rows[0]
	application := first.Kernel == contrast.Application
	series := results.Series{Name: first.B + " over " + first.A + ": " + describe(first.Curve)}
	section := results.Section{Title: series.Name}
	var table []results.Row
	for _, row := range rows {
		label := results.Size(row.Sizes[0]).String()
		switch known := !math.IsNaN(row.Low); {
		case row.Pooled && len(row.Sizes) == 1:
			continue
		case row.Pooled:
			label += ".." + results.Size(row.Sizes[len(row.Sizes)-1]).String() + " pooled"
		default:
			series.Points = append(series.Points, results.ChartPoint{X: float64(row.Sizes[0]), Y: row.Ratio, Low: pick(known, row.Low, row.Ratio), High: pick(known, row.High, row.Ratio)})
		}
		scale := pick(application, 1e6, 1)
		table = append(table, results.Row{
			only(!application, label), only(!row.Pooled, row.TimeA/scale), only(!row.Pooled, row.TimeB/scale), row.Ratio,
			only(!math.IsNaN(row.Low), number(row.Low)+".."+number(row.High)), string(row.Verdict), only(row.Needed > 0, row.Needed),
		})
	}
	unit := pick(application, " s", " us")
	section.Table = withoutEmpty([]string{"size", first.A + unit, first.B + unit, "ratio", "interval", "verdict", "launches to settle"}, table)
	section.Charts = []results.Chart{{
		Title: "Ratio of times", XLabel: pick(application, "", "message size"), YLabel: "ratio (below 1 is faster)", SizeAxis: true, LogY: true, Rule: 1, Series: []results.Series{series},
	}}
	return section
}

// contrastSentences has one for each range of sizes, and one for each crossover.
func contrastSentences(rows []contrast.Row, margin float64) (sentences []string) {
	var decided *contrast.Row
	for _, row := range rows {
		where := describe(row.Curve) + pick(row.Kernel == contrast.Application, "", ", "+spanOf(row.Sizes))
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
				describe(row.Curve), sizeText(decided.Sizes[0]), row.B, decided.Verdict, sizeText(row.Sizes[0]), row.Verdict))
		}
		decided = &row
	}
	return sentences
}

func contrastVerdict(row contrast.Row, margin float64) string {
	switch row.Verdict {
	case contrast.Faster:
		return fmt.Sprintf("%s is faster than %s, by a factor of %s (%s to %s)", row.B, row.A, number(1/row.Ratio), number(1/row.High), number(1/row.Low))
	case contrast.Slower:
		return fmt.Sprintf("%s is slower than %s, by a factor of %s (%s to %s)", row.B, row.A, number(row.Ratio), number(row.Low), number(row.High))
	case contrast.Same:
		return fmt.Sprintf("%s is the same as %s, within %s", row.B, row.A, percent(margin))
	}
	if row.Needed == 0 {
		return fmt.Sprintf("inconclusive; %s took %s times as long as %s, but one launch does not show how launches differ",
			row.B, number(row.Ratio), row.A)
	}
	return fmt.Sprintf("inconclusive after %s; %s took %s times as long as %s, and about %d launches would settle it",
		count(row.Launches, "launch"), row.B, number(row.Ratio), row.A, row.Needed)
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
			text += fmt.Sprintf("; but it is %s at %s", verdict, list(sizes, sizeText))
		}
	}
	return text
}

func gate(r *results.Report, rows []contrast.Row, limit float64) {
	if r.Verdict = contrast.Gate(rows, limit); (!r.Complete || r.Untested != nil) && r.Verdict == results.Pass {
		r.Verdict = results.Incomplete
		r.Checks = append(r.Checks, results.Check{Name: "every point", Verdict: results.Incomplete, Detail: "some were not measured on every side"})
	}
	var slower, open []string
	for _, row := range rows {
		if row.Pooled && len(row.Sizes) == 1 {
			continue
		}
		name := row.B + ": " + describe(row.Curve) + pick(row.Kernel == contrast.Application, "", ", "+spanOf(row.Sizes))
		check := results.Check{Name: name, Verdict: contrast.Gate([]contrast.Row{row}, limit), Detail: "ratio " + number(row.Ratio)}
		if !math.IsNaN(row.Low) {
			check.Detail += fmt.Sprintf(" (%s to %s)", number(row.Low), number(row.High))
		}
		if r.Checks = append(r.Checks, check); check.Verdict == results.Fail {
			slower = append(slower, name+": "+check.Detail)
		} else if check.Verdict == results.Incomplete {
			open = append(open, name+": "+check.Detail)
		}
	}
	r.Headline = append(r.Headline, map[results.Verdict]string{
		results.Pass:       "Nothing is slower by more than " + percent(limit) + ".",
		results.Fail:       "A slow-down of more than " + percent(limit) + " was shown.",
		results.Incomplete: "These launches neither show nor rule out a slow-down of more than " + percent(limit) + ", so the gate does not pass.",
	}[r.Verdict])
	if r.Verdict == results.Incomplete && open != nil {
		r.Conclusions = append(r.Conclusions, fmt.Sprintf("The gate needs every size and range, and is left open by %s, such as %s.", count(len(open), "row"), open[0]))
	}
	if slower != nil {
		r.Findings = append(r.Findings, results.Finding{
			Kind: results.Regression, Severity: results.SeverityFail, Evidence: slower[:min(len(slower), 8)],
			Message: fmt.Sprintf("slower than %s by more than %s, in %s.", rows[0].A, percent(limit), count(len(slower), "row")),
		})
	}
}
