package catalog

import (
	"commbench/kernels/pattern"
	"commbench/results"
)

var (
	collectiveCall = Repetition{
		Name: "a call",
		Explanation: "Times are the slowest rank's. " +
			"The wait is from the first arrival to the last, and the cost is from the last arrival to the last exit.",
	}
	collectiveMetrics = []*Metric{Time, ByteRate, BusRate, Wait, Cost}
)

// collective adds what all the kernels have that are one collective call.
func collective(k Kernel) *Kernel {
	k.Options = append(k.Options, imbalanceOption, collectiveModeOption)
	k.Teams = AllRanks
	k.Converges = true
	k.Repetition = collectiveCall
	k.Metrics = []*Metric{Time, Wait, Cost}
	if k.MovesData() {
		k.Options = append(k.Options, memoryOption)
		k.Metrics = collectiveMetrics
	}
	return &k
}

// Alltoall times MPI_Alltoall, or an ordered exchange in its place.
var Alltoall = collective(Kernel{
	Name:    "alltoall",
	Summary: "every rank sends a block to every other rank",
	Example: `  commbench alltoall --hosts node[01-08] --sizes 32K --reps 100 --ranks 4,8
  commbench alltoall --hosts node[01-16] --ranks 8,16 --ppn 1,2 --algorithm library,ordered`,
	Sizes:      "1..1M",
	Options:    []Option{algorithmOption, movedTypeOption},
	Needs:      []string{"MPI_Alltoall"},
	Operations: "like_allgather",
	Algorithms: map[string]Algorithm{results.AlgorithmOrdered: orderedExchange},
	Sends:      Place.sendToEach,
	Receives:   func(at Place) []Block { return at.receiveFromEach(at.Rank) },
	Moves:      oneForEachOther,
	OSU:        OSU{Title: "All-to-All Personalized Exchange Latency"},
})

// Reduce times MPI_Reduce.
var Reduce = collective(Kernel{
	Name:       "reduce",
	Summary:    "the ranks' values are combined on the root",
	Example:    `  commbench reduce --hosts node[01-08] --sizes 8 --imbalance 20ms    # waiting is not communication`,
	Sizes:      "8..1M",
	Options:    []Option{reducedTypeOption, opOption, rootOption},
	Needs:      []string{"MPI_Reduce"},
	Operations: "like_reduce",
	Sends:      toRoot,
	Receives:   onlyWhere(isRoot, reduction),
	Moves:      oneMessage,
	OSU:        OSU{Title: "Reduce Latency"},
})

// Allreduce times MPI_Allreduce.
var Allreduce = collective(Kernel{
	Name:       "allreduce",
	Summary:    "the ranks' values are combined on every rank",
	Sizes:      "8..1M",
	Options:    []Option{reducedTypeOption, opOption},
	Needs:      []string{"MPI_Allreduce"},
	Operations: "like_allreduce",
	Sends:      toEveryone,
	Receives:   reduction,
	Moves:      oneMessage,
	Bus:        func(ranks int) float64 { return 2 * float64(ranks-1) / float64(ranks) },
	OSU:        OSU{Title: "Allreduce Latency"},
})

// Scan times MPI_Scan.
var Scan = collective(Kernel{
	Name:       "scan",
	Summary:    "each rank gets its own values combined with those of the ranks before it",
	Sizes:      "8..1M",
	Options:    []Option{reducedTypeOption, opOption},
	Needs:      []string{"MPI_Scan"},
	Operations: "like_allreduce",
	Sends:      toEveryone,
	Receives:   reduction,
	Data:       func(p pattern.Payload, at Place, _ int64) pattern.Data { return p.Prefix(at.Rank) },
	Moves:      oneMessage,
	OSU:        OSU{Title: "Scan Latency"},
})

// ReduceScatter times MPI_Reduce_scatter_block.
var ReduceScatter = collective(Kernel{
	Name:       "reduce-scatter",
	Summary:    "the ranks' values are combined, and each rank gets one block",
	Sizes:      "8..1M",
	Options:    []Option{reducedTypeOption, opOption},
	Needs:      []string{"MPI_Reduce_scatter_block"},
	Operations: "like_allreduce",
	Sends:      Place.sendToEach,
	Receives:   func(at Place) []Block { return at.receiveFrom(pattern.Everyone, at.Rank) },
	Moves:      oneForEachOther,
	OSU:        OSU{Title: "Reduce_scatter_block Latency", WholeVector: true},
})

// Bcast times MPI_Bcast.
var Bcast = collective(Kernel{
	Name:       "bcast",
	Summary:    "the root sends one block to every rank",
	Sizes:      "1..1M",
	Options:    []Option{movedTypeOption, rootOption},
	Needs:      []string{"MPI_Bcast"},
	Operations: "like_bcast",
	Sends:      onlyWhere(isRoot, toEveryone),
	Receives:   onlyWhere(isNotRoot, func(at Place) []Block { return at.receiveFrom(at.Root, 0) }),
	Moves:      oneMessage,
	OSU:        OSU{Title: "Broadcast Latency"},
})

// Gather times MPI_Gather.
var Gather = collective(Kernel{
	Name:       "gather",
	Summary:    "the root collects a block from every rank",
	Sizes:      "1..1M",
	Options:    []Option{movedTypeOption, rootOption},
	Needs:      []string{"MPI_Gather"},
	Operations: "like_gather",
	Sends:      toRoot,
	Receives:   onlyWhere(isRoot, fromEachRank),
	Moves:      oneForEachOther,
	OSU:        OSU{Title: "Gather Latency"},
})

// Scatter times MPI_Scatter.
var Scatter = collective(Kernel{
	Name:       "scatter",
	Summary:    "the root sends each rank a block of its own",
	Sizes:      "1..1M",
	Options:    []Option{movedTypeOption, rootOption},
	Needs:      []string{"MPI_Scatter"},
	Operations: "like_gather",
	Sends:      onlyWhere(isRoot, Place.sendToEach),
	Receives:   func(at Place) []Block { return at.receiveFrom(at.Root, at.Rank) },
	Moves:      oneForEachOther,
	OSU:        OSU{Title: "Scatter Latency"},
})

// Allgather times MPI_Allgather.
var Allgather = collective(Kernel{
	Name:       "allgather",
	Summary:    "every rank collects a block from every rank",
	Sizes:      "1..1M",
	Options:    []Option{movedTypeOption},
	Needs:      []string{"MPI_Allgather"},
	Operations: "like_allgather",
	Sends:      toEveryone,
	Receives:   fromEachRank,
	Moves:      oneForEachOther,
	OSU:        OSU{Title: "Allgather Latency"},
})

// Barrier times MPI_Barrier.
var Barrier = collective(Kernel{
	Name:       "barrier",
	Summary:    "no rank leaves before all have entered",
	Needs:      []string{"MPI_Barrier"},
	Operations: "like_barrier",
	Sends:      noBlocks,
	Receives:   noBlocks,
	Moves:      func(int) int { return 0 },
	OSU:        OSU{Title: "Barrier Latency"},
})
