package profile

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestALauncherIsWrappedAndAScriptIsPreloaded(t *testing.T) {
	t.Setenv(preloadVariable, "")
	in := injection{Counter: "/cache/counter.so", Settings: "timed 1"}
	for program, wantsPreload := range map[string]bool{"mpiexec": false, "./job.sh": true} {
		words, env, err := in.command([]string{program, "app"}, "secret")
		if err != nil {
			t.Fatal(err)
		}
		isWrapped := slices.Contains(words, "/bin/sh")
		isPreloaded := slices.Contains(env, "LD_PRELOAD=/cache/counter.so")
		if isPreloaded != wantsPreload || isWrapped == wantsPreload {
			t.Errorf("%s: wrapped is %t, and preloaded is %t", program, isWrapped, isPreloaded)
		}
		if !slices.Contains(env, "COMMBENCH_TOKEN=secret") || strings.Contains(strings.Join(words, " "), "secret") {
			t.Errorf("%s: the token must be in the environment, and only there", program)
		}
	}
}

// The counter does not exist here, and nothing fetches it. The program must run all the same.
func TestTheWrapperFindsTheTokenAndRunsTheProgram(t *testing.T) {
	folder := t.TempDir()
	in := injection{
		Counter:   filepath.Join(folder, "counter.so"),
		Settings:  "timed 1",
		TokenFile: filepath.Join(folder, "the token"),
	}
	if err := os.WriteFile(in.TokenFile, []byte("from-file\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	const show = `echo "$COMMBENCH_TOKEN,$COMMBENCH_COUNTER,$COMMBENCH_LAUNCH,$LD_PRELOAD"`
	words := append(in.wrapper("first"), "sh", "-c", show)
	for variable, token := range map[string]string{
		tokenVariable:        "given",
		openMPITokenVariable: "given",
		slurmTokenVariable:   "given",
		"UNRELATED":          "from-file",
	} {
		command := exec.Command(words[0], words[1:]...)
		command.Env = []string{"PATH=" + os.Getenv("PATH"), variable + "=given"}
		got, err := command.CombinedOutput()
		if err != nil || string(got) != token+",timed 1,first,\n" {
			t.Errorf("with %s, the program printed %q (%v)", variable, got, err)
		}
	}
}

func TestOtherPreloadsAreKept(t *testing.T) {
	if got := withoutLibrary("a.so:counter.so  b.so", "counter.so"); got != "a.so b.so" {
		t.Error(got)
	}
}
