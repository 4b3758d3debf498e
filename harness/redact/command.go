package redact

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
)

// freeText has the flags whose values commbench only passes on, each with the function that says what is kept.
var freeText = map[string]func(string) string{
	"--env":           Variable,
	"--launcher":      commandLine,
	"--launcher-args": commandLine,
	"--counters-cmd":  func(string) string { return Hidden },
	"--label":         labelAssignment,
}

var sideLabel = regexp.MustCompile(`^[\w.+-]+:`)

// Command returns what is kept of commbench's own arguments, of which the last few are an application's.
func Command(words []string, applicationWords int) []string {
	own := slices.Clone(words[:len(words)-applicationWords])
	for i := 0; i < len(own); i++ {
		flag, value, isJoined := strings.Cut(own[i], "=")
		keep, isFreeText := freeText[flag]
		if !isFreeText {
			continue
		}
		if isJoined {
			own[i] = flag + "=" + keep(value)
		} else if i+1 < len(own) {
			i++
			own[i] = keep(own[i])
		}
	}
	return append(own, Arguments(words[len(own):])...)
}

func labelAssignment(text string) string {
	name, value, _ := strings.Cut(text, "=")
	return name + "=" + Label(name, value)
}

// commandLine returns what is kept of a command in one string, which may stand after a side's label.
func commandLine(text string) string {
	label := sideLabel.FindString(text)
	words, err := shellquote.Split(text[len(label):])
	if err != nil {
		return Hidden
	}
	return label + strings.Join(Arguments(words), " ")
}
