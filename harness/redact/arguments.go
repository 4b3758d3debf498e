package redact

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
)

var (
	variableName = regexp.MustCompile(`^[A-Z_][A-Za-z0-9_]*$`)
	number       = regexp.MustCompile(`^[-+]?(\d{1,12}|\d{0,12}\.\d{1,17})([eE][-+]?\d{1,3})?$`)
	// optionName leaves out a single dash with a value joined to it, as in -pSecret1.
	optionName = regexp.MustCompile(`^(--[A-Za-z][\w.-]{0,63}|-[A-Za-z]\d{0,6}|-[a-oq-z][a-z_-]{1,23}|` +
		`-(ppn|path|prefix|pin|prepend-rank|print-rank-map)|--|-|:)$`)
	// placing options are the launchers' own, and their values say where ranks run and how they talk.
	placing = regexp.MustCompile(`^--?(bind-to|map-by|rank-by|cpu-bind|mpi|distribution|iface)$`)
	// A naming option is followed by a variable's name, and then by its value.
	naming = regexp.MustCompile(`^--?(g?env|g?mca|omca|pmixmca|prtemca)$`)
	// settingWord matches the name that follows a naming option. A secret would hardly be written like that.
	settingWord = regexp.MustCompile(`^([A-Z][A-Z0-9_]*|(OMPI|PMIX|PRTE)_MCA_[a-z]\w*)$`)
)

// Arguments returns what is kept of another program's command: option names, numbers, files that exist,
// and what steers MPI.
func Arguments(words []string) []string {
	kept := make([]string, len(words))
	var twoBefore, before string
	for i, word := range words {
		kept[i] = argument(twoBefore, before, word)
		twoBefore, before = before, word
	}
	return kept
}

// argument returns what is kept of one word, given the two words that stand before it.
func argument(twoBefore, before, word string) string {
	isSettingValue := naming.MatchString(twoBefore) && !strings.Contains(before, "=")
	isSettingName := naming.MatchString(before) && settingWord.MatchString(settingName(before, word))
	followsSecretOption := optionName.MatchString(before) && secretName.MatchString(before)
	name, value, hasEquals := strings.Cut(word, "=")
	// A secret in base64 ends in equals signs, and would otherwise pass for a variable's name.
	hasValue := strings.Trim(value, "=") != ""

	switch {
	case isSettingValue:
		return Value(settingName(twoBefore, before), word)
	case isSettingName:
		return word
	case followsSecretOption:
		return Hidden
	case hasEquals && optionName.MatchString(name):
		return name + "=" + optionValue(name, value)
	case hasValue && variableName.MatchString(name):
		return Variable(word)
	case optionName.MatchString(word):
		return word
	}
	return optionValue(before, word)
}

// settingName returns the variable that a naming option sets.
func settingName(option, name string) string {
	if strings.HasSuffix(option, "mca") {
		return "OMPI_MCA_" + name
	}
	return name
}

// optionValue returns what is kept of a word that follows another, which may be its option.
func optionValue(before, word string) string {
	switch {
	case strings.HasPrefix(before, "-") && secretName.MatchString(before):
		return Hidden
	case placing.MatchString(before), number.MatchString(word), isFileOrProgram(word):
		return word
	}
	return hide(before, word)
}

func isFileOrProgram(word string) bool {
	if _, err := os.Stat(word); err == nil {
		return true
	}
	_, err := exec.LookPath(word)
	return err == nil
}
