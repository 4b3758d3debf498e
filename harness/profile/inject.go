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

// LaunchCommand is the hidden command that a launcher hands itself over to. The counter knows it by this name.
const LaunchCommand = "__launch"

// The counter reads these variables.
const (
	settingsVariable  = "COMMBENCH_COUNTER"
	tokenVariable     = "COMMBENCH_TOKEN"
	launchersVariable = "COMMBENCH_LAUNCHERS"
	binaryVariable    = "COMMBENCH_BINARY"
	// launchVariable tells apart the ranks of jobs that a script runs side by side.
	launchVariable = "COMMBENCH_LAUNCH"
)

const (
	// These hold the token too. Open MPI takes a variable to other hosts only if its name starts with OMPI_,
	// and srun with --export=NONE only if it starts with SLURM_.
	openMPITokenVariable = "OMPI_" + tokenVariable
	slurmTokenVariable   = "SLURM_" + tokenVariable
	// injectionVariable carries an injection through a script, to Launch.
	injectionVariable = "COMMBENCH_INJECTION"
	preloadVariable   = "LD_PRELOAD"
)

// An injection is how the counter gets into a command's ranks.
type injection struct {
	// Counter is the library's path, and Settings is the value of its settingsVariable.
	Counter, Settings string
	// Fetch is a bash script that copies the counter to a host that cannot load it from its path.
	Fetch string
	// TokenFile holds the token, for ranks that get no environment and share the user's cache.
	TokenFile string
	// Unwrapped is a folder with a file for each launch whose ranks have only the environment to give them the counter.
	Unwrapped string
}

// command returns the words and the environment to run. A launcher gets the wrapper. Anything else,
// such as a script, gets the counter in its environment, and the launchers that it calls come back to Launch.
func (in injection) command(words []string, token string) (injected, env []string, err error) {
	env = os.Environ()
	for _, name := range []string{tokenVariable, openMPITokenVariable, slurmTokenVariable} {
		env = append(env, name+"="+token)
	}
	if locate.IsLauncher(words[0]) {
		if wrapped := wrap(words, in.wrapper(rand.Text())); wrapped != nil {
			return wrapped, env, nil
		}
	}
	variables, err := in.scriptVariables()
	return words, append(env, variables...), err
}

func (in injection) scriptVariables() ([]string, error) {
	binary, err := os.Executable()
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(in)
	if err != nil {
		return nil, err
	}
	launchers := " " + strings.Join(locate.LauncherNames, " ") + " "
	preloads := strings.TrimSpace(in.Counter + " " + os.Getenv(preloadVariable))
	return []string{
		settingsVariable + "=" + in.Settings,
		injectionVariable + "=" + string(encoded),
		binaryVariable + "=" + binary,
		launchersVariable + "=" + launchers,
		preloadVariable + "=" + preloads,
	}, nil
}

// Launch replaces this process with the launcher at a path, which a script had called with those words.
// The launcher's ranks get the wrapper, in place of the counter in the environment.
func Launch(path string, words []string) error {
	var in injection
	if err := json.Unmarshal([]byte(os.Getenv(injectionVariable)), &in); err != nil {
		return err
	}
	// Without these variables, the launcher does not hand itself over a second time.
	if err := errors.Join(os.Unsetenv(launchersVariable), os.Unsetenv(injectionVariable)); err != nil {
		return err
	}

	launch := rand.Text()
	wrapped := wrap(words, in.wrapper(launch))
	if wrapped == nil {
		return in.launchUnwrapped(path, words, launch)
	}
	if err := os.Setenv(preloadVariable, withoutLibrary(os.Getenv(preloadVariable), in.Counter)); err != nil {
		return err
	}
	return syscall.Exec(path, wrapped, os.Environ())
}

// launchUnwrapped leaves the counter in the environment. It notes the launch, so that missing ranks are noticed.
func (in injection) launchUnwrapped(path string, words []string, launch string) error {
	// A launcher that outlives the profile has no folder to write to, and must still run.
	_ = os.WriteFile(filepath.Join(in.Unwrapped, launch), nil, 0o600)
	if err := os.Setenv(launchVariable, launch); err != nil {
		return err
	}
	return syscall.Exec(path, words, os.Environ())
}

// withoutLibrary takes a library out of a value of LD_PRELOAD.
func withoutLibrary(preloads, library string) string {
	libraries := strings.FieldsFunc(preloads, func(r rune) bool { return r == ' ' || r == ':' })
	others := slices.DeleteFunc(libraries, func(path string) bool { return path == library })
	return strings.Join(others, " ")
}

// unwrappedLaunches lists the launches that could not be given the wrapper.
func (in injection) unwrappedLaunches() []string {
	entries, _ := os.ReadDir(in.Unwrapped) // if the folder could not be made, no launch was noted
	var launches []string
	for _, entry := range entries {
		launches = append(launches, entry.Name())
	}
	return launches
}
