package locate

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

// loadModuleScript is bash that loads the module $1 and prints the environment.
// The module command is a shell function, which a shell that is no login shell may have to define first.
const loadModuleScript = `
if ! type module >/dev/null 2>&1; then
	for f in "$MODULESHOME/init/bash" /etc/profile.d/{lmod,modules}.sh; do
		[ -r "$f" ] && . "$f" && break
	done
fi
module load "$1" >&2 && env -0`

// fromModule returns the library that an environment module brings, with all the variables that the module sets.
func fromModule(module string, env environment) (Install, error) {
	loaded, err := loadModule(module)
	if err != nil {
		return Install{}, err
	}
	var changed environment
	for _, variable := range loaded {
		isTheShells := strings.HasPrefix(variable, "BASH_FUNC_") || strings.HasPrefix(variable, "_")
		if !isTheShells && !slices.Contains(env, variable) {
			changed = append(changed, variable)
		}
	}
	for install := range changed.search() {
		if install.Origin != inSystem {
			install.Env = append(changed, install.Env...)
			install.Origin = "module " + module
			return install, nil
		}
	}
	return Install{}, fmt.Errorf("the module %s brings no MPI library", module)
}

// loadModule returns the environment that this process would have with the module loaded.
func loadModule(module string) (environment, error) {
	var stderr strings.Builder
	load := exec.Command("bash", "-c", loadModuleScript, "bash", module)
	load.Stderr = &stderr
	output, err := load.Output()
	if err != nil {
		return nil, fmt.Errorf("cannot load the module %s: %s", module, strings.TrimSpace(stderr.String()))
	}
	return strings.Split(strings.TrimSuffix(string(output), "\x00"), "\x00"), nil
}
