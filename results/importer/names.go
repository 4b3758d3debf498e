package importer

import (
	"strings"

	"commbench/kernels/catalog"
)

// ourNames has the tables that measure one of our kernels under another name, by tool and title.
// The titles that the catalog declares for OSU need no entry.
var ourNames = map[string]map[string]string{
	osu: {
		// This is osu_put_latency. The title of osu_put_bw is "mpi_put bandwidth", which stays its name.
		"mpi_put": "put",
	},
	imb: {
		"uniband":              catalog.Bandwidth.Name,
		"biband":               catalog.BiBandwidth.Name,
		"reduce_scatter_block": catalog.ReduceScatter.Name,
	},
}

// newTable starts a table with what its title says: which kernel it is, and perhaps how many ranks ran it.
func newTable(tool, title string) table {
	t := table{tool: tool, title: title, kernel: kernelName(tool, title)}
	if isOnePair(t) {
		t.ranks = 2
	}
	return t
}

// kernelName returns our name for a table. A table that matches no kernel of ours is named by its title.
func kernelName(tool, title string) string {
	if name, found := ourNames[tool][title]; found {
		return name
	}
	if tool != osu {
		return title
	}
	for _, kernel := range catalog.All {
		hasTitle := isOSUTitle(kernel.OSU.Title, title) || isOSUTitle(kernel.OSU.ManyPairsTitle, title)
		// Where OSU's size is that of the whole vector, its rows are not at our sizes.
		if hasTitle && !kernel.OSU.WholeVector {
			return kernel.Name
		}
	}
	return title
}

// isOSUTitle reports whether a title that the catalog declares is one that osuTitle has read.
func isOSUTitle(declared, title string) bool {
	return declared != "" && strings.TrimSuffix(strings.ToLower(declared), " latency") == title
}

// isOnePair reports whether a table can only be of two ranks. OSU has another title for many pairs.
func isOnePair(t table) bool {
	kernel := catalog.Find(t.kernel)
	switch {
	case kernel == nil:
		return false
	case kernel.Teams == catalog.Pairs:
		return t.tool == osu && !isOSUTitle(kernel.OSU.ManyPairsTitle, t.title)
	}
	return kernel.Teams == catalog.OnePair
}
