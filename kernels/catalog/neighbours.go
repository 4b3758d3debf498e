package catalog

import (
	"slices"
	"strconv"

	"commbench/kernels/schedule"
	"commbench/results"
)

// Sendrecv times MPI_Sendrecv around a ring, as IMB's benchmark of that name does.
var Sendrecv = &Kernel{
	Name:       "sendrecv",
	Summary:    "every rank sends to the next and receives from the one before, in a ring",
	Example:    `  commbench sendrecv --hosts node[01-08]`,
	Sizes:      "1..1M",
	Options:    []Option{imbalanceOption, messageModeOption, memoryOption},
	Needs:      []string{"MPI_Sendrecv"},
	Operations: "sendrecv",
	Teams:      AllRanks,
	Sends:      func(at Place) []Block { return at.sendTo(at.next()) },
	Receives:   func(at Place) []Block { return at.receiveFrom(at.previous(), 0) },
	Repetition: collectiveCall,
	// As in IMB, the rate counts what one rank sends and what it receives.
	Moves:   twoMessages,
	Bus:     func(int) float64 { return 1 },
	Metrics: collectiveMetrics,
	OSU:     OSU{Title: "Sendrecv Latency"},
}

// Exchange sends to both neighbours in a ring, as IMB's benchmark of that name does.
var Exchange = &Kernel{
	Name:       "exchange",
	Summary:    "every rank exchanges a message with both of its neighbours in a ring",
	Sizes:      "1..1M",
	Options:    []Option{imbalanceOption, messageModeOption, memoryOption},
	Operations: "exchange",
	Teams:      AllRanks,
	Sends:      func(at Place) []Block { return at.sendToRanks(at.previous(), at.next()) },
	// In this order, the messages still match where both neighbours are the same rank.
	Receives: func(at Place) []Block {
		return slices.Concat(at.receiveFrom(at.next(), 0), at.receiveFrom(at.previous(), 1))
	},
	Converges:  true,
	Repetition: collectiveCall,
	Moves:      func(int) int { return 4 },
	Bus:        func(int) float64 { return 2 },
	Metrics:    collectiveMetrics,
	OSU:        OSU{Title: "Exchange Latency"},
}

func (at Place) next() int     { return (at.Rank + 1) % at.Ranks }
func (at Place) previous() int { return (at.Rank + at.Ranks - 1) % at.Ranks }

// Halo times MPI_Neighbor_alltoall on a periodic grid.
var Halo = onGrid(collective(Kernel{
	Name:       "halo",
	Summary:    "every rank exchanges a block with each of its neighbours in a periodic grid",
	Example:    `  commbench halo --hosts node[01-08] --layout contiguous,strided`,
	Sizes:      "8..1M",
	Options:    []Option{dimensionsOption, neighbourCollectiveOption, layoutOption},
	Needs:      []string{"MPI_Neighbor_alltoall", "MPI_Dist_graph_create_adjacent"},
	Operations: "halo",
	OSU:        OSU{Title: "Neighborhood Alltoall Latency"},
}), defaultDimensions)

const defaultDimensions = 3

var dimensionsOption = func() Option {
	option := ownChoice("dimensions", "give the grid this many dimensions: 1, 2 or 3", "3", "2", "1")
	option.Placeholder = "n"
	option.Shape = func(k *Kernel, _ results.Variant, value string) {
		dimensions, _ := strconv.Atoi(value) // anything else in a file reads as a ring
		onGrid(k, max(1, dimensions))
	}
	return option
}()

// neighbourCollectiveOption has a rank send the same block to all its neighbours.
var neighbourCollectiveOption = func() Option {
	option := ownChoice("collective", "call the neighbourhood's alltoall, or its allgather", "alltoall", "allgather")
	option.Describe = describeByValue(option.Name)
	option.Shape = func(k *Kernel, _ results.Variant, _ string) {
		fromNeighbours := k.Receives
		k.Needs = slices.Concat([]string{"MPI_Neighbor_allgather"}, k.Needs[1:])
		k.OSU.Title = "Neighborhood Allgather Latency"
		k.Sends = toEveryone
		k.Receives = func(at Place) []Block {
			blocks := fromNeighbours(at)
			for i := range blocks {
				blocks[i].Index = 0
			}
			return blocks
		}
	}
	return option
}()

// onGrid gives a kernel a block for each neighbour in a grid of that many dimensions.
func onGrid(k *Kernel, dimensions int) *Kernel {
	k.Sends = func(at Place) []Block {
		return at.sendToRanks(schedule.Neighbours(schedule.Grid(at.Ranks, dimensions), at.Rank)...)
	}
	k.Receives = func(at Place) (blocks []Block) {
		grid := schedule.Grid(at.Ranks, dimensions)
		for _, from := range schedule.Neighbours(grid, at.Rank) {
			index := slices.Index(schedule.Neighbours(grid, from), at.Rank)
			blocks = append(blocks, at.receiveFrom(from, index)...)
		}
		return blocks
	}
	k.Moves = func(ranks int) int { return len(schedule.Neighbours(schedule.Grid(ranks, dimensions), 0)) }
	return k
}
