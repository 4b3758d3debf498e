package profile

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// In these tests the wrapper is the one word W.
var testWrapper = []string{"W"}

func TestWrapperGoesBeforeEachProgram(t *testing.T) {
	for _, want := range []string{
		"mpiexec -n 4 W ./app -n 2 x",
		"mpiexec -n 1 W a x : -n 2 W b",
		"mpiexec -genv A B -env C=D -hosts sh W app",
		"mpirun -np 2 --oversubscribe W sh job.sh",
		"mpirun --mca btl self,tcp -x A --new-option value W sh",
		"mpirun --tag-output W app",
		"mpirun --version",
		"srun -n4 --mpi=pmi2 --time 5 -J ls -l W sh x",
		"srun --qos test W ./app",
		"srun -n",
		"srun --chdir=/scratch -n24 W ./app input",
		"srun --label W /remote/app in",
	} {
		command := strings.Fields(strings.ReplaceAll(want, "W ", ""))
		if got := strings.Join(wrap(command, testWrapper), " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestACommandWhoseProgramIsInDoubtIsLeftAlone(t *testing.T) {
	for _, command := range []string{
		"mpiexec -configfile apps",
		"srun --new-flag /remote/app input",
		"srun --new-flag /remote/app --verbose",
		"srun --bcast=/tmp/app ./app",
	} {
		if got := wrap(strings.Fields(command), testWrapper); got != nil {
			t.Errorf("%s became %s", command, got)
		}
	}
}

func TestWrappingKeepsEveryWordInOrder(t *testing.T) {
	word := rapid.SampledFrom(strings.Fields("-n -n4 4 -genv A=B --mca --label --new --new=1 -- : sh /remote/app"))
	rapid.Check(t, func(t *rapid.T) {
		command := append([]string{"mpiexec"}, rapid.SliceOfN(word, 0, 8).Draw(t, "words")...)
		wrapped := wrap(command, testWrapper)
		if wrapped == nil {
			return
		}
		unwrapped := slices.DeleteFunc(slices.Clone(wrapped), func(word string) bool { return word == "W" })
		if !slices.Equal(unwrapped, command) {
			t.Fatalf("%q became %q", command, wrapped)
		}
	})
}
