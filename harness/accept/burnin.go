package accept

import (
	"fmt"
	"slices"
	"time"

	"commbench/harness/accept/claim"
	"commbench/harness/accept/watch"
	"commbench/harness/notation"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// window completes a word such as "happened". It gives the date once, unless the window passes midnight.
func window(from, to time.Time) string {
	from, to = from.UTC(), to.UTC()
	layout := time.TimeOnly
	if from.Format(time.DateOnly) != to.Format(time.DateOnly) {
		layout = time.DateTime
	}
	if to.Sub(from) < time.Second {
		return "at " + from.Format(time.DateTime) + " UTC"
	}
	return fmt.Sprintf("from %s to %s UTC", from.Format(time.DateTime), to.Format(layout))
}

func lasting(from, to time.Time) string { return to.Sub(from).Round(time.Second).String() }

var troubles = map[results.Symptom]string{
	results.SymptomBandwidth: "was slow",
	results.SymptomLatency:   "had a high latency",
	results.SymptomLoss:      "lost packets",
	results.SymptomSilence:   "fell silent",
}

func (w wording) describeBurnIn(f claim.Finding) text {
	switch cause := f.Cause.(type) {
	case watch.Spells:
		return describeSpells(cause)
	case watch.Strays:
		return text{
			message: fmt.Sprintf("%s lost a packet during the burn-in, and none when retested, in %s.",
				words.Count(cause.Count, "pair"), words.Count(cause.Trips, "small round trip")),
			evidence: sharedHosts(f),
			next:     "Read the switches' error and drop counters.",
		}
	case watch.Dips:
		return text{
			message: fmt.Sprintf("%s fell below %s of the usual bandwidth, too briefly for the retests to confirm it.",
				words.Count(cause.Count, "stream"), words.Percent(watch.DipShare)),
			evidence: append(sharedHosts(f), "that happened "+window(cause.From, cause.To)),
			next:     "Look in the logs of the hosts and switches, and for other traffic at that time.",
		}
	}
	return text{}
}

func sharedHosts(f claim.Finding) []string {
	if len(f.Suspects) == 0 {
		return nil
	}
	return []string{"nearly all of those pairs had " + notation.Compress(f.Suspects)}
}

func describeSpells(spells watch.Spells) text {
	first := spells[0]
	t := text{
		message:  fmt.Sprintf("%s %s %s", subjectOf(first), troubles[first.Symptom], window(first.From, first.To)),
		evidence: examples(spells, describeSpell),
		next:     "Look in the logs of the hosts and switches at that time: temperatures, link events and other work.",
	}
	later := len(spells) - 1 + spells[len(spells)-1].Returns
	if later > 0 {
		t.message += ", and " + words.Count(later, "more time")
	}
	t.message += "."
	switch {
	case first.Symptom == results.SymptomSilence:
		t.evidence = append(t.evidence, "nothing could be retested meanwhile, so a host or a switch may be at fault")
	case len(first.Hosts) == 1:
		t.evidence = append(t.evidence, "that followed it to other partners, while a pair without it was healthy")
	default:
		t.evidence = append(t.evidence, "confirmed in retests, with nothing else running")
	}
	return t
}

func subjectOf(s *results.Spell) string {
	switch len(s.Hosts) {
	case 0:
		return "the whole cluster"
	case 1:
		return s.Hosts[0]
	}
	return "the path between " + notation.Compress(s.Hosts)
}

func describeSpell(s *results.Spell) string {
	phrase := fmt.Sprintf("for %s, %s", lasting(s.From, s.To), window(s.From, s.To))
	if figures := spellFigures(s); figures != "" {
		phrase += ": " + figures
	}
	switch {
	case !s.GoodAgain.IsZero():
		phrase += "; it was next seen healthy at " + s.GoodAgain.UTC().Format(time.TimeOnly)
	case !s.Over:
		phrase += "; it had not recovered when it was last measured"
	}
	return phrase
}

func spellFigures(s *results.Spell) string {
	switch s.Symptom {
	case results.SymptomBandwidth:
		return fmt.Sprintf("%s MB/s against its usual %s", words.Number(s.Mean), words.Number(s.Usual))
	case results.SymptomLatency:
		return fmt.Sprintf("%s against its usual %s", words.Duration(s.Mean), words.Duration(s.Usual))
	case results.SymptomLoss:
		return "about " + words.Percent(s.Mean) + " of round trips"
	default:
		return ""
	}
}

func (w wording) burnInHeadline() []string {
	if w.Log == nil || w.Log.Watches == nil {
		return nil
	}
	from, to := w.Log.Window()
	usualS, worstS := w.Log.Missable()
	return []string{
		fmt.Sprintf("The burn-in watched the hosts for %s, %s.", lasting(from, to), window(from, to)),
		fmt.Sprintf("It could have missed a host's spell of up to %.1f s, or of up to %.1f s at its slowest. "+
			"It does not see a spell in which a host keeps %s of its bandwidth.",
			usualS, worstS, words.Percent(watch.SlowShare)),
	}
}

func (w wording) burnInSections() []report.Section {
	if w.Log == nil || w.Log.Watches == nil {
		return nil
	}
	sections := []report.Section{{Charts: []report.Chart{w.burnInChart()}}}
	if w.Log.Spells == nil {
		return sections
	}
	type spell = *results.Spell
	columns := []report.Column[spell]{
		{Name: "from (UTC)", Cell: func(s spell) any { return s.From.UTC().Format(time.DateTime) }},
		{Name: "lasting", Cell: func(s spell) any { return lasting(s.From, s.To) }},
		{Name: "where", Cell: func(s spell) any { return subjectOf(s) }},
		{Name: "symptom", Cell: func(s spell) any { return string(s.Symptom) }},
		{Name: "figures", Cell: func(s spell) any { return spellFigures(s) }},
	}
	table := report.TableOf(columns, slices.Values(w.Log.Spells))
	return append(sections, report.Section{Title: "Spells", Table: table, Answers: true})
}

func (w wording) burnInChart() report.Chart {
	began, _ := w.Log.Window()
	median := report.Series{Name: "median stream"}
	lowest := report.Series{Name: "slowest stream"}
	for _, span := range w.Log.Watches {
		seconds := span.To.Sub(began).Seconds()
		at := func(y float64) report.ChartPoint { return report.ChartPoint{X: seconds, Y: y, Low: y, High: y} }
		median.Points = append(median.Points, at(span.MedianMBPerS))
		lowest.Points = append(lowest.Points, at(span.LowestMBPerS))
	}
	return report.Chart{
		Title:  "Bandwidth during the burn-in",
		XLabel: "seconds",
		YLabel: "MB/s",
		Series: []report.Series{median, lowest},
	}
}
