package redact

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// forgetHidden starts the numbering of hidden values anew, so that no test depends on those before it.
func forgetHidden() { clear(hiddenValues) }

func TestHarmlessArgumentsAreKept(t *testing.T) {
	for _, given := range []string{
		"--steps 12 -v --tolerance=1e-6 redact.go",
		"-n4 -ntomp 2 --bind-to core -- sh",
		"--mca btl self,tcp -x UCX_TLS=rc",
	} {
		words := strings.Fields(given)
		if got := Arguments(words); !slices.Equal(got, words) {
			t.Errorf("%s became %s", given, got)
		}
	}
}

func TestOtherArgumentsAreHidden(t *testing.T) {
	for given, want := range map[string]string{
		"--mca mca_base_env_list A=x --env hunter2": "--mca mca_base_env_list REDACTED --env REDACTED",
		"--cpu-set 0-3 --cpu-set 4-7":               "--cpu-set REDACTED --cpu-set REDACTED-2",
		"--pwd=x --mode fast":                       "--pwd=REDACTED --mode REDACTED",
		"--password 1234 -pSecret -psecret":         "--password REDACTED REDACTED REDACTED",
		"-genv DSN x -x FI_AUTH_KEY=x c2VjcmV0==":   "-genv DSN REDACTED -x FI_AUTH_KEY=REDACTED REDACTED",
	} {
		forgetHidden()
		if got := strings.Join(Arguments(strings.Fields(given)), " "); got != want {
			t.Errorf("%s became %s", given, got)
		}
	}
}

func TestNoSecretSurvives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`[a-z][A-Z][a-zA-Z0-9+/]{8,20}`).Draw(t, "secret")
		name := rapid.StringMatching(`[a-z]{2,8}`).Filter(func(name string) bool {
			return !placing.MatchString("--"+name) && !naming.MatchString("--"+name)
		}).Draw(t, "name")
		assignment := "MY_" + strings.ToUpper(name) + "=" + secret
		application := []string{
			"--" + name + "=" + secret, "--" + name, secret, secret, assignment, "Bearer " + secret, "-p" + secret,
		}
		own := []string{
			"--env", assignment, "--env=a:" + assignment, "--label", "api_token=" + secret,
			"--label=db=pg://me:" + strings.ReplaceAll(secret, "/", "") + "@host",
			"--counters-cmd", "snmpwalk -c " + secret, "--launcher-args", "a:-x " + assignment,
			"--launcher=srun --" + name + " " + secret, "--",
		}
		kept := strings.Join(Command(slices.Concat(own, application), len(application)), " ")
		if strings.Contains(kept, secret[:8]) {
			t.Fatal(kept)
		}
	})
}

func TestLabelsAreKept(t *testing.T) {
	for _, name := range []string{"nodes", "author", "keyspace", "passes"} {
		if Label(name, "x") != "x" {
			t.Error(name)
		}
	}
}

func TestHiddenValuesStillDiffer(t *testing.T) {
	a := Value("MODE", "a")
	b := Value("MODE", "b")
	if a == b || a != Value("MODE", "a") {
		t.Error(a, b)
	}
}
