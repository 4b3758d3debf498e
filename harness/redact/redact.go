// Package redact decides what a result file keeps of commands, variables and labels. Such files get mailed to vendors,
// and no list of suspect names is complete, so it keeps only what is known to be harmless.
package redact

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Hidden stands in place of what is not kept.
const Hidden = "REDACTED"

var (
	// steering matches the variables that are known to steer MPI, its transports or its launcher.
	steering = regexp.MustCompile(`^((UCX|UCC|FI|PSM\d?|MPIR_CVAR|MPICH|MV2|MVP|HCOLL|HYDRA|I_MPI|` +
		`(OMPI|PMIX|PRTE)_MCA)_\w+|LD_PRELOAD|LD_LIBRARY_PATH|CUDA_VISIBLE_DEVICES|` +
		`OMP_(NUM_THREADS|PLACES|PROC_BIND))$`)
	// secretName matches a name that says that its value is a secret.
	// Such a name hides even a value that would otherwise be kept.
	secretName = regexp.MustCompile(`(?i)token|secret|passw|passphrase|passcode|credential|bearer|authoriz|` +
		`precondition|(api|access|private|job)key|(^|[^a-z])(key|pass|pwd|pw|auth|uuid|cookie)([^a-z]|$)`)
	// wrapping matches the settings whose values are other variables, or commands.
	wrapping = regexp.MustCompile(`(?i)env_list|_agent$|_args$|_exec$`)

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
	if value == "" || isHarmless(name) {
		return withoutCredentials(value)
	}
	return hide(name, value)
}

// isHarmless reports whether a variable is known to hold only a setting of MPI.
func isHarmless(name string) bool {
	return steering.MatchString(name) && !secretName.MatchString(name) && !wrapping.MatchString(name)
}

// hide returns what stands in place of a value. It numbers the different values of one variable or option,
// so that the sides of a comparison still differ.
func hide(name, value string) string {
	mutex.Lock()
	defer mutex.Unlock()
	if !slices.Contains(hiddenValues[name], value) {
		hiddenValues[name] = append(hiddenValues[name], value)
	}
	number := 1 + slices.Index(hiddenValues[name], value)
	if number == 1 {
		return Hidden
	}
	return fmt.Sprintf("%s-%d", Hidden, number)
}

// Variable returns what is kept of NAME=VALUE, which may stand after a side's label and a colon.
func Variable(assignment string) string {
	labelled, value, _ := strings.Cut(assignment, "=")
	name := labelled[strings.LastIndex(labelled, ":")+1:]
	return labelled + "=" + Value(name, value)
}

// Label returns what is kept of a label's value. Labels are meant to be kept, so only evident secrets are not.
func Label(name, value string) string {
	if secretName.MatchString(name) {
		return Hidden
	}
	return withoutCredentials(value)
}

// withoutCredentials hides the password of a URL, and the token of an HTTP header.
func withoutCredentials(text string) string {
	text = urlPassword.ReplaceAllString(text, "$1:"+Hidden+"@")
	return credentials.ReplaceAllString(text, "$1 "+Hidden)
}
