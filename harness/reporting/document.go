package reporting

import (
	"errors"
	"slices"
	"strings"

	"commbench/results"
	"commbench/results/report"
)

func isAcceptance(run *results.Run) bool { return run.Header.Kind == results.KindAccept }

// document reports on an acceptance, and attaches the other results to it. The verdict stays the acceptance's.
func document(options Options, runs []*results.Run) (*report.Report, error) {
	first := slices.IndexFunc(runs, isAcceptance)
	others := slices.Delete(slices.Clone(runs), first, first+1)
	switch {
	case slices.ContainsFunc(others, isAcceptance):
		return nil, errors.New("a report has one acceptance: hold two against each other with 'commbench compare'")
	case options.View != "" || options.Networks != nil:
		return nil, errors.New("--view and --curve are for one kind of result: report that by itself")
	}
	whole, err := Report(options, runs[first])
	if err != nil {
		return nil, err
	}
	// The answers of the acceptance stay at the top, and each other result follows in one piece.
	for _, group := range byKind(others) {
		part, err := Report(options, group...)
		if err != nil {
			return nil, err
		}
		attach(whole, part, strings.Join(results.RunNames(group), ", "))
	}
	return report.Finish(whole), nil
}

// byKind gathers the runs that go side by side, and leaves each of the others by itself.
func byKind(runs []*results.Run) (groups [][]*results.Run) {
	for _, run := range runs {
		kind := run.Header.Kind
		i := slices.IndexFunc(groups, func(group []*results.Run) bool { return group[0].Header.Kind == kind })
		if i >= 0 && goesSideBySide(kind) {
			groups[i] = append(groups[i], run)
		} else {
			groups = append(groups, []*results.Run{run})
		}
	}
	return groups
}

func attach(whole, part *report.Report, name string) {
	whole.Attached = append(whole.Attached, part)
	opening := report.Section{Title: name + ": " + part.Title, Lead: slices.Concat(part.Headline, part.Conclusions)}
	whole.Sections = append(whole.Sections, opening)
	for _, section := range part.Sections {
		section.Answers = false
		section.Charts = slices.Clone(section.Charts)
		for i := range section.Charts {
			section.Charts[i].Title = name + ": " + section.Charts[i].Title
		}
		whole.Sections = append(whole.Sections, section)
	}
	for _, finding := range part.Findings {
		finding.Message = name + ": " + finding.Message
		whole.Findings = append(whole.Findings, finding)
	}
	for _, fact := range part.About {
		if !strings.Contains(fact.Name, ": ") {
			fact.Name = name + ": " + fact.Name
		}
		whole.About = append(whole.About, fact)
	}
	// Wrong data fails anything that it is part of.
	if part.Verdict == "" && report.Outcome(part) == report.Fail {
		whole.Verdict = report.Fail
		whole.Checks = append(whole.Checks, part.Checks...)
	}
}
