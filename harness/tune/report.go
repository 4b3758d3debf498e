package tune

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"commbench/harness/tune/race"
	"commbench/results"
	"commbench/results/contests"
	"commbench/results/report"
	"commbench/results/words"
)

// Report fills the report of a run of tune.
func Report(r *report.Report, run *results.Run) {
	tuning := run.Header.Tuning
	confirmation := race.Latest(run, contests.StageConfirmation)
	final := race.Final(run)
	r.Title = "tune"
	r.Untested = slices.Clone(tuning.Untested)

	var ranges []winner
	var charts []report.Chart
	var notes []string
	for i := range tuning.Contests {
		field := race.FieldOf(run, &tuning.Contests[i])
		if addContest(r, run, field) {
			ranges = append(ranges, winnersOf(field, final)...)
			charts = append(charts, raceCharts(field)...)
			if !field.Contest.BySize && len(field.Contest.Sizes) > 1 {
				notes = append(notes, reachNote(field.Contest))
			}
		}
	}
	section := report.Section{Title: "The winner for each range of sizes", Answers: true, Charts: charts}
	section.Table, r.Data = tables(ranges, confirmation.Doubt())
	if final != nil {
		section.Lead = []string{gainExplanation}
	}
	if run.Complete() {
		section.Notes = append(words.Distinct(notes), unconfirmed(run, confirmation)...)
		r.Metrics = metrics(final)
	}
	if run.Complete() && ranges != nil {
		r.Sections = append(r.Sections, section)
	} else {
		r.Data.Rows = nil
	}
	addMishaps(r, run)
	if application := race.ApplicationOf(run); application.Gain.Launches > 0 {
		r.Conclusions = append(r.Conclusions, applicationSentence(application, confirmation.Doubt()))
		addApplication(r, application, confirmation.Doubt())
	}
	r.Conclusions = append(r.Conclusions, cautions(tuning, race.RulesOf(final))...)
	r.Conclusions = append(r.Conclusions, closingSentence(run, len(final), r.Complete))
}

// addContest adds what went wrong in a contest, and reports whether it was raced.
func addContest(r *report.Report, run *results.Run, field *race.Field) (raced bool) {
	contest := field.Contest
	tried, proven := race.Proof(run, contest)
	if race.IsSuperseded(run, contest) {
		return false
	}
	if !proven || len(field.Failed) == len(contest.Candidates) {
		// The user asked for it, and it could not be seen.
		r.Complete = false
	}
	if tried && !proven {
		r.Findings = append(r.Findings, unheededFinding(contest.Scope))
	}
	for _, candidate := range slices.Sorted(maps.Keys(field.Failed)) {
		r.Findings = append(r.Findings, droppedFinding(contest.Scope, candidate, field.Failed[candidate].Failure))
	}
	return proven
}

// addMishaps adds what made a confirmation give up rules that had won.
func addMishaps(r *report.Report, run *results.Run) {
	for _, attempt := range race.Confirmations(run, contests.StageConfirmation) {
		if attempt.Failed != nil {
			r.Findings = append(r.Findings, failedFinding("A launch", attempt.Failed.Failure))
		} else if cell, found := attempt.Spill(); found {
			r.Findings = append(r.Findings, spillFinding(cell))
		}
	}
	if failure := race.ApplicationOf(run).Failure; failure != nil {
		finding := warning("The application did not end well with the winners, so the defaults are kept.")
		finding.Evidence = []string{failure.Message}
		r.Findings = append(r.Findings, finding)
	}
}

// unconfirmed has a note for each of the race's winners of which the confirmation kept nothing.
func unconfirmed(run *results.Run, last *race.Confirmation) (notes []string) {
	attempts := race.Confirmations(run, contests.StageConfirmation)
	if attempts == nil {
		return nil
	}
	kept, _ := last.Outcome()
	for _, rule := range attempts[0].Rules {
		isPart := func(part race.Confirmed) bool {
			return part.Scope == rule.Scope && part.From >= rule.From && part.To <= rule.To
		}
		if gain := attempts[0].Gain(rule); gain.Launches > 0 && !slices.ContainsFunc(kept, isPart) {
			notes = append(notes, unconfirmedNote(rule, gain, last.Doubt()))
		}
	}
	return notes
}

// A winner is a row of the table. Its gain is empty where the default stays.
type winner struct {
	race.Confirmed
	// from and to are the measured sizes at its ends.
	from, to int64
	shapes   []contests.Shape
}

// winnersOf divides a contest's measured sizes among the final rules and the default.
func winnersOf(field *race.Field, final []race.Confirmed) (winners []winner) {
	contest := field.Contest
	for _, bytes := range field.Measured() {
		next := winner{from: bytes, to: bytes, shapes: contest.Shapes}
		next.Scope = contest.Scope
		for _, rule := range final {
			if rule.Scope == contest.Scope && slices.Contains(race.SizesUnder(contest, rule.Rule), bytes) {
				next.Confirmed = rule
			}
		}
		if last := len(winners) - 1; last >= 0 && winners[last].Rule == next.Rule {
			winners[last].to = bytes
		} else {
			winners = append(winners, next)
		}
	}
	return winners
}

// numbers lists one number of each of some shapes.
func numbers(shapes []contests.Shape, number func(contests.Shape) int) any {
	var all []int
	for _, shape := range shapes {
		all = append(all, number(shape))
	}
	if all = words.Distinct(all); len(all) > 1 {
		return words.List(all, strconv.Itoa)
	}
	return all[0]
}

// tables returns the one table, as people read it and as programs do.
func tables(winners []winner, doubt float64) (shown, data report.Table) {
	var shownRows, dataRows []report.Row
	for _, w := range winners {
		ranks := numbers(w.shapes, func(shape contests.Shape) int { return shape.Ranks })
		ppn := numbers(w.shapes, func(shape contests.Shape) int { return shape.PPN })
		name := nameChoice(w.Scope, w.Choice)
		gain := report.Figure(w.Gain.Value())
		low, high := w.Gain.Interval(doubt)
		sizes := words.Size(w.from).String()
		if w.to != w.from {
			sizes += ".." + words.Size(w.to).String()
		}
		interval := report.CellIf(!math.IsNaN(low), words.Number(low)+".."+words.Number(high))
		shownRows = append(shownRows, report.Row{w.Kernel, ranks, ppn, sizes, name, gain, interval})
		dataRows = append(dataRows, report.Row{
			w.Kernel, ranks, ppn, w.from, w.to, name, gain, report.Figure(low), report.Figure(high),
			report.CellIf(gain != nil, w.Gain.Launches),
		})
	}
	shown = report.WithoutEmpty([]string{"kernel", "ranks", "ppn", "sizes", "winner", "gain", "interval"}, shownRows)
	return shown, report.NewTable([]string{
		"kernel", "ranks", "ppn", "from_bytes", "to_bytes", "winner", "gain", "gain_low", "gain_high", "launches",
	}, dataRows)
}

// addApplication gives programs the application's gain as one more row.
func addApplication(r *report.Report, a race.Application, doubt float64) {
	if r.Data.Rows == nil {
		return
	}
	low, high := a.Gain.Interval(doubt)
	row := report.Row{
		"application", nil, nil, nil, nil, nil,
		a.Gain.Value(), report.Figure(low), report.Figure(high), a.Gain.Launches,
	}
	r.Data = report.NewTable(r.Data.Columns, append(slices.Collect(r.Data.Rows), row))
}

func metrics(final []race.Confirmed) (all []report.Metric) {
	for _, rule := range final {
		all = append(all, report.Metric{
			Name: "tuning_gain_ratio", Help: "The default's mean time over the winner's, in fresh launches.",
			Value: rule.Gain.Value(),
			Labels: []report.Fact{
				{Name: "kernel", Value: rule.Kernel},
				{Name: "ranks", Value: strconv.Itoa(rule.Ranks)},
				{Name: "ppn", Value: strconv.Itoa(rule.PPN)},
				{Name: "from_bytes", Value: strconv.FormatInt(rule.From, 10)},
				{Name: "winner", Value: nameChoice(rule.Scope, rule.Choice)},
			},
		})
	}
	return all
}

// raceCharts show each candidate's gain in the race, on each shape.
func raceCharts(field *race.Field) (charts []report.Chart) {
	contest := field.Contest
	for _, shape := range contest.Shapes {
		chart := report.Chart{
			Title:  "The race: " + describeScope(contests.Scope{Kernel: contest.Kernel, Shape: shape}),
			XLabel: "message size", YLabel: "gain over the default", Unit: "times as fast",
			SizeAxis: true, LogY: true, Rule: 1,
			Note: "A candidate that was clearly behind at a size had only one launch there.",
		}
		for _, candidate := range contest.Candidates {
			series := raceSeries(field, candidate, shape)
			if series.Points != nil && field.Failed[candidate] == nil {
				chart.Series = append(chart.Series, series)
			}
		}
		if chart.Series != nil {
			charts = append(charts, chart)
		}
	}
	return charts
}

func raceSeries(field *race.Field, candidate string, shape contests.Shape) report.Series {
	series := report.Series{Name: nameChoice(field.Contest.Scope, candidate)}
	for _, bytes := range field.Measured() {
		cell := race.Cell{Kernel: field.Contest.Kernel, Shape: shape, Bytes: bytes}
		gain := field.MeanNs(race.Default, cell) / field.MeanNs(candidate, cell)
		if !math.IsNaN(gain) {
			series.Points = append(series.Points, report.ChartPoint{X: float64(bytes), Y: gain, Low: gain, High: gain})
		}
	}
	return series
}
