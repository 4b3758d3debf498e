package contrast

import (
	"fmt"
	"math"

	"commbench/results/report"
	"commbench/results/words"
)

const (
	noiseSentence = "Each side is one run, so a difference in time may be noise. " +
		"To test it, profile each side a few times. " +
		"For two libraries or settings, 'commbench compare' with -- PROGRAM repeats the runs in turn."
	unitsNote = "Calls and bytes are summed over the ranks. Seconds are those of the average rank."
	movedNote = "A site that has moved was matched by its function, its order in the file, and its counts. " +
		"That is a guess, which the table of functions does not depend on."
)

// describeTimes gives two times, and how far the second is from the first.
func describeTimes(a, b float64) string {
	text := fmt.Sprintf("from %s to %s", words.Seconds(a), words.Seconds(b))
	if a == 0 || a == b {
		return text
	}
	direction := "more"
	if b < a {
		direction = "less"
	}
	return fmt.Sprintf("%s (%s %s)", text, words.Percent(math.Abs(b-a)/a), direction)
}

func (c *contrast) headline(names []string) []string {
	times := "The run's time went " + describeTimes(c.a.runSeconds, c.b.runSeconds)
	if c.timed {
		times += ", and the average rank's time in MPI " + describeTimes(c.a.total.seconds, c.b.total.seconds)
	}
	return []string{
		fmt.Sprintf("A is %s, with %s. B is %s, with %s.",
			names[0], words.Count(c.a.Ranks, "rank"), names[1], words.Count(c.b.Ranks, "rank")),
		times + ".",
		fmt.Sprintf("The bytes went from %d to %d, and the calls from %d to %d.",
			c.a.total.bytes, c.b.total.bytes, c.a.total.calls, c.b.total.calls),
	}
}

func (c *contrast) unit() string {
	if c.bySite {
		return "site"
	}
	return "function"
}

func (c *contrast) conclusions() []string {
	sentences := []string{c.describeCounts()}
	if c.timed && len(c.changes) > 0 && c.changes[0].difference().seconds != 0 {
		largest := c.changes[0]
		sentences = append(sentences, fmt.Sprintf("The time differs most in %s: %s.",
			describeSite(largest), describeTimes(largest.before().seconds, largest.after().seconds)))
	}
	return append(sentences, noiseSentence)
}

func (c *contrast) describeCounts() string {
	recounted := c.recounted()
	if len(recounted) == 0 {
		text := "Every " + c.unit() + " has the same calls and bytes"
		if c.a.total.calls != c.b.total.calls {
			text += ", except for how often it polled"
		}
		return text + "."
	}
	largest := recounted[0]
	a, b := largest.before(), largest.after()
	return fmt.Sprintf("Calls or bytes differ for %d of %s (%d new, %d gone), and most in %s: "+
		"from %s of %s in all to %s of %s.",
		len(recounted), words.Count(len(c.changes), c.unit()), c.countOf(came), c.countOf(went), describeSite(largest),
		words.Count(a.calls, "call"), words.Volume(a.bytes), words.Count(b.calls, "call"), words.Volume(b.bytes))
}

func describeSite(c change) string {
	s := c.either()
	if s.name == "" {
		return s.function
	}
	return s.function + " at " + s.name
}

// describePlace is a site's name in a table, with what became of it.
func describePlace(c change) string {
	switch c.fate() {
	case stayed:
		return c.b.name
	case moved:
		return c.b.name + " (was " + c.a.name + ")"
	}
	return fmt.Sprintf("%s (%s)", c.either().name, c.fate())
}

func finding(kind report.FindingKind, severity report.Severity, format string, args ...any) report.Finding {
	return report.Finding{Kind: kind, Severity: severity, Message: fmt.Sprintf(format, args...)}
}

// findings are what makes the two profiles less comparable.
func (c *contrast) findings() []report.Finding {
	findings := append(c.a.lacks(), c.b.lacks()...)
	warn := func(format string, args ...any) {
		findings = append(findings, finding(report.Mismatch, report.SeverityWarn, format, args...))
	}
	if c.a.Ranks != c.b.Ranks {
		warn("A has %s and B has %d, which by itself changes the sums of calls and bytes.",
			words.Count(c.a.Ranks, "rank"), c.b.Ranks)
	}
	if c.a.Jobs != c.b.Jobs {
		warn("A sums %s and B sums %d.", words.Count(c.a.Jobs, "MPI job"), c.b.Jobs)
	}
	if c.a.Synced != c.b.Synced {
		warn("only one side was made with --sync, whose barriers change the times.")
	}
	return findings
}

// lacks says what one profile does not have.
func (s *side) lacks() (findings []report.Finding) {
	add := func(kind report.FindingKind, severity report.Severity, format string) {
		findings = append(findings, finding(kind, severity, format, s.label))
	}
	if s.isPartial() {
		add(report.Unfinished, report.SeverityWarn,
			"%s has the counts of only a part of its run, so any difference may be due to what is missing.")
	}
	if !s.Timed {
		add(report.Skipped, report.SeverityInfo, "%s was made with --counts-only, so no call's time is compared.")
	}
	if s.sites == nil {
		add(report.Skipped, report.SeverityInfo, "%s has no sites, so only functions are compared.")
	}
	if s.Synced && s.sites == nil {
		add(report.Mismatch, report.SeverityWarn, "the functions of %s lack the time that --sync waited.")
	}
	return findings
}
