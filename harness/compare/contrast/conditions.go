package contrast

import (
	"regexp"
	"slices"

	"github.com/kballard/go-shellquote"

	"commbench/harness/curves"
	"commbench/harness/runinfo"
	"commbench/results"
	"commbench/results/report"
)

// A Build is what one side of an interleaved comparison ran on. Its library has no path if it never started.
type Build struct {
	Side    string
	Library results.Library
	// Unlinked says that an application was given the library, and is linked to no shared MPI library.
	Unlinked bool

	settings string
}

// Builds returns what each side ran on in its latest launch.
func Builds(run *results.Run) []Build {
	var builds []Build
	for _, side := range run.Header.Comparison.Sides {
		build := Build{Side: side}
		for _, launch := range LaunchesOf(run, side) {
			build.adopt(launch)
		}
		builds = append(builds, build)
	}
	return builds
}

func (b *Build) adopt(launch *results.Launch) {
	switch {
	case launch.Start != nil:
		b.Library = launch.Start.Hosts[0].Library
		b.settings = launch.Start.Launcher + runinfo.Assignments(launch.Start.Settings)
	case launch.Timing != nil:
		b.Library = launch.Timing.Library
		b.settings = launch.Timing.Settings
		b.Unlinked = launch.Timing.Unlinked
	}
}

// HasLibrary reports whether the side's library is known.
func (b Build) HasLibrary() bool { return b.Library.Path != "" }

// SameLibrary reports whether two sides are known to have loaded one library.
func (b Build) SameLibrary(other Build) bool { return b.HasLibrary() && b.Library == other.Library }

// SameSettings reports whether two sides had the same launcher and variables.
func (b Build) SameSettings(other Build) bool { return b.settings == other.settings }

// StallsMatter reports whether some size of a side's curves stalled often enough to move its median.
func StallsMatter(measured []*curves.Curve) bool {
	stallsOften := func(s *curves.Size) bool { return stallsOneIn*s.Stalls > s.Count }
	return slices.ContainsFunc(measured, func(c *curves.Curve) bool {
		return slices.ContainsFunc(c.Sizes, stallsOften)
	})
}

// A Difference is one fact of the set-up in which a saved run differs from the first. A value may be empty.
type Difference struct {
	Fact string
	// Run is the index of the run that differs.
	Run                int
	InFirst, InThisRun string
}

// savingFlags matches the flags that say only how a result was kept and shown.
var savingFlags = regexp.MustCompile(` (--force|(-o|--output|--format|--plot|--label|--launches)[ =]('[^']*'|\S)+)`)

// Differences lists what else differed between saved runs. Another benchmark's output does not say how it was set up.
func Differences(runs []*results.Run) []Difference {
	if IsImported(runs[0]) {
		return nil
	}
	first := setUp(runs[0])
	var differences []Difference
	for i, run := range runs {
		if IsImported(run) {
			continue
		}
		for k, fact := range setUp(run) {
			if fact != first[k] {
				difference := Difference{Fact: fact.Name, Run: i, InFirst: first[k].Value, InThisRun: fact.Value}
				differences = append(differences, difference)
			}
		}
	}
	return differences
}

// setUp has the same facts, in the same order, for every run.
func setUp(run *results.Run) []report.Fact {
	command := savingFlags.ReplaceAllString(shellquote.Join(run.Header.Command...), "")
	return append(runinfo.SetUp(run), report.Fact{Name: "Command", Value: command})
}
