package usage

// How much the summary shows.
const (
	// mostSummaryRows keeps a long table to a part of a screen. A view has all the rows.
	mostSummaryRows = 16
	// mostMatrixRows keeps the map of the traffic between ranks to 16 MB. Beyond it, neighbouring ranks share a row.
	mostMatrixRows = 2048
)

// tunableShare is the part of the ranks' time in collectives from which tuning is worth a try.
// A better algorithm often saves a third, which is then 5% of the run.
const tunableShare = 0.15
