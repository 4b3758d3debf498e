package catalog

// Collectives lists the collective kernels. Each entry becomes a command.
var Collectives = []*Kernel{
	{
		Name: Alltoall, Summary: "every rank sends a block to every other", OSU: "All-to-All Personalized Exchange Latency",
		Sizes: "1..1M", Call: LikeAllgather, Function: "MPI_Alltoall",
		Sends:    perRank,
		Receives: func(at Place) []Block { return fromEach(at, at.Rank) },
		Moves:    otherRanks,
	},
	{
		Name: Reduce, Summary: "the ranks' values are combined on the root", OSU: "Reduce Latency",
		Sizes: "8..1M", Call: LikeReduce, Function: "MPI_Reduce",
		Sends:    one,
		Receives: func(at Place) []Block { return when(at.Rank == at.Root, []Block{{Everyone, 0}}) },
		Moves:    oneBlock,
	},
	{
		Name: "allreduce", Summary: "the ranks' values are combined on every rank", OSU: "Allreduce Latency",
		Sizes: "8..1M", Call: LikeAllreduce, Function: "MPI_Allreduce",
		Sends:    one,
		Receives: func(Place) []Block { return []Block{{Everyone, 0}} },
		Moves:    oneBlock,
	},
	{
		Name: ReduceScatter, Summary: "the ranks' values are combined, and each rank gets one block", OSU: "Reduce_scatter_block Latency",
		Sizes: "8..1M", Call: LikeAllreduce, Function: "MPI_Reduce_scatter_block",
		Sends:    perRank,
		Receives: func(at Place) []Block { return []Block{{Everyone, at.Rank}} },
		Moves:    otherRanks,
	},
	{
		Name: "bcast", Summary: "the root sends one block to every rank", OSU: "Broadcast Latency",
		Sizes: "1..1M", Call: LikeBcast, Function: "MPI_Bcast",
		Sends:    func(at Place) int { return when(at.Rank == at.Root, 1) },
		Receives: func(at Place) []Block { return when(at.Rank != at.Root, []Block{{at.Root, 0}}) },
		Moves:    oneBlock,
	},
	{
		Name: "gather", Summary: "the root collects a block from every rank", OSU: "Gather Latency",
		Sizes: "1..1M", Call: LikeGather, Function: "MPI_Gather",
		Sends:    one,
		Receives: func(at Place) []Block { return when(at.Rank == at.Root, fromEach(at, 0)) },
		Moves:    otherRanks,
	},
	{
		Name: "scatter", Summary: "the root sends each rank a block of its own", OSU: "Scatter Latency",
		Sizes: "1..1M", Call: LikeGather, Function: "MPI_Scatter",
		Sends:    func(at Place) int { return when(at.Rank == at.Root, at.Ranks) },
		Receives: func(at Place) []Block { return []Block{{at.Root, at.Rank}} },
		Moves:    otherRanks,
	},
	{
		Name: "allgather", Summary: "every rank collects a block from every rank", OSU: "Allgather Latency",
		Sizes: "1..1M", Call: LikeAllgather, Function: "MPI_Allgather",
		Sends:    one,
		Receives: func(at Place) []Block { return fromEach(at, 0) },
		Moves:    otherRanks,
	},
	{
		Name: Barrier, Summary: "no rank leaves before all have entered", OSU: "Barrier Latency",
		Sizes: "0", Call: LikeBarrier, Function: "MPI_Barrier",
		Sends:    func(Place) int { return 0 },
		Receives: func(Place) []Block { return nil },
		Moves:    func(int) int { return 0 },
	},
}
