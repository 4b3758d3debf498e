package profile

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"commbench/mpibind/locate"
)

// These names are the counter's too.
const (
	// LaunchCommand is the hidden command that a launcher hands itself over to.
	LaunchCommand = "__launch"

	settingsVariable  = "COMMBENCH_COUNTER"
	launchersVariable = "COMMBENCH_LAUNCHERS"
	binaryVariable    = "COMMBENCH_BINARY"
	// launchVariable tells apart the ranks of jobs that a script runs side by side.
	launchVariable = "COMMBENCH_LAUNCH"
)

const injectionVariable = "COMMBENCH_INJECTION"

// tokenVariables all hold the run's token. The counter reads the first. Open MPI takes a variable to other hosts
// only if its name starts with OMPI_, and srun with --export=NONE only if it starts with SLURM_.
var tokenVariables = []string{"COMMBENCH_TOKEN", "OMPI_COMMBENCH_TOKEN", "SLURM_COMMBENCH_TOKEN"}

// An injection is how the counter gets into a command's ranks.
type injection struct {
	Counter, Settings, Fetch string
	// TokenFile holds the token, for ranks that get no environment and share the user's cache.
	TokenFile string
	// Unwrapped is a folder with a file for each launch whose ranks have only the environment to give them the counter.
	Unwrapped string
}

// command returns the words and the environment to run. A launcher gets the wrapper. Anything else,
// such as a script, gets the counter in its environment, and the launchers that it calls come back to Launch.
func (in injection) command(words []string, token string) (wrapped, env []string, _ error) {
	env = os.Environ()
	for _, name := range tokenVariables {
		env = append(env, name+"="+token)
	}
	if locate.IsLauncher(words[0]) {
		if wrapped = wrap(words, in.wrapper(rand.Text())); wrapped != nil {
			return wrapped, env, nil
		}
	}
	binary, err := os.Executable()
	encoded, _ := json.Marshal(in) // plain data
	return words, append(env, settingsVariable+"="+in.Settings, injectionVariable+"="+string(encoded),
		binaryVariable+"="+binary,
		launchersVariable+"= "+strings.Join(locate.LauncherNames, " ")+" ", "LD_PRELOAD="+strings.TrimSpace(in.Counter+" "+os.Getenv("LD_PRELOAD"))), err
}

// Launch becomes the launcher at a path again, with the wrapper in place of the environment's counter.
func Launch(path string, words []string) error {
	var in injection
	launch := rand.Text()
	err := errors.Join(json.Unmarshal([]byte(os.Getenv(injectionVariable)), &in), os.Unsetenv(launchersVariable), os.Unsetenv(injectionVariable))
	if wrapped := wrap(words, in.wrapper(launch)); err == nil && wrapped != nil {
		preloads := strings.FieldsFunc(os.Getenv("LD_PRELOAD"), func(r rune) bool { return r == ' ' || r == ':' })
		words, err = wrapped, os.Setenv("LD_PRELOAD", strings.Join(slices.DeleteFunc(preloads, func(library string) bool { return library == in.Counter }), " "))
	} else if err == nil {
		// A launcher that outlives the profile has no folder to write to, and must still run.
		_ = os.WriteFile(filepath.Join(in.Unwrapped, launch), nil, 0o600)
		err = os.Setenv(launchVariable, launch)
	}
	if err != nil {
		return err
	}
	return syscall.Exec(path, words, os.Environ())
}

// unwrapped lists the launches that could not be given the wrapper.
func (in injection) unwrapped() (launches []string) {
	entries, _ := os.ReadDir(in.Unwrapped) // our own folder
	for _, entry := range entries {
		launches = append(launches, entry.Name())
	}
	return launches
}
