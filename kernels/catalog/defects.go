package catalog

import (
	"slices"
	"strings"

	"commbench/results"
)

// A defect makes some functions of one release of a library unusable. A plain C program shows each of them too.
type defect struct {
	release   string
	functions []string
	effect    string
}

var persistentCopies = []string{"MPI_Gather_init", "MPI_Scatter_init", "MPI_Allgather_init"}

var defects = []defect{
	{"MPICH 4.0", persistentCopies, "it delivers old data when this request is started a second time"},
	{"MVAPICH 4.1", []string{"MPI_Scatter_init"}, "it delivers no data when this request is started a second time"},
	{"Intel(R) MPI Library 2021.17", persistentCopies, "it delivers wrong data for this request, or crashes"},
}

// KnownDefect says why that release of a library is known to get the kernel wrong, or returns nothing.
func (k *Kernel) KnownDefect(library results.Library) string {
	for _, d := range defects {
		isBroken := func(function string) bool { return slices.Contains(d.functions, function) }
		if strings.HasPrefix(library.Version, d.release) && slices.ContainsFunc(k.Needs, isBroken) {
			return library.Version + " has a defect: " + d.effect
		}
	}
	return ""
}
