package catalog

import (
	"slices"
	"strings"

	"commbench/results"
)

// staleInMPICH40 lists the persistent collectives of which MPICH 4.0 copies a part only at the first start.
// Every later start delivers old data, which a plain C program shows too.
var staleInMPICH40 = []string{"MPI_Gather_init", "MPI_Scatter_init", "MPI_Allgather_init"}

// KnownDefect says why that release of a library is known to get the kernel's data wrong, or returns nothing.
func (k *Kernel) KnownDefect(library results.Library) string {
	isStale := func(function string) bool { return slices.Contains(staleInMPICH40, function) }
	if strings.HasPrefix(library.Version, "MPICH 4.0") && slices.ContainsFunc(k.Needs, isStale) {
		return library.Version + " has a defect: it delivers old data when this request is started a second time"
	}
	return ""
}
