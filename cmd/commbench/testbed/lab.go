package testbed

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

// A Lab is a cluster of network namespaces, which scripts/vcluster makes. Its Place is the cluster's head.
type Lab struct{ *Place }

// NewLab brings a cluster up, and takes it down when the test ends. It needs root.
// The shape has the arguments of "vcluster up": the number of hosts, and perhaps a rate and a queue, as in "6 100mbit".
func NewLab(t *testing.T, shape string) *Lab {
	t.Helper()
	SkipIfShort(t)
	if os.Geteuid() != 0 {
		Missing(t, "root, for the lab")
	}
	NeedProgram(t, "nft")
	NeedProgram(t, "mpiexec.openmpi")
	lab := &Lab{&Place{
		Dir:   t.TempDir(),
		Env:   []string{fmt.Sprint("VCLUSTER=test", os.Getpid())},
		t:     t,
		enter: []string{Vcluster(), "run"},
	}}
	t.Cleanup(func() { lab.Do("down") })
	lab.Do("up " + shape)
	return lab
}

// Vcluster returns the path of the script that runs the lab.
func Vcluster() string { return Source("scripts/vcluster") }

// Do runs a command of vcluster, such as "cut node01 node02", and returns its output.
func (l *Lab) Do(line string) string {
	l.t.Helper()
	return l.control(Vcluster(), strings.Fields(line)...)
}

// OnHost runs a shell command on one of the lab's hosts.
func (l *Lab) OnHost(host, script string) {
	l.t.Helper()
	l.control(Vcluster(), host, script)
}

// UnsharedFolder returns a new folder that only the head can see into, for the commands that start from now on.
func (l *Lab) UnsharedFolder() string {
	folder := l.t.TempDir()
	l.Env = append(l.Env, "VCLUSTER_UNSHARED="+folder)
	return folder
}

// control runs the script of a lab, outside the lab.
func (p *Place) control(script string, args ...string) string {
	p.t.Helper()
	command := exec.Command(script, args...)
	command.Env = slices.Concat(os.Environ(), p.Env)
	// A daemon that the command starts may keep the output open. That is an error of CombinedOutput, but no failure.
	command.WaitDelay = time.Second
	output, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != 0 {
		p.t.Fatalf("%s %v: %v\n%s", script, args, err, output)
	}
	return string(output)
}
