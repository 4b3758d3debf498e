package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"commbench/cmd/commbench/testbed"
)

func TestPackages(t *testing.T) {
	t.Parallel()
	host := testbed.OneHost(t)
	oldGlibc := firstMatch(t, testbed.NeedCached(t, "glibc-amd64")+"/*/sysroot/lib64")
	rpm := testbed.NeedProgram(t, "rpm")
	runOutside(t, host.Dir, "env", "VERSION=1.2.3", testbed.Source("scripts/package"), "dist")

	// The tarball and the deb hold the same files.
	runOutside(t, host.Dir, "sh", "-ec", `
		dpkg-deb -x dist/*.deb deb
		mkdir tar
		tar -C tar --strip-components 1 -xf dist/*.tar.gz
		diff -r tar deb/usr`)

	inRPM := runOutside(t, host.Dir, "sh", "-c", rpm+" -qlp dist/*.rpm")
	wanted := []string{
		"/usr/bin/commbench",
		"/man1/commbench-accept.1.gz",
		"/completions/commbench",
		"/usr/lib/commbench/commbench-counter-",
		"accept.sbatch",
	}
	for _, file := range wanted {
		if !strings.Contains(inRPM, file) {
			t.Errorf("the rpm lacks %s", file)
		}
	}

	installed := host.Path("deb/usr/bin/commbench")
	oldLoader := firstMatch(t, oldGlibc+"/ld-linux*")
	host.Run(0, oldLoader, "--library-path", oldGlibc, installed, "--version").Says("commbench version 1.2.3")
	// The package brings a compiled counter, so a user needs no compiler.
	worksForAUser(t, host, installed, "CC=/bin/false")
}

func TestGoInstallFromAClone(t *testing.T) {
	t.Parallel()
	host := testbed.OneHost(t)
	if _, err := os.Stat(testbed.Source(".git")); err != nil {
		testbed.Missing(t, "a git repository to clone")
	}
	runOutside(t, host.Dir, "git", "clone", "--quiet", "file://"+testbed.Source("."), "clone")
	runOutside(t, host.Path("clone"), "env", "GOBIN="+host.Dir, "go", "install", "./cmd/commbench")
	host.Remove("clone")
	worksForAUser(t, host, host.Path("commbench"))
}

// worksForAUser runs an installed binary outside the checkout, without root, without a home and with those variables.
func worksForAUser(t *testing.T, host *testbed.Place, installed string, variables ...string) {
	t.Helper()
	ring := host.Compile("mpicc.mpich", ringSource)
	for _, folder := range []string{host.Dir, filepath.Dir(host.Dir)} {
		if err := os.Chmod(folder, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	line := "env -i PATH=/usr/bin:/bin " + strings.Join(variables, " ") + " " + installed
	if os.Geteuid() == 0 {
		const asNobody = "setpriv --reuid 65534 --regid 65534 --clear-groups "
		line = asNobody + line
	}
	host.Run(0, line+" pingpong --mpi mpich --sizes 8").Says("Latency")
	host.Run(0, line+" profile -- mpiexec.mpich -n 2", ring).Says(ringBytes)
}

// runOutside runs a command outside any namespace, since building may need to download modules.
func runOutside(t *testing.T, dir string, words ...string) string {
	t.Helper()
	command := exec.Command(words[0], words[1:]...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", words, err, output)
	}
	return string(output)
}

func firstMatch(t *testing.T, pattern string) string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no file matches %s: %v", pattern, err)
	}
	return paths[0]
}
