package catalog

// Sendrecv times MPI_Sendrecv around a ring, as IMB's benchmark of that name does.
var Sendrecv = &Kernel{
	Name:       "sendrecv",
	Summary:    "every rank sends to the next and receives from the one before, in a ring",
	Example:    `  commbench sendrecv --hosts node[01-08]`,
	Sizes:      "1..1M",
	Options:    []Option{imbalanceOption},
	Needs:      []string{"MPI_Sendrecv"},
	Operations: "sendrecv",
	Teams:      AllRanks,
	Sends:      func(at Place) []Block { return at.sendTo((at.Rank + 1) % at.Ranks) },
	Receives:   func(at Place) []Block { return at.receiveFrom((at.Rank+at.Ranks-1)%at.Ranks, 0) },
	Repetition: collectiveCall,
	// As in IMB, the rate counts what one rank sends and what it receives.
	Moves:   func(int) int { return 2 },
	Metrics: collectiveMetrics,
	OSU:     OSU{Title: "Sendrecv Latency"},
}
