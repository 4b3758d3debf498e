package catalog

// Startup is the time that a launch takes to become ready. Its one repetition has happened before any step,
// so it has no operations, and each launch gives one sample.
var Startup = &Kernel{
	Name:    "startup",
	Summary: "measure the time of MPI_Init and of first contact, by the number of ranks",
	Example: `  commbench startup --ranks 2,4,8
  commbench startup --hosts node[01-16] --ppn 1,8 --launches 20`,
	Teams:      AllRanks,
	Sends:      noBlocks,
	Receives:   noBlocks,
	Repetition: wholeLaunch,
	Moves:      func(int) int { return 0 },
	Metrics:    []*Metric{Time, FastestInit, MeanInit, FirstContact},
	OSU:        OSU{Title: "Init"},
}

var wholeLaunch = Repetition{
	Name: "a launch",
	Explanation: "Times are for MPI_Init on the slowest rank. " +
		"First contact is the longest that a rank then took to exchange its first messages with the others.",
}

// The metrics of a launch, besides the slowest rank's time in MPI_Init.
var (
	FastestInit = &Metric{
		Name: "fastest_init_us", Heading: "fastest rank us", Unit: "microseconds",
		Series: Series{Name: "fastest-init"}, Value: microseconds,
	}
	MeanInit = &Metric{
		Name: "mean_init_us", Heading: "mean rank us", Unit: "microseconds",
		Series: Series{Name: "mean-init"}, Value: microseconds,
	}
	FirstContact = &Metric{
		Name: "contact_us", Heading: "first contact us", Unit: "microseconds",
		Series: Series{Name: "contact"}, Value: microseconds,
	}
)

// TimesLaunch reports whether the kernel times the start of its launch, and so runs nothing on the timing loop.
// Its team is all the ranks of the launch, and each member's time is that of its own MPI_Init.
func (k *Kernel) TimesLaunch() bool { return k.Repetition == wholeLaunch }
