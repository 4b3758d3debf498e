package profile

import (
	"fmt"
	"os/exec"
	"regexp"
	"strings"

	"commbench/mpibind/counter"

	"github.com/kballard/go-shellquote"
)

var (
	takesTwo = regexp.MustCompile(`^--?(genv|env|g?mca|omca|pmixmca|prtemca|gpmixmca)$`)
	// Options that are in neither of these lists are told apart by what follows them.
	takesOne = regexp.MustCompile(`^--?([ncfxwpoetNHJADCLM]|np|ppn|hosts?|hostfile|machinefile|machine|rankfile|wd|wdir|path|prefix|launcher|launcher-exec|bootstrap|` +
		`bootstrap-exec|iface|map-by|bind-to|rank-by|g?envlist|preload-files|account|chdir|clusters|comment|constraint|epilog|error|exclude|export|input|job-name|` +
		`licenses|mpi|network|nodelist|output|partition|prolog|qos|reservation|task-epilog|task-prolog|wckey)$`)
	takesNone = regexp.MustCompile(`^--?([lvuKOQk]|[A-Za-z]\d.*|label|verbose|unbuffered|quiet|exclusive|exact|overlap|overcommit|no-kill|kill-on-bad-exit|pty|` +
		`oversubscribe|allow-run-as-root|tag-output|report-bindings|prepend-rank|g?envall|g?envnone)$`)
	// With these the program is named elsewhere, or is itself what the launcher copies.
	needsTheProgram = regexp.MustCompile(`^--?(configfile|app|multi-prog|bcast(=.*)?|preload-binary)$`)
)

// wrapper returns the words that put the counter into the program after them. No launcher can be relied on to carry a file or
// LD_PRELOAD to other hosts, so a shell does it there. Whatever fails, the program runs.
func (in injection) wrapper(launch string) []string {
	const run = `[ -n "$counter" ] && export LD_PRELOAD="$counter${LD_PRELOAD:+ $LD_PRELOAD}"; ` +
		`case $1 in */*) ;; *) command -v "$1" >/dev/null || { program=./$1; shift; set -- "$program" "$@"; } ;; esac; exec "$@"`
	token := fmt.Sprintf(`%[1]s=${%[1]s:-${%[2]s:-$%[3]s}}; `+
		`[ -n "$%[1]s" ] || read -r %[1]s 2>/dev/null <%[4]s; export %[1]s; `,
		tokenVariables[0], tokenVariables[1], tokenVariables[2], shellquote.Join(in.TokenFile))
	settings := fmt.Sprintf(`export %s=%s %s=%s; `, settingsVariable, shellquote.Join(in.Settings), launchVariable, launch)
	prove := fmt.Sprintf(`counter=%s; %s || counter=; `, shellquote.Join(in.Counter), counter.Proof)
	fetch := fmt.Sprintf(`[ -n "$counter" ] || ! command -v bash >/dev/null || exec bash -c %s commbench "$@"; `,
		shellquote.Join(in.Fetch+"counter=$fetched; "+run))
	script := token + settings + prove + fetch + run
	return []string{"/bin/sh", "-c", script, "commbench"}
}

// wrap puts the wrapper before each program in a launcher's command, if it has any. It returns nil if it cannot tell where those are.
func wrap(command, wrapper []string) []string {
	wrapped, found, guessed := command[:1:1], false, false
	for i := 1; i < len(command); i++ {
		word, values := command[i], 0
		switch {
		case found:
			found = word != ":"
		case needsTheProgram.MatchString(word):
			return nil
		case takesTwo.MatchString(word) && (i+1 == len(command) || !strings.Contains(command[i+1], "=")):
			values = 2
		case takesTwo.MatchString(word) || takesOne.MatchString(word):
			values = 1
		case takesNone.MatchString(word):
		case strings.HasPrefix(word, "-"):
			// An option that is not known takes the next word, unless that is an option or a program.
			if i+2 < len(command) && !strings.Contains(word, "=") && word != "--" && !strings.HasPrefix(command[i+1], "-") && !isProgram(command[i+1]) {
				values, guessed = 1, true
			}
		case guessed && !isProgram(word):
			// The program may have been taken for an option's value, and this be its argument.
			return nil
		default:
			wrapped, found = append(wrapped, wrapper...), true
		}
		wrapped = append(wrapped, command[i:min(len(command), i+1+values)]...)
		i += values
	}
	if guessed && !found {
		return nil
	}
	return wrapped
}

func isProgram(word string) bool {
	_, notOnPath := exec.LookPath(word)
	_, notHere := exec.LookPath("./" + word)
	return notOnPath == nil || notHere == nil
}
