package tune

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"commbench/harness/tune/race"
	"commbench/kernels/catalog"
	"commbench/results"
	"commbench/results/contests"
	"commbench/results/report"
	"commbench/results/words"
)

const gainExplanation = "A gain is the default's mean time over the winner's, stalls included, in fresh launches."

// nameChoice names a candidate of a scope.
func nameChoice(scope contests.Scope, choice string) string {
	limit, err := strconv.ParseInt(choice, 10, 64)
	switch {
	case choice == race.Default:
		return "default"
	case choice == "default":
		// Open MPI has an algorithm of this name, which is not its own choice.
		return "algorithm 'default'"
	case scope.EagerLimit != "" && err == nil:
		return "eager limit " + words.Size(limit).String()
	}
	return choice
}

func describeScope(scope contests.Scope) string {
	text := scope.Kernel
	if scope.Ranks > 0 {
		text += " on " + words.Count(scope.Ranks, "rank")
	}
	if scope.PPN > 0 {
		text += fmt.Sprintf(" (%d a host)", scope.PPN)
	}
	return text
}

func describeRule(rule contests.Rule) string {
	choice := nameChoice(rule.Scope, rule.Choice)
	var sizes string
	switch kernel := catalog.Find(rule.Kernel); {
	case rule.EagerLimit != "":
		return choice + " for every message"
	case rule.To == contests.NoEnd && kernel != nil && !kernel.MovesData():
	case rule.To == contests.NoEnd:
		sizes = " at every size"
	default:
		sizes = " " + words.SizeRange(words.Distinct([]int64{rule.From, rule.To}))
	}
	return choice + " for " + describeScope(rule.Scope) + sizes
}

func describeGain(gain race.Gain, doubt float64) string {
	low, high := gain.Interval(doubt)
	if gain.Launches < 2 {
		return words.Number(gain.Value()) + " times as fast"
	}
	return fmt.Sprintf("%s times as fast (%s to %s)", words.Number(gain.Value()), words.Number(low), words.Number(high))
}

func warning(message string) report.Finding {
	return report.Finding{Kind: report.Skipped, Severity: report.SeverityWarn, Message: message}
}

// whatHappened says what a fault did to a launch.
func whatHappened(fault *results.Fault) string {
	switch fault.Kind {
	case results.FaultCorruption:
		return "gave wrong data"
	case results.FaultHang, results.FaultOverdue:
		return "hung"
	case results.FaultDied:
		return "crashed"
	}
	return "did not start"
}

func droppedFinding(scope contests.Scope, candidate string, fault *results.Fault) report.Finding {
	finding := warning(fmt.Sprintf("%s was dropped for %s, because it %s.",
		nameChoice(scope, candidate), describeScope(scope), whatHappened(fault)))
	finding.Evidence = []string{fault.Message}
	return finding
}

func failedFinding(what string, fault *results.Fault) report.Finding {
	finding := warning(fmt.Sprintf("%s %s with the winners, so some were left out.", what, whatHappened(fault)))
	finding.Evidence = []string{fault.Message}
	return finding
}

func spillFinding(cell race.Cell) report.Finding {
	return warning(fmt.Sprintf("%s on %s at %s has no rule, and was still slower with the winners, "+
		"so some were left out.",
		cell.Kernel, words.Count(cell.Shape.Ranks, "rank"), words.Bytes(cell.Bytes)))
}

func unheededFinding(scope contests.Scope) report.Finding {
	finding := warning(describeScope(scope) + " was not tuned, because the library does not heed the setting: " +
		"it ran on with a choice that does not exist.")
	finding.Kind = report.Unfinished
	finding.Next = "Something else in the library takes these calls, such as hcoll, UCC or a PMPI tool. " +
		"Switch it off and tune again, and use 'commbench compare' to see whether it is the faster one."
	if scope.EagerLimit != "" {
		finding.Message = "the eager limit was not tuned, because the transport in use does not heed " +
			scope.EagerLimit + ": it ran on with a limit that cannot be."
		finding.Next = "Try the transport's own variable with 'commbench compare pingpong' and --env."
	}
	return finding
}

func unconfirmedNote(rule contests.Rule, gain race.Gain, doubt float64) string {
	text := fmt.Sprintf("%s won the race, but is not confirmed: in fresh launches it was %s.",
		describeRule(rule), describeGain(gain, doubt))
	if gain.IsWorthARule() {
		text += fmt.Sprintf(" A run with --launches %d may settle it.", moreLaunchesFactor*gain.Launches)
	}
	return text
}

// cautions says where some rules are wrong to use, and where they reach less far than a reader may think.
func cautions(tuning *contests.Tuning, rules []contests.Rule) (sentences []string) {
	for _, rule := range rules {
		contest := tuning.Contest(rule.Scope)
		if slices.Contains(contest.Reordering, rule.Choice) {
			sentences = append(sentences, fmt.Sprintf("%s gives %s a wrong result for an operation that does not "+
				"commute. Use these settings only for programs that create none.", rule.Choice, rule.Kernel))
		}
		if contest.BySize && rule.From == rule.To && len(contest.Sizes) == 1 {
			sentences = append(sentences, fmt.Sprintf("A rule for one size holds for exactly %d bytes. "+
				"If your program's sizes are others, tune a range of sizes, or give --profile.", rule.From))
		}
	}
	return words.Distinct(sentences)
}

// reachNote says why a contest that has one choice for all sizes was measured at them all.
func reachNote(contest *contests.Contest) string {
	if contest.EagerLimit == "" {
		return "The library takes one choice for all sizes of " + contest.Kernel + ", so the usual sizes were measured."
	}
	text := "The eager limit is " + contest.EagerLimit
	if contest.DefaultLimit > 0 {
		text += ", and its default is " + words.Bytes(contest.DefaultLimit)
	}
	return text + ". It applies to every message, so all these sizes were measured, with limits of " + eagerLimits + "."
}

func applicationSentence(a race.Application, doubt float64) string {
	text := fmt.Sprintf("The application took %s with the settings and %s without, which is %s.",
		words.Seconds(a.Gain.TunedTime), words.Seconds(a.Gain.DefaultTime), describeGain(a.Gain, doubt))
	switch {
	case a.Slower:
		return text + " It is slower, so the defaults are kept."
	case !a.Faster:
		return text + " Its launches do not show a gain."
	}
	return text
}

// closingSentence says what has become of the settings.
func closingSentence(run *results.Run, rules int, allRaced bool) string {
	folder := run.Header.Tuning.Folder
	script := shellquote.Join(filepath.Join(folder, ScriptName))
	if !strings.Contains(script, "/") {
		script = "./" + script
	}
	switch {
	case !run.Complete():
		return "The run did not reach its end, so no settings were written."
	case rules == 0 && !allRaced:
		return "Not all could be tried, and no setting was confirmed."
	case rules == 0 && folder == "":
		return "Nothing was shown to beat the library's defaults."
	case rules == 0:
		return "Nothing was shown to beat the library's defaults, so " + script + " sets nothing."
	case folder == "":
		return "To have these settings written, give --settings a folder."
	}
	return "To use these settings, put this line before mpiexec or srun:  . " + script
}
