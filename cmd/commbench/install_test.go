package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// worksForAUser runs an installed binary outside the checkout, without root and without a home.
func (p *place) worksForAUser(installed, ring string, settings ...string) {
	p.Helper()
	for _, folder := range []string{p.dir, filepath.Dir(p.dir)} {
		if err := os.Chmod(folder, 0o755); err != nil {
			p.Fatal(err)
		}
	}
	line := "env -i PATH=/usr/bin:/bin " + strings.Join(settings, " ") + " " + installed
	if os.Geteuid() == 0 {
		line = "setpriv --reuid 65534 --regid 65534 --clear-groups " + line
	}
	p.run(0, line+" pingpong --mpi mpich --sizes 8").says("Latency")
	p.run(0, line+" profile -- mpiexec.mpich -n 2", ring).says("20008 bytes")
}

// onHost runs what may need to download, and so cannot be in a namespace.
func onHost(t *testing.T, dir string, words ...string) string {
	t.Helper()
	command := exec.Command(words[0], words[1:]...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", words, err, output)
	}
	return string(output)
}

func TestPackages(t *testing.T) {
	p := oneHost(t)
	sysroot, _ := filepath.Glob(need(t, "cache/glibc") + "/*/sysroot/lib64")
	ring := p.compile("mpicc.mpich", data+"ring.c")
	onHost(t, p.dir, "env", "VERSION=1.2.3", filepath.Join(checkout, "scripts/package"), "dist")
	onHost(t, p.dir, "sh", "-c", "dpkg-deb -x dist/*.deb deb && mkdir tar && tar -C tar --strip-components 1 -xf dist/*.tar.gz && diff -r tar deb/usr")
	listed := onHost(t, p.dir, "sh", "-c", need(t, "rpm")+" -qlp dist/*.rpm")
	for _, file := range []string{"/usr/bin/commbench", "/man1/commbench-accept.1.gz", "/completions/commbench", "/usr/lib/commbench/commbench-counter-", "accept.sbatch"} {
		if !strings.Contains(listed, file) {
			t.Errorf("the rpm lacks %s", file)
		}
	}
	installed := filepath.Join(p.dir, "deb/usr/bin/commbench")
	loader, _ := filepath.Glob(sysroot[0] + "/ld-linux*")
	p.run(0, loader[0], "--library-path", sysroot[0], installed, "--version").says("commbench version 1.2.3")
	p.worksForAUser(installed, ring, "CC=/bin/false")
}

func TestGoInstallFromAClone(t *testing.T) {
	p := oneHost(t)
	if _, err := os.Stat(filepath.Join(checkout, ".git")); err != nil {
		lacking(t, "a git repository to clone")
	}
	onHost(t, p.dir, "git", "clone", "--quiet", "file://"+checkout, "clone")
	onHost(t, p.dir+"/clone", "env", "GOBIN="+p.dir, "go", "install", "./cmd/commbench")
	onHost(t, p.dir, "rm", "-rf", "clone")
	p.worksForAUser(p.dir+"/commbench", p.compile("mpicc.mpich", data+"ring.c"))
}
