package catalog

import "commbench/kernels/pattern"

// countsOption is for the collectives whose blocks may differ in size.
var countsOption = func() Option {
	const help = "make the blocks even, or skewed from almost nothing to twice the size, or both in turn"
	option := ownList("counts", help, "even", "skewed")
	option.InSuite = option.others
	return option
}()

// Alltoallv times MPI_Alltoallv.
var Alltoallv = collective(Kernel{
	Name:       "alltoallv",
	Summary:    "an alltoall whose blocks may differ in size",
	Example:    `  commbench alltoallv --hosts node[01-08] --counts skewed`,
	Sizes:      "1..1M",
	Options:    []Option{countsOption, movedTypeOption},
	Needs:      []string{"MPI_Alltoallv"},
	Operations: "alltoallv",
	Sends:      withCounts(Alltoall.Sends, senderToReceiver),
	Receives:   withCounts(Alltoall.Receives, senderToReceiver),
	Moves:      oneForEachOther,
	OSU:        OSU{Title: "All-to-Allv Personalized Exchange Latency"},
})

// Alltoallw times MPI_Alltoallw, with the same type for every block.
var Alltoallw = collective(Kernel{
	Name:       "alltoallw",
	Summary:    "an alltoallv that names a datatype for each block",
	Sizes:      "1..1M",
	Options:    []Option{countsOption},
	Needs:      []string{"MPI_Alltoallw"},
	Operations: "alltoallw",
	Sends:      Alltoallv.Sends,
	Receives:   Alltoallv.Receives,
	Moves:      oneForEachOther,
	OSU:        OSU{Title: "All-to-Allw Personalized Exchange Latency"},
})

// Allgatherv times MPI_Allgatherv.
var Allgatherv = collective(Kernel{
	Name:       "allgatherv",
	Summary:    "an allgather whose blocks may differ in size",
	Sizes:      "1..1M",
	Options:    []Option{countsOption, movedTypeOption},
	Needs:      []string{"MPI_Allgatherv"},
	Operations: "allgatherv",
	Sends:      withCounts(Allgather.Sends, rootToSender),
	Receives:   withCounts(Allgather.Receives, rootToSender),
	Moves:      oneForEachOther,
	OSU:        OSU{Title: "Allgatherv Latency"},
})

// Gatherv times MPI_Gatherv.
var Gatherv = collective(Kernel{
	Name:       "gatherv",
	Summary:    "a gather whose blocks may differ in size",
	Sizes:      "1..1M",
	Options:    []Option{countsOption, movedTypeOption, rootOption},
	Needs:      []string{"MPI_Gatherv"},
	Operations: "gatherv",
	Sends:      withCounts(Gather.Sends, rootToSender),
	Receives:   withCounts(Gather.Receives, rootToSender),
	Moves:      oneForEachOther,
	OSU:        OSU{Title: "Gatherv Latency"},
})

// Scatterv times MPI_Scatterv.
var Scatterv = collective(Kernel{
	Name:       "scatterv",
	Summary:    "a scatter whose blocks may differ in size",
	Sizes:      "1..1M",
	Options:    []Option{countsOption, movedTypeOption, rootOption},
	Needs:      []string{"MPI_Scatterv"},
	Operations: "scatterv",
	Sends:      withCounts(Scatter.Sends, rootToReceiver),
	Receives:   withCounts(Scatter.Receives, rootToReceiver),
	Moves:      oneForEachOther,
	OSU:        OSU{Title: "Scatterv Latency"},
})

// ReduceScatterv times MPI_Reduce_scatter.
var ReduceScatterv = collective(Kernel{
	Name:       "reduce-scatterv",
	Summary:    "a reduce-scatter whose blocks may differ in size",
	Sizes:      "8..1M",
	Options:    []Option{countsOption, reducedTypeOption, opOption},
	Needs:      []string{"MPI_Reduce_scatter"},
	Operations: "reduce_scatter",
	Sends:      withCounts(ReduceScatter.Sends, rootToReceiver),
	Receives:   withCounts(ReduceScatter.Receives, rootToReceiver),
	Moves:      oneForEachOther,
	OSU:        OSU{Title: "Reduce_scatter Latency", WholeVector: true},
})

// The distances, in ranks, by which a block's size is skewed.
func senderToReceiver(_ Place, block Block) int { return block.To - block.From }
func rootToSender(at Place, block Block) int    { return block.From - at.Root }
func rootToReceiver(at Place, block Block) int  { return block.To - at.Root }

// withCounts skews the blocks if that was asked for. A block then grows with its distance around the ring of ranks.
// What one block gains another loses, so as much data moves as before.
func withCounts(even func(Place) []Block, distanceOf func(Place, Block) int) func(Place) []Block {
	return func(at Place) []Block {
		blocks := even(at)
		if at.Options.Values()[countsOption.Name] == "" {
			return blocks
		}
		elementBytes := int64(pattern.FindType(at.Type).Size)
		elements := at.Bytes / elementBytes
		for i, block := range blocks {
			distance := (distanceOf(at, block) + at.Ranks) % at.Ranks
			if distance > 0 {
				gained := elements * int64(2*distance-at.Ranks) / int64(at.Ranks)
				blocks[i].Bytes += gained * elementBytes
			}
		}
		return blocks
	}
}
