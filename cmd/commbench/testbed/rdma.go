package testbed

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// An RDMALab is a cluster of emulated hosts with Soft-RoCE, which scripts/rdmalab makes. Its Place is the head.
type RDMALab struct{ *Place }

// NewRDMALab boots a cluster, and takes it down when the test ends. It needs root.
// The shape has the arguments of "rdmalab up": the number of hosts and of rails, as in "3 2".
func NewRDMALab(t *testing.T, shape string) *RDMALab {
	t.Helper()
	SkipIfShort(t)
	if os.Geteuid() != 0 {
		Missing(t, "root, for the RDMA lab")
	}
	NeedProgram(t, "qemu-system-x86_64")
	NeedProgram(t, "mpiexec.openmpi")
	NeedCached(t, "rdmalab/initrd")
	folder := t.TempDir()
	shared := folder + " " + filepath.Dir(binary)
	lab := &RDMALab{&Place{
		Dir:   folder,
		Env:   []string{fmt.Sprint("RDMALAB=test", os.Getpid()), "RDMALAB_SHARE=" + shared},
		t:     t,
		enter: []string{Source("scripts/rdmalab"), "run"},
	}}
	t.Cleanup(func() { lab.Do("down") })
	lab.Do("up " + shape)
	return lab
}

// Do runs a command of rdmalab, such as "unplug node02 1", and returns its output.
func (l *RDMALab) Do(line string) string {
	l.t.Helper()
	return l.control(Source("scripts/rdmalab"), strings.Fields(line)...)
}
