package runinfo

import (
	"fmt"
	"slices"
	"strings"

	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// A skipCause is what skips must share to be reported together.
type skipCause struct {
	// reason is empty for the forms of a suite whose functions the library lacks, since each lacks another.
	reason string
	ranks  int
	// side is set where the sides of a comparison may differ in what they skip.
	side string
}

// A skipGroup has the skips of one cause.
type skipGroup struct {
	skipCause
	forms   []results.Variant
	sizes   []int64
	reasons []string
}

func skipFindings(run *results.Run) (findings []report.Finding) {
	for _, group := range skipGroups(run) {
		findings = append(findings, report.Finding{
			Kind:     report.Skipped,
			Severity: report.SeverityWarn,
			Message:  group.message(run.Header.Suite),
		})
	}
	return findings
}

func skipGroups(run *results.Run) (groups []*skipGroup) {
	byCause := map[skipCause]*skipGroup{}
	for _, launch := range run.Launches {
		for _, skip := range launch.Skips {
			cause := causeOf(skip, launch, run.Header.Suite != nil)
			if byCause[cause] == nil {
				byCause[cause] = &skipGroup{skipCause: cause}
				groups = append(groups, byCause[cause])
			}
			byCause[cause].add(skip)
		}
	}
	return groups
}

func causeOf(skip *results.Skip, launch *results.Launch, inSuite bool) skipCause {
	cause := skipCause{reason: skip.Reason, ranks: skip.Ranks}
	if inSuite && skip.Lacking {
		cause.reason = ""
	}
	if inSuite || launch.SkippedAll() {
		cause.side = launch.Side()
	}
	return cause
}

func (g *skipGroup) add(skip *results.Skip) {
	form := results.Variant{Kernel: skip.Kernel, Options: skip.Options}
	if !slices.Contains(g.forms, form) {
		g.forms = append(g.forms, form)
	}
	if !slices.Contains(g.reasons, skip.Reason) {
		g.reasons = append(g.reasons, skip.Reason)
	}
	g.sizes = append(g.sizes, skip.Bytes)
}

// message names no ranks where every team was skipped, and no sizes where every size was.
func (g *skipGroup) message(suite []results.Variant) string {
	what := g.what(suite)
	if g.ranks > 0 {
		what += fmt.Sprintf(" on %d ranks", g.ranks)
	}
	if g.side != "" {
		what += " with " + g.side
	}
	if slices.Min(g.sizes) != results.EverySize {
		what += " at " + words.List(words.Distinct(g.sizes), words.Bytes)
	}
	reason := g.reasons[0]
	if others := len(g.reasons) - 1; others > 0 {
		reason += ", and lacks " + words.Count(others, "other function")
	}
	return fmt.Sprintf("skipped %s: %s.", what, reason)
}

func (g *skipGroup) what(suite []results.Variant) string {
	if suite != nil {
		return ListForms(g.forms, suite)
	}
	var names []string
	for _, form := range g.forms {
		names = append(names, NameForm(form))
	}
	return strings.Join(names, ", ")
}
