package catalog

import "commbench/results"

var (
	collectiveCall = Repetition{
		Name: "a call",
		Explanation: "Times are the slowest rank's. " +
			"The wait is from the first arrival to the last, and the cost is from the last arrival to the last exit.",
	}
	collectiveMetrics = []*Metric{Time, ByteRate, Wait, Cost}
)

// Alltoall times MPI_Alltoall, or an ordered exchange in its place.
var Alltoall = &Kernel{
	Name:    "alltoall",
	Summary: "every rank sends a block to every other rank",
	Example: `  commbench alltoall --hosts node[01-08] --sizes 32K --reps 100 --ranks 4,8
  commbench alltoall --hosts node[01-16] --ranks 8,16 --ppn 1,2 --algorithm library,ordered`,
	Sizes:      "1..1M",
	Options:    []Option{algorithmOption, movedTypeOption, imbalanceOption},
	Needs:      []string{"MPI_Alltoall"},
	Operations: "like_allgather",
	Algorithms: map[string]Algorithm{results.AlgorithmOrdered: orderedExchange},
	Teams:      AllRanks,
	Sends:      Place.sendToEach,
	Receives:   func(at Place) []Block { return at.receiveFromEach(at.Rank) },
	Converges:  true,
	Repetition: collectiveCall,
	Moves:      oneForEachOther,
	Metrics:    collectiveMetrics,
	OSU:        OSU{Title: "All-to-All Personalized Exchange Latency"},
}

// Reduce times MPI_Reduce.
var Reduce = &Kernel{
	Name:       "reduce",
	Summary:    "the ranks' values are combined on the root",
	Example:    `  commbench reduce --hosts node[01-08] --sizes 8 --imbalance 20ms    # waiting is not communication`,
	Sizes:      "8..1M",
	Options:    []Option{reducedTypeOption, opOption, rootOption, imbalanceOption},
	Needs:      []string{"MPI_Reduce"},
	Operations: "like_reduce",
	Teams:      AllRanks,
	Sends:      toRoot,
	Receives:   onlyWhere(isRoot, reduction),
	Converges:  true,
	Repetition: collectiveCall,
	Moves:      oneMessage,
	Metrics:    collectiveMetrics,
	OSU:        OSU{Title: "Reduce Latency"},
}

// Allreduce times MPI_Allreduce.
var Allreduce = &Kernel{
	Name:       "allreduce",
	Summary:    "the ranks' values are combined on every rank",
	Sizes:      "8..1M",
	Options:    []Option{reducedTypeOption, opOption, imbalanceOption},
	Needs:      []string{"MPI_Allreduce"},
	Operations: "like_allreduce",
	Teams:      AllRanks,
	Sends:      toEveryone,
	Receives:   reduction,
	Converges:  true,
	Repetition: collectiveCall,
	Moves:      oneMessage,
	Metrics:    collectiveMetrics,
	OSU:        OSU{Title: "Allreduce Latency"},
}

// ReduceScatter times MPI_Reduce_scatter_block.
var ReduceScatter = &Kernel{
	Name:       "reduce-scatter",
	Summary:    "the ranks' values are combined, and each rank gets one block",
	Sizes:      "8..1M",
	Options:    []Option{reducedTypeOption, opOption, imbalanceOption},
	Needs:      []string{"MPI_Reduce_scatter_block"},
	Operations: "like_allreduce",
	Teams:      AllRanks,
	Sends:      Place.sendToEach,
	Receives:   func(at Place) []Block { return at.receiveFrom(Everyone, at.Rank) },
	Converges:  true,
	Repetition: collectiveCall,
	Moves:      oneForEachOther,
	Metrics:    collectiveMetrics,
	OSU:        OSU{Title: "Reduce_scatter_block Latency", WholeVector: true},
}

// Bcast times MPI_Bcast.
var Bcast = &Kernel{
	Name:       "bcast",
	Summary:    "the root sends one block to every rank",
	Sizes:      "1..1M",
	Options:    []Option{movedTypeOption, rootOption, imbalanceOption},
	Needs:      []string{"MPI_Bcast"},
	Operations: "like_bcast",
	Teams:      AllRanks,
	Sends:      onlyWhere(isRoot, toEveryone),
	Receives:   onlyWhere(isNotRoot, func(at Place) []Block { return at.receiveFrom(at.Root, 0) }),
	Converges:  true,
	Repetition: collectiveCall,
	Moves:      oneMessage,
	Metrics:    collectiveMetrics,
	OSU:        OSU{Title: "Broadcast Latency"},
}

// Gather times MPI_Gather.
var Gather = &Kernel{
	Name:       "gather",
	Summary:    "the root collects a block from every rank",
	Sizes:      "1..1M",
	Options:    []Option{movedTypeOption, rootOption, imbalanceOption},
	Needs:      []string{"MPI_Gather"},
	Operations: "like_gather",
	Teams:      AllRanks,
	Sends:      toRoot,
	Receives:   onlyWhere(isRoot, fromEachRank),
	Converges:  true,
	Repetition: collectiveCall,
	Moves:      oneForEachOther,
	Metrics:    collectiveMetrics,
	OSU:        OSU{Title: "Gather Latency"},
}

// Scatter times MPI_Scatter.
var Scatter = &Kernel{
	Name:       "scatter",
	Summary:    "the root sends each rank a block of its own",
	Sizes:      "1..1M",
	Options:    []Option{movedTypeOption, rootOption, imbalanceOption},
	Needs:      []string{"MPI_Scatter"},
	Operations: "like_gather",
	Teams:      AllRanks,
	Sends:      onlyWhere(isRoot, Place.sendToEach),
	Receives:   func(at Place) []Block { return at.receiveFrom(at.Root, at.Rank) },
	Converges:  true,
	Repetition: collectiveCall,
	Moves:      oneForEachOther,
	Metrics:    collectiveMetrics,
	OSU:        OSU{Title: "Scatter Latency"},
}

// Allgather times MPI_Allgather.
var Allgather = &Kernel{
	Name:       "allgather",
	Summary:    "every rank collects a block from every rank",
	Sizes:      "1..1M",
	Options:    []Option{movedTypeOption, imbalanceOption},
	Needs:      []string{"MPI_Allgather"},
	Operations: "like_allgather",
	Teams:      AllRanks,
	Sends:      toEveryone,
	Receives:   fromEachRank,
	Converges:  true,
	Repetition: collectiveCall,
	Moves:      oneForEachOther,
	Metrics:    collectiveMetrics,
	OSU:        OSU{Title: "Allgather Latency"},
}

// Barrier times MPI_Barrier.
var Barrier = &Kernel{
	Name:       "barrier",
	Summary:    "no rank leaves before all have entered",
	Options:    []Option{imbalanceOption},
	Needs:      []string{"MPI_Barrier"},
	Operations: "like_barrier",
	Teams:      AllRanks,
	Sends:      noBlocks,
	Receives:   noBlocks,
	Converges:  true,
	Repetition: collectiveCall,
	Moves:      func(int) int { return 0 },
	Metrics:    []*Metric{Time, Wait, Cost},
	OSU:        OSU{Title: "Barrier Latency"},
}
