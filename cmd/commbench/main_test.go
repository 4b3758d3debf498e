package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"commbench/cmd/commbench/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// The sources of the tests' own programs, within the checkout.
const (
	testdata   = "cmd/commbench/testdata/"
	ringSource = testdata + "ring.c"
)

// yieldingOpenMPI chooses Open MPI, and makes waiting ranks give way. More ranks than cores then stay quick.
const yieldingOpenMPI = " --mpi openmpi --env OMPI_MCA_mpi_yield_when_idle=1"

// TestScripts runs the scripts in testdata/scripts, which need no MPI and no root.
// In a script, $SAVED is a folder of saved results, and "exits CODE COMMAND..." runs a command and checks its code.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/scripts",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", filepath.Dir(testbed.Binary())+":"+os.Getenv("PATH"))
			env.Setenv("SAVED", testbed.Source("results/testdata/format1"))
			// Scripts run outside any namespace. Without a library, a command that is wrongly accepted starts no rank.
			env.Setenv("COMMBENCH_MPI", "/no/library/for/scripts")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

func exits(script *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		script.Fatalf("usage: exits CODE COMMAND...")
	}
	want, err := strconv.Atoi(args[0])
	script.Check(err)

	got := 0
	err = script.Exec(args[1], args[2:]...)
	if failure, ended := errors.AsType[*exec.ExitError](err); ended {
		got = failure.ExitCode()
	} else {
		script.Check(err)
	}
	if got != want {
		script.Fatalf("got the exit code %d, want %d", got, want)
	}
}
