package analysis

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"commbench/harness/notation"
	"commbench/results"
)

// about says how a run was made.
func about(run *results.Run) []results.Fact {
	h := run.Header
	if h.Source != "" {
		return []results.Fact{{Name: "Source", Value: fmt.Sprintf("%s, %s", h.Source, count(len(run.Launches), "launch"))}}
	}
	when := h.Started.Format(time.DateTime) + " UTC"
	if run.End != nil {
		when += ", for " + duration(run.End.Seconds*1e6)
	}
	if len(run.Launches) > 1 {
		when += ", in " + count(len(run.Launches), "launch")
	}
	facts := append(setUp(run), results.Fact{Name: "Labels", Value: assignments(h.Labels)},
		results.Fact{Name: "Command", Value: shellquote.Join(h.Command...)}, results.Fact{Name: "Run", Value: when + ", by commbench " + h.Version})
	return slices.DeleteFunc(facts, func(fact results.Fact) bool { return fact.Value == "" })
}

// setUp lists what could make one run differ from another.
func setUp(run *results.Run) (facts []results.Fact) {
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
			note("Settings", s.Side, assignments(s.Settings))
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
	note("Hosts", "", notation.Compress(distinct(hosts)))
	for _, name := range []string{"Library", "Launcher", "Hosts", "Binding", "Settings", "System"} {
		facts = append(facts, results.Fact{Name: name, Value: strings.Join(distinct(values[name]), "\n")})
	}
	return facts
}

func assignments(values map[string]string) string {
	var words []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		words = append(words, name+"="+values[name])
	}
	return strings.Join(words, " ")
}
