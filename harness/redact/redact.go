// Package redact decides what a result file keeps of commands, variables and labels. Such files get mailed to vendors,
// and no list of suspect names is complete, so it keeps only what is known to be harmless.
package redact

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kballard/go-shellquote"
)

// Hidden stands in place of what is not kept.
const Hidden = "REDACTED"

var (
	// steering matches the variables that are known to steer MPI, its transports or its launcher.
	steering = regexp.MustCompile(`^((UCX|UCC|FI|PSM\d?|MPIR_CVAR|MPICH|MV2|MVP|HCOLL|HYDRA|I_MPI|` +
		`(OMPI|PMIX|PRTE)_MCA)_\w+|LD_PRELOAD|LD_LIBRARY_PATH|OMP_(NUM_THREADS|PLACES|PROC_BIND))$`)
	// suspect matches a name that says that its value is a secret. That hides even what would otherwise be kept.
	suspect = regexp.MustCompile(`(?i)token|secret|passw|passphrase|passcode|credential|bearer|authoriz|precondition|` +
		`(api|access|private|job)key|(^|[^a-z])(key|pass|pwd|pw|auth|uuid|cookie)([^a-z]|$)`)

	// wrapping matches the settings whose values are other variables, or commands.
	wrapping = regexp.MustCompile(`(?i)env_list|_agent$|_args$|_exec$`)

	variableName = regexp.MustCompile(`^[A-Z_][A-Za-z0-9_]*$`)
	number       = regexp.MustCompile(`^[-+]?(\d{1,12}|\d{0,12}\.\d{1,17})([eE][-+]?\d{1,3})?$`)
	// optionName leaves out a single dash with a value joined to it, as in -pSecret1.
	optionName = regexp.MustCompile(`^(--[A-Za-z][\w.-]{0,63}|-[A-Za-z]\d{0,6}|-[a-oq-z][a-z_-]{1,23}|` +
		`-(ppn|path|prefix|pin|prepend-rank|print-rank-map)|--|-|:)$`)
	// placing options are the launchers' own, and their values say where ranks run and how they talk.
	placing = regexp.MustCompile(`^--?(bind-to|map-by|rank-by|cpu-bind|mpi|distribution|iface)$`)
	// A naming option is followed by a variable's name, and then by its value.
	naming      = regexp.MustCompile(`^--?(g?env|g?mca|omca|pmixmca|prtemca)$`)
	urlPassword = regexp.MustCompile(`(://[^/\s:]*):[^/\s]*@`)
	credentials = regexp.MustCompile(`(?i)\b(bearer|basic) +\S+`)
)

var (
	mutex sync.Mutex
	// hiddenValues lists, for each variable or option, the values that have been hidden.
	hiddenValues = map[string][]string{}
)

// Value returns what is kept of a variable's value.
func Value(name, value string) string {
	if value == "" || steering.MatchString(name) && !suspect.MatchString(name) && !wrapping.MatchString(name) {
		return withoutCredentials(value)
	}
	return hide(name, value)
}

// hide words different values of one variable or option differently, so that the sides of a comparison still differ.
func hide(name, value string) string {
	mutex.Lock()
	defer mutex.Unlock()
	if !slices.Contains(hiddenValues[name], value) {
		hiddenValues[name] = append(hiddenValues[name], value)
	}
	if i := slices.Index(hiddenValues[name], value); i > 0 {
		return fmt.Sprintf("%s-%d", Hidden, i+1)
	}
	return Hidden
}

// Variable returns what is kept of NAME=VALUE, which may stand after a side's label and a colon.
func Variable(assignment string) string {
	labelled, value, _ := strings.Cut(assignment, "=")
	return labelled + "=" + Value(labelled[strings.LastIndex(labelled, ":")+1:], value)
}

// Label returns what is kept of a label's value. Labels are meant to be kept, so only evident secrets are not.
func Label(name, value string) string {
	if suspect.MatchString(name) {
		return Hidden
	}
	return withoutCredentials(value)
}

func withoutCredentials(text string) string {
	return credentials.ReplaceAllString(urlPassword.ReplaceAllString(text, "$1:"+Hidden+"@"), "$1 "+Hidden)
}

// Arguments returns what is kept of another program's command: option names, numbers, files that exist,
// and what steers MPI.
func Arguments(words []string) []string {
	kept := make([]string, len(words))
	at := func(i int) string {
		if i < 0 {
			return ""
		}
		return words[i]
	}
	for i, word := range words {
		name, value, assigns := strings.Cut(word, "=")
		switch {
		case naming.MatchString(at(i-2)) && !strings.Contains(at(i-1), "="):
			kept[i] = Value(settingName(at(i-2), at(i-1)), word)
		case naming.MatchString(at(i-1)) && settingWord.MatchString(settingName(at(i-1), word)):
			kept[i] = word
		case optionName.MatchString(at(i-1)) && suspect.MatchString(at(i-1)):
			kept[i] = Hidden
		case assigns && optionName.MatchString(name):
			kept[i] = name + "=" + optionValue(name, value)
		case assigns && variableName.MatchString(name) && strings.Trim(value, "=") != "":
			kept[i] = Variable(word)
		case optionName.MatchString(word):
			kept[i] = word
		default:
			kept[i] = optionValue(at(i-1), word)
		}
	}
	return kept
}

var settingWord = regexp.MustCompile(`^([A-Z][A-Z0-9_]*|(OMPI|PMIX|PRTE)_MCA_[a-z]\w*)$`)

func settingName(option, name string) string {
	if strings.HasSuffix(option, "mca") {
		return "OMPI_MCA_" + name
	}
	return name
}

// optionValue returns what is kept of a word that follows another, which may be its option.
func optionValue(before, word string) string {
	_, noFile := os.Stat(word)
	_, noProgram := exec.LookPath(word)
	switch {
	case strings.HasPrefix(before, "-") && suspect.MatchString(before):
		return Hidden
	case placing.MatchString(before), number.MatchString(word), noFile == nil, noProgram == nil:
		return word
	}
	return hide(before, word)
}

// Command returns what is kept of commbench's own arguments, of which the last few are an application's.
func Command(words []string, application int) []string {
	own := slices.Clone(words[:len(words)-application])
	for i := 0; i < len(own); i++ {
		flag, value, joined := strings.Cut(own[i], "=")
		keep := freeText[flag]
		switch {
		case keep == nil:
		case joined:
			own[i] = flag + "=" + keep(value)
		case i+1 < len(own):
			i++
			own[i] = keep(own[i])
		}
	}
	return append(own, Arguments(words[len(own):])...)
}

// freeText has the flags whose values commbench only passes on.
var freeText = map[string]func(string) string{
	"--env":           Variable,
	"--launcher":      commandLine,
	"--launcher-args": commandLine,
	"--counters-cmd":  func(string) string { return Hidden },
	"--label": func(text string) string {
		name, value, _ := strings.Cut(text, "=")
		return name + "=" + Label(name, value)
	},
}

var sideLabel = regexp.MustCompile(`^[\w.+-]+:`)

func commandLine(text string) string {
	label := sideLabel.FindString(text)
	words, err := shellquote.Split(text[len(label):])
	if err != nil {
		return Hidden
	}
	return label + strings.Join(Arguments(words), " ")
}
