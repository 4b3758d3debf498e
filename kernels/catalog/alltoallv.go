package catalog

// Alltoallv times MPI_Alltoallv, with blocks of one size or of many.
var Alltoallv = &Kernel{
	Name:    "alltoallv",
	Summary: "every rank sends a block to every other rank, and the blocks may differ in size",
	Example: `  commbench alltoallv --hosts node[01-08] --counts skewed`,
	Sizes:   "1..1M",
	Options: []Option{
		ownChoice("counts", "make the blocks even, or skewed from almost nothing to twice the size", "even", "skewed"),
		movedTypeOption,
		imbalanceOption,
	},
	Needs:      []string{"MPI_Alltoallv"},
	Operations: "alltoallv",
	Teams:      AllRanks,
	Sends:      func(at Place) []Block { return withCounts(at, at.sendToEach()) },
	Receives:   func(at Place) []Block { return withCounts(at, at.receiveFromEach(at.Rank)) },
	Converges:  true,
	Repetition: collectiveCall,
	Moves:      oneForEachOther,
	Metrics:    collectiveMetrics,
	OSU:        OSU{Title: "All-to-Allv Personalized Exchange Latency"},
}

// withCounts skews the blocks if that was asked for. A block then grows with the distance from its sender to its
// receiver, around the ring of ranks. What one block gains another loses, so every rank moves as much as before.
func withCounts(at Place, blocks []Block) []Block {
	if at.Options.Values()["counts"] != "skewed" {
		return blocks
	}
	elementBytes := int64(FindType(at.Type).Size)
	elements := at.Bytes / elementBytes
	for i, block := range blocks {
		distance := (block.To - block.From + at.Ranks) % at.Ranks
		if distance > 0 {
			gained := elements * int64(2*distance-at.Ranks) / int64(at.Ranks)
			blocks[i].Bytes += gained * elementBytes
		}
	}
	return blocks
}
