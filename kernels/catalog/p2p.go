package catalog

// The kernels that other packages ask for by name.
const (
	PingPong      = "pingpong"
	Bandwidth     = "bandwidth"
	BiBandwidth   = "bibandwidth"
	ManyToOne     = "many-to-one"
	Alltoall      = "alltoall"
	Reduce        = "reduce"
	ReduceScatter = "reduce-scatter"
	Barrier       = "barrier"
)

// opposite pairs the first half of a team with the second.
func opposite(at Place) int { return (at.Rank + at.Ranks/2) % at.Ranks }

func fromOpposite(at Place) []Block { return []Block{{opposite(at), 0}} }

var pointToPoint = []*Kernel{
	{
		Name: PingPong, Summary: "latency and bandwidth between two ranks", OSU: "Latency",
		Sizes: "1..4M", Call: RoundTrip,
		Sends: one, Receives: fromOpposite, Moves: oneBlock,
	},
	{
		Name: Bandwidth, Summary: "streaming bandwidth and message rate", OSU: "Bandwidth",
		Sizes: "1..4M", Call: Stream,
		Sends:    func(at Place) int { return when(at.Rank < at.Ranks/2, 1) },
		Targets:  func(at Place) []int { return when(at.Rank < at.Ranks/2, []int{opposite(at)}) },
		Receives: func(at Place) []Block { return when(at.Rank >= at.Ranks/2, fromOpposite(at)) },
		Moves:    func(ranks int) int { return ranks / 2 },
	},
	{
		Name: BiBandwidth, Summary: "streaming both ways at once", OSU: "Bi-Directional Bandwidth",
		Sizes: "1..4M", Call: Stream,
		Sends:    one,
		Targets:  func(at Place) []int { return []int{opposite(at)} },
		Receives: fromOpposite,
		Moves:    func(ranks int) int { return ranks },
	},
	{
		Name: ManyToOne, Summary: "every rank streams to the first", Call: Stream,
		Sends:    func(at Place) int { return when(at.Rank != 0, 1) },
		Targets:  func(at Place) []int { return when(at.Rank != 0, []int{0}) },
		Receives: func(at Place) []Block { return when(at.Rank == 0, fromEach(at, 0)[1:]) },
		Moves:    otherRanks,
	},
}
