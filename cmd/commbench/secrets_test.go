package main

import (
	"strings"
	"syscall"
	"testing"

	"github.com/prometheus/procfs"

	"commbench/cmd/commbench/testbed"
)

func TestNoSecretReachesTheFile(t *testing.T) {
	const saving = " --force -o run.jsonl --label token=hush --label nodes=24"
	host := testbed.OneHost(t)
	ring := host.Compile("mpicc.mpich", ringSource)
	input := host.Write("input.dat", "")
	arguments := []string{"--pwd=hush", "-H", "Authorization: Bearer hush", "hush", "-phush", "--steps", "12", input}
	fileKeeps := func(harmless ...string) {
		t.Helper()
		file := host.Read("run.jsonl")
		if strings.Contains(file, "hush") {
			t.Errorf("the file holds a secret: %.1500s", file)
		}
		for _, text := range append(harmless, `"nodes":"24"`) {
			if !strings.Contains(file, text) {
				t.Errorf("the file lacks %s: %.1500s", text, file)
			}
		}
	}

	host.Run(0, "commbench pingpong --mpi mpich --sizes 8 --env DB_PASS=hush --env UCX_TLS=all"+saving,
		"--launcher-args", "-genv DSN hush")
	fileKeeps(`"UCX_TLS":"all"`, `"DB_PASS":"REDACTED"`)

	host.Run(0, "commbench profile"+saving+" -- mpiexec.mpich -n 2 "+ring, arguments...)
	fileKeeps(`"--pwd=REDACTED"`, `"--steps","12","`+input)

	// This application fails on its second run. The user sees what it then prints, but the file does not keep that.
	worksOnce := host.Write("once", "#!/bin/sh\n[ -e ran ] && echo hush && exit 1\nsleep 0.3; : >ran\n")
	const compare = "commbench compare --mpi mpich --mpi mpich -n 2 --env X=hush"
	host.Run(3, compare+saving+" -- "+worksOnce, arguments...).Says("hush")
	fileKeeps("the application failed")
}

// Every user of a host can read the arguments of its processes, so the collector's token must not be among them.
func TestTheTokenIsInNoArguments(t *testing.T) {
	testbed.EachFamily(t, func(t *testing.T, family string) {
		lab := testbed.NewLab(t, "2")
		private := lab.UnsharedFolder()
		lab.Env = append(lab.Env, "XDG_CACHE_HOME="+private)
		ring := lab.Compile("mpicc."+family, ringSource)
		run := lab.Start("commbench profile -- mpiexec."+family+" -host node01,node02 -n 2", ring, "hang")
		run.WaitUntil(func() bool { return strings.Count(run.Stderr(), "hanging") == 2 })

		token := tokenOf(t, run)
		processes, err := procfs.AllProcs()
		if err != nil {
			t.Fatal(err)
		}
		for _, process := range processes {
			arguments, _ := process.CmdLine() // A process that has just ended has none.
			if strings.Contains(strings.Join(arguments, " "), token) {
				t.Errorf("the token shows in %q", arguments)
			}
		}

		run.Signal(syscall.SIGTERM)
		run.Wait(testbed.AnyCode).Says(ringBytes)
	})
}

// tokenOf returns the token that a running profile has given to its own command.
func tokenOf(t *testing.T, run *testbed.Process) string {
	t.Helper()
	for _, pid := range run.Descendants() {
		process, err := procfs.NewProc(pid)
		if err != nil {
			continue
		}
		env, _ := process.Environ() // A process that has just ended has none.
		for _, variable := range env {
			if token, found := strings.CutPrefix(variable, "COMMBENCH_TOKEN="); found {
				return token
			}
		}
	}
	t.Fatalf("no process of the profile has a token\n%s", run)
	return ""
}
