package profile

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/kballard/go-shellquote"

	"commbench/mpibind/locate"
)

const (
	// LaunchCommand is the hidden command that stands in for a launcher that a script calls.
	LaunchCommand = "__launch"
	// settingsVariable is what the counter reads.
	settingsVariable = "COMMBENCH_COUNTER"
	// launchVariable tells apart the ranks of jobs that a script runs side by side.
	launchVariable = "COMMBENCH_LAUNCH"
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
func wrapper(counter, settings, fetch string) []string {
	const run = `[ -r "$counter" ] && export LD_PRELOAD="$counter${LD_PRELOAD:+ $LD_PRELOAD}"; ` +
		`case $1 in */*) ;; *) command -v "$1" >/dev/null || { program=./$1; shift; set -- "$program" "$@"; } ;; esac; exec "$@"`
	script := fmt.Sprintf(`counter=%s; export %s=%s %s=%s; [ -r "$counter" ] || ! command -v bash >/dev/null || exec bash -c %s commbench "$@"; %s`,
		shellquote.Join(counter), settingsVariable, shellquote.Join(settings), launchVariable, rand.Text(), shellquote.Join(fetch+"counter=$fetched; "+run), run)
	return []string{"/bin/sh", "-c", script, "commbench"}
}

// wrap puts the wrapper before each program in a launcher's command. It returns nil if it cannot tell where those are.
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
	if !found {
		return nil
	}
	return wrapped
}

func isProgram(word string) bool {
	_, notOnPath := exec.LookPath(word)
	_, notHere := exec.LookPath("./" + word)
	return notOnPath == nil || notHere == nil
}

// An injection is how the counter gets into a command's ranks.
type injection struct {
	Counter, Settings, Fetch string
	// Folder holds the stand-ins for launchers.
	Folder string
}

// command returns the words and the environment to run. A launcher gets the wrapper. Anything else, such as a script,
// gets the counter in its environment, and stand-ins on its PATH that give the wrapper to the launchers that it calls.
func (in injection) command(words []string) (wrapped, env []string, _ error) {
	if locate.IsLauncher(words[0]) {
		if wrapped = wrap(words, wrapper(in.Counter, in.Settings, in.Fetch)); wrapped != nil {
			return wrapped, os.Environ(), nil
		}
	}
	binary, err := os.Executable()
	for _, name := range locate.LauncherNames {
		if _, absent := exec.LookPath(name); absent == nil && err == nil && !locate.IsLauncher(words[0]) {
			script := "#!/bin/sh\nexec " + shellquote.Join(binary, LaunchCommand, in.Counter, in.Fetch, in.Folder, name) + ` "$@"` + "\n"
			err = os.WriteFile(filepath.Join(in.Folder, name), []byte(script), 0o700)
		}
	}
	return words, append(os.Environ(), settingsVariable+"="+in.Settings, "PATH="+in.Folder+":"+os.Getenv("PATH"),
		"LD_PRELOAD="+strings.TrimSpace(in.Counter+" "+os.Getenv("LD_PRELOAD"))), err
}

// Launch is a stand-in's work: it becomes the real launcher, with the wrapper in place of the environment's counter.
func Launch(args []string) error {
	counter, fetch, folder, words := args[0], args[1], args[2], args[3:]
	without := func(name, part, separator string) error {
		return os.Setenv(name, strings.Join(slices.DeleteFunc(strings.Split(os.Getenv(name), separator), func(p string) bool { return p == part }), separator))
	}
	if err := without("PATH", folder, ":"); err != nil {
		return err
	}
	launcher, err := exec.LookPath(words[0])
	if err != nil {
		return err
	}
	if wrapped := wrap(words, wrapper(counter, os.Getenv(settingsVariable), fetch)); wrapped != nil && without("LD_PRELOAD", counter, " ") == nil {
		words = wrapped
	}
	return syscall.Exec(launcher, words, os.Environ())
}
