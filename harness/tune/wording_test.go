package tune

import (
	"strings"
	"testing"

	"commbench/harness/tune/dialect"
	"commbench/results"
	"commbench/results/contests"
)

func TestTheScriptCarriesItsCautions(t *testing.T) {
	scope := contests.Scope{Kernel: "allreduce"}
	scriptFor := func(choice string, sizes ...int64) string {
		contest := contests.Contest{Scope: scope, Reordering: []string{"ring"}, BySize: true, Sizes: sizes}
		tuning := &contests.Tuning{Contests: []contests.Contest{contest}}
		rule := contests.Rule{Scope: scope, Choice: choice, From: sizes[0], To: sizes[len(sizes)-1]}
		return script(tuning, []contests.Rule{rule}, dialect.Settings{}, results.Library{})
	}
	for _, caution := range []string{"# ring gives allreduce a wrong result", "# A rule for one size"} {
		if text := scriptFor("ring", 1024); !strings.Contains(text, caution) {
			t.Errorf("%q is missing from:\n%s", caution, text)
		}
		if text := scriptFor("linear", 1024, 2048); strings.Contains(text, caution) {
			t.Errorf("%q is needless in:\n%s", caution, text)
		}
	}
}

func TestAKernelIsFoundByItsFunction(t *testing.T) {
	for name, want := range map[string]string{
		"AllToAll":                 "alltoall",
		"MPI_Allreduce":            "allreduce",
		"mpi_reduce_scatter_block": "reduce-scatter",
		"MPI_Reduce_scatter":       "reduce-scatterv",
	} {
		if kernels, err := Kernels([]string{name}); err != nil || kernels[0].Name != want {
			t.Errorf("%s gives %v, %v", name, kernels, err)
		}
	}
}
