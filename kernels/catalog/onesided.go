package catalog

// windowFunctions are those that the one-sided kernels' window needs.
var windowFunctions = []string{
	"MPI_Win_create", "MPI_Win_free", "MPI_Win_lock_all", "MPI_Win_unlock_all", "MPI_Win_flush", "MPI_Win_sync",
}

// Put writes into a partner's memory with MPI_Put. The partner takes no part in it.
var Put = &Kernel{
	Name:       "put",
	Summary:    "measure the time of a one-sided write into another rank's memory",
	Example:    `  commbench put --sizes 8,64K`,
	Sizes:      "1..4M",
	Needs:      append([]string{"MPI_Put"}, windowFunctions...),
	Operations: "put",
	Teams:      OnePair,
	Sends:      onlyWhere(inFirstHalf, toPartner),
	Receives:   onlyWhere(inSecondHalf, fromPartner),
	Timed:      inFirstHalf,
	Repetition: Repetition{
		Name:        "a put",
		OneSided:    true,
		Explanation: "Times are for one MPI_Put, and the MPI_Win_flush that completes it at the target.",
	},
	Moves:   oneMessage,
	Metrics: []*Metric{Time, ByteRate},
	OSU:     OSU{Title: "One Sided Put Latency"},
}
