package catalog

import (
	"slices"

	"commbench/kernels/pattern"
	"commbench/results"
)

// layoutOption sends a derived datatype. A block then takes twice its size, since a gap follows each piece of it.
var layoutOption = func() Option {
	const help = "send contiguous data, or strided data with a gap of 8 bytes after every 8, or both in turn"
	option := ownList("layout", help, "contiguous", "strided")
	option.InSuite = option.others
	option.Shape = func(k *Kernel, variant results.Variant, value string) {
		k.Strided = true
		k.Needs = slices.Concat(k.Needs, datatypeFunctions)
		k.Sends = withGaps(k.Sends)
		k.Receives = withGaps(k.Receives)
		k.Data = func(p pattern.Payload, at Place, _ int64) pattern.Data { return p.Strided(at.Bytes) }
		k.refuse(variant.Cold, "layout "+value, "cold")
	}
	return option
}()

var datatypeFunctions = []string{"MPI_Type_vector", "MPI_Type_create_resized", "MPI_Type_commit", "MPI_Type_free"}

func withGaps(contiguous func(Place) []Block) func(Place) []Block {
	return func(at Place) []Block {
		blocks := contiguous(at)
		for i := range blocks {
			blocks[i].Bytes *= 2
		}
		return blocks
	}
}
