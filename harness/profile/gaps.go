package profile

import (
	"slices"
	"strings"

	"commbench/results"
)

// gaps are the ways in which a profile falls short of all that the command did.
type gaps struct {
	// unreported lists the ranks that sent no snapshot. byState lists the others, by their last state.
	unreported []int
	byState    map[state][]int
	// unseenSpawn says that processes were spawned, and did not report.
	unseenSpawn bool
	// unseenLaunch says that a launcher ran, and none of its ranks reported.
	unseenLaunch bool
	// syncLeftOff says that barriers were asked for, and not used.
	syncLeftOff bool
}

// findGaps needs the caller to hold the mutex.
func (c *collector) findGaps(p *results.Profile, expectedLaunches []string) gaps {
	found := gaps{
		byState: map[state][]int{},
		// Spawned processes that report are a world of their own.
		unseenSpawn: p.Jobs == 1 && slices.ContainsFunc(p.Seen, spawned),
		syncLeftOff: c.wantsBarriers() && !p.Synced,
	}
	seenLaunches := map[string]bool{}
	for _, w := range c.worlds {
		seenLaunches[w.launch] = true
		for rank := range w.ranks {
			if m := w.members[rank]; m != nil {
				found.byState[m.State] = append(found.byState[m.State], rank)
			} else {
				found.unreported = append(found.unreported, rank)
			}
		}
	}
	isUnseen := func(launch string) bool { return !seenLaunches[launch] }
	found.unseenLaunch = slices.ContainsFunc(expectedLaunches, isUnseen)
	return found
}

func spawned(rank results.RankProfile) bool {
	isSpawn := func(function results.FunctionCount) bool { return strings.HasPrefix(function.Name, "MPI_Comm_spawn") }
	return slices.ContainsFunc(rank.Functions, isSpawn)
}
