package profile

import (
	"fmt"
	"strings"

	"github.com/kballard/go-shellquote"

	"commbench/mpibind/counter"
)

// runProgram is the end of the wrapper's script. It preloads $counter, if there is one, and becomes the program.
// A launcher also looks for a program in the working folder, so the script does the same.
const runProgram = `[ -n "$counter" ] && export LD_PRELOAD="$counter${LD_PRELOAD:+ $LD_PRELOAD}"; ` +
	`case $1 in */*) ;; *) command -v "$1" >/dev/null || { program=./$1; shift; set -- "$program" "$@"; } ;; esac; ` +
	`exec "$@"`

// wrapper returns the words that put the counter into the program after them. No launcher can be relied on to carry
// a file or LD_PRELOAD to other hosts, so a shell does it there. Whatever fails, the program runs.
func (in injection) wrapper(launch string) []string {
	steps := []string{
		in.findToken(),
		fmt.Sprintf(`export %s=%s %s=%s`, settingsVariable, shellquote.Join(in.Settings), launchVariable, launch),
		in.proveCounter(),
		in.fetchCounter(),
		runProgram,
	}
	return []string{"/bin/sh", "-c", strings.Join(steps, "; "), "commbench"}
}

// findToken takes the token from whichever variable reached the rank, or else from the file.
// The token itself is not in the script, since every user can read a command's arguments.
func (in injection) findToken() string {
	fromVariables := fmt.Sprintf(`%[1]s=${%[1]s:-${%s:-$%s}}`, tokenVariable, openMPITokenVariable, slurmTokenVariable)
	file := shellquote.Join(in.TokenFile)
	fromFile := fmt.Sprintf(`[ -n "$%[1]s" ] || read -r %[1]s 2>/dev/null <%s`, tokenVariable, file)
	return fromVariables + "; " + fromFile + "; export " + tokenVariable
}

// proveCounter sets $counter to the counter's path, or to nothing if this host cannot load it from there.
func (in injection) proveCounter() string {
	return fmt.Sprintf(`counter=%s; %s || counter=`, shellquote.Join(in.Counter), counter.Proof)
}

// fetchCounter goes on in bash if there is no counter yet, since bash can open a TCP connection to fetch it.
func (in injection) fetchCounter() string {
	inBash := shellquote.Join(in.Fetch + "counter=$fetched; " + runProgram)
	return fmt.Sprintf(`[ -n "$counter" ] || ! command -v bash >/dev/null || exec bash -c %s commbench "$@"`, inBash)
}
