package runinfo

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"commbench/harness/notation"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// About says how a run was made.
func About(run *results.Run) []report.Fact {
	h := run.Header
	if h.Source != "" {
		return []report.Fact{{Name: "Source", Value: fmt.Sprintf("%s, %s", h.Source, words.Count(len(run.Launches), "launch"))}}
	}
	when := h.Started.Format(time.DateTime) + " UTC"
	if run.End != nil {
		when += ", for " + words.Duration(run.End.Seconds*1e6)
	}
	if len(run.Launches) > 1 {
		when += ", in " + words.Count(len(run.Launches), "launch")
	}
	facts := append(SetUp(run), report.Fact{Name: "Labels", Value: Assignments(h.Labels)},
		report.Fact{Name: "Command", Value: shellquote.Join(h.Command...)}, report.Fact{Name: "Run", Value: when + ", by commbench " + h.Version})
	return slices.DeleteFunc(facts, func(fact report.Fact) bool { return fact.Value == "" })
}

// SetUp lists what could make one run differ from another.
func SetUp(run *results.Run) (facts []report.Fact) {
	values := map[string][]string{}
	note := func(name, side, value string) {
		if side != "" && value != "" {
			value = side + ": " + value
		}
		if value != "" {
			values[name] = append(values[name], value)
		}
	}
	var hosts []string
	for _, launch := range run.Launches {
		hosts = append(hosts, launch.Hosts()...)
		if t := launch.Timing; t != nil {
			note("Library", t.Side, t.Library.String())
			note("Settings", t.Side, t.Settings)
			hosts = append(hosts, t.Hosts...)
		}
		if s := launch.Start; s != nil {
			note("Launcher", s.Side, s.Launcher)
			note("Settings", s.Side, Assignments(s.Settings))
			note("Binding", "", s.Binding)
			for _, host := range s.Hosts {
				note("Library", s.Side, host.Library.String())
				note("System", "", fmt.Sprintf("Linux %s, %s clock", host.Kernel, host.Clock))
			}
		}
	}
	if p := run.Profile; p != nil {
		note("Library", "", p.Library.String())
		for _, rank := range p.Seen {
			hosts = append(hosts, rank.Host)
		}
	}
	note("Hosts", "", notation.Compress(words.Distinct(hosts)))
	for _, name := range []string{"Library", "Launcher", "Hosts", "Binding", "Settings", "System"} {
		facts = append(facts, report.Fact{Name: name, Value: strings.Join(words.Distinct(values[name]), "\n")})
	}
	return facts
}

func Assignments(values map[string]string) string {
	var words []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		words = append(words, name+"="+values[name])
	}
	return strings.Join(words, " ")
}
