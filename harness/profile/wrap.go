package profile

import (
	"os/exec"
	"regexp"
	"strings"
)

// The options of mpiexec, mpirun, srun and aprun, by the number of words that each takes after it.
// An option that is in none of the lists is judged by what follows it.
var (
	// These take a name and a value, or one word NAME=VALUE.
	takesTwo = optionPattern(`genv env mca gmca omca pmixmca prtemca gpmixmca`)
	takesOne = optionPattern(`[ncfxwpoetNHJADCLM] np ppn host hosts hostfile machinefile machine rankfile wd wdir path
		prefix launcher launcher-exec bootstrap bootstrap-exec iface map-by bind-to rank-by envlist genvlist
		preload-files account chdir clusters comment constraint epilog error exclude export input job-name
		licenses mpi network nodelist output partition prolog qos reservation task-epilog task-prolog wckey
		cpu-bind cpu-binding cc depth pes pes-per-node node-list node-list-file`)
	// A letter that is followed by a digit, as in -n4, has its value with it.
	takesNone = optionPattern(`[lvuKOQk] [A-Za-z]\d.* label verbose unbuffered quiet exclusive exact overlap overcommit
		no-kill kill-on-bad-exit pty oversubscribe allow-run-as-root tag-output report-bindings prepend-rank
		envall genvall envnone genvnone no-transfer line-buffer bypass-app-transfer sync-output`)
	// With these the program is named elsewhere, or is itself what the launcher copies.
	needsTheProgram = optionPattern(`configfile app multi-prog bcast bcast=.* preload-binary`)
)

// optionPattern matches one or two dashes, followed by any of the patterns that white space divides.
func optionPattern(names string) *regexp.Regexp {
	return regexp.MustCompile(`^--?(` + strings.Join(strings.Fields(names), "|") + `)$`)
}

// nextProgram divides the programs of one launch, as in "mpiexec -n 1 a : -n 2 b".
const nextProgram = ":"

// wrap puts the wrapper before each program in a launcher's command, if it has any.
// It returns nil if it cannot tell where the programs are.
func wrap(command, wrapper []string) []string {
	wrapped := []string{command[0]}
	inProgram := false
	hasGuessed := false
	for rest := command[1:]; len(rest) > 0; {
		word := rest[0]
		taken := 1
		switch {
		case inProgram:
			inProgram = word != nextProgram
		case needsTheProgram.MatchString(word):
			return nil
		case strings.HasPrefix(word, "-"):
			values, isGuess := valuesOf(word, rest[1:])
			taken = min(1+values, len(rest))
			hasGuessed = hasGuessed || isGuess
		case hasGuessed && !isProgram(word):
			// The program may have been taken for an option's value, and this word may be its argument.
			return nil
		default:
			wrapped = append(wrapped, wrapper...)
			inProgram = true
		}
		wrapped = append(wrapped, rest[:taken]...)
		rest = rest[taken:]
	}
	if hasGuessed && !inProgram {
		return nil
	}
	return wrapped
}

// valuesOf returns how many of the following words belong to an option, and whether it only guessed that one does.
func valuesOf(option string, following []string) (values int, isGuess bool) {
	switch {
	case takesTwo.MatchString(option):
		if len(following) > 0 && strings.Contains(following[0], "=") {
			return 1, false
		}
		return 2, false
	case takesOne.MatchString(option):
		return 1, false
	case takesNone.MatchString(option), option == "--", strings.Contains(option, "="):
		return 0, false
	case startsWithValue(following):
		return 1, true
	}
	return 0, false
}

// startsWithValue reports whether the words after an unknown option seem to start with its value.
// They do not if the first is an option or a program, or is the last word and so must be the program.
func startsWithValue(following []string) bool {
	if len(following) < 2 {
		return false
	}
	return !strings.HasPrefix(following[0], "-") && !isProgram(following[0])
}

func isProgram(word string) bool {
	_, notOnPath := exec.LookPath(word)
	_, notHere := exec.LookPath("./" + word)
	return notOnPath == nil || notHere == nil
}
