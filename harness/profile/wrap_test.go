package profile

import (
	"strings"
	"testing"
)

func TestWrapperGoesBeforeEachProgram(t *testing.T) {
	for _, want := range []string{
		"mpiexec -n 4 W ./app -n 2 x", "mpirun -np 2 --oversubscribe W sh job.sh", "mpirun --mca btl self,tcp -x A --new-option value W sh",
		"mpiexec -genv A B -env C=D -hosts sh W app", "srun -n4 --mpi=pmi2 --time 5 -J ls -l W sh x", "mpiexec -n 1 W a x : -n 2 W b", "mpirun --tag-output W app",
		"srun --qos test W ./app", "mpirun --version", "srun -n", "srun --chdir=/scratch -n24 W ./app input", "srun --label W /remote/app in",
	} {
		if got := strings.Join(wrap(strings.Fields(strings.ReplaceAll(want, "W ", "")), []string{"W"}), " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	for _, command := range []string{"mpiexec -configfile apps", "srun --new-flag /remote/app input", "srun --new-flag /remote/app --verbose", "srun --bcast=/tmp/app ./app"} {
		if got := wrap(strings.Fields(command), []string{"W"}); got != nil {
			t.Errorf("%s became %s", command, got)
		}
	}
}
