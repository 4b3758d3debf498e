// Package runinfo says what every kind of report says of a run: how it was made, and what went wrong with it.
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

// About says how a run was made. It leaves out what is not known.
func About(run *results.Run) []report.Fact {
	header := run.Header
	if header.Source != "" {
		launches := words.Count(len(run.Launches), "launch")
		return []report.Fact{{Name: "Source", Value: header.Source + ", " + launches}}
	}
	facts := append(SetUp(run),
		report.Fact{Name: "Cores", Value: describeSeats(run)},
		report.Fact{Name: "GPUs", Value: describeGPUs(run)},
		report.Fact{Name: "Labels", Value: Assignments(header.Labels)},
		report.Fact{Name: "Command", Value: shellquote.Join(header.Command...)},
		report.Fact{Name: "Run", Value: whenRun(run) + ", by commbench " + header.Version},
	)
	return slices.DeleteFunc(facts, func(fact report.Fact) bool { return fact.Value == "" })
}

func whenRun(run *results.Run) string {
	when := run.Header.Started.Format(time.DateTime) + " UTC"
	if run.End != nil {
		when += ", for " + words.Duration(run.End.Seconds*1e6)
	}
	if len(run.Launches) > 1 {
		when += ", in " + words.Count(len(run.Launches), "launch")
	}
	return when
}

// SetUp lists what could make one run differ from another. Every run has the same facts, though some may be empty.
func SetUp(run *results.Run) []report.Fact {
	var s setUp
	for _, launch := range run.Launches {
		s.hosts = append(s.hosts, launch.Hosts()...)
		if launch.Timing != nil {
			s.addTiming(launch.Timing)
		}
		if launch.Start != nil {
			s.addStart(launch.Start)
		}
	}
	if run.Profile != nil {
		s.addProfile(run.Profile)
	}
	return []report.Fact{
		s.libraries.fact("Library"),
		s.launchers.fact("Launcher"),
		{Name: "Hosts", Value: notation.Compress(words.Distinct(s.hosts))},
		s.bindings.fact("Binding"),
		s.settings.fact("Settings"),
		s.systems.fact("System"),
	}
}

// A setUp collects each fact over a run's launches and hosts.
type setUp struct {
	libraries, launchers, bindings, settings, systems values
	hosts                                             []string
}

func (s *setUp) addStart(start *results.Start) {
	s.launchers.addOfSide(start.Side, start.Launcher)
	s.settings.addOfSide(start.Side, Assignments(start.Settings))
	s.bindings.add(start.Binding)
	for _, host := range start.Hosts {
		s.libraries.addOfSide(start.Side, host.Library.String())
		s.systems.add(fmt.Sprintf("Linux %s, %s clock", host.Kernel, host.Clock))
	}
}

func (s *setUp) addTiming(timing *results.Timing) {
	s.libraries.addOfSide(timing.Side, timing.Library.String())
	s.settings.addOfSide(timing.Side, timing.Settings)
	s.hosts = append(s.hosts, timing.Hosts...)
}

func (s *setUp) addProfile(profile *results.Profile) {
	s.libraries.add(profile.Library.String())
	for _, rank := range profile.Seen {
		s.hosts = append(s.hosts, rank.Host)
	}
}

// values holds what one fact was in each place. An empty value is not known, and is left out.
type values []string

func (v *values) add(value string) {
	if value != "" {
		*v = append(*v, value)
	}
}

// addOfSide puts the side of a comparison, if there is one, before the value.
func (v *values) addOfSide(side, value string) {
	if side != "" && value != "" {
		value = side + ": " + value
	}
	v.add(value)
}

// fact has a line for each different value.
func (v *values) fact(name string) report.Fact {
	return report.Fact{Name: name, Value: strings.Join(words.Distinct(*v), "\n")}
}

// Assignments writes settings or labels as "name=value", in the order of their names.
func Assignments(byName map[string]string) string {
	var assignments []string
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		assignments = append(assignments, name+"="+byName[name])
	}
	return strings.Join(assignments, " ")
}
