package allpairs

import (
	"fmt"
	"maps"
	"slices"

	"commbench/harness/curves"
	"commbench/results"
	"commbench/results/words"
)

// checkedByRank counts the messages that each rank of a launch received and checked one by one.
func checkedByRank(launch *results.Launch) map[int]int64 {
	checked := map[int]int64{}
	for _, in := range launch.Integrity {
		for i, team := range in.Teams {
			for _, rank := range team {
				checked[rank] += in.Messages[i]
			}
		}
	}
	return checked
}

// pairsIntegrityNote says how much of all pairs' data was checked message by message.
func pairsIntegrityNote(run *results.Run) string {
	checked := map[int]int64{}
	for _, launch := range run.Launches {
		for rank, messages := range checkedByRank(launch) {
			checked[rank] += messages
		}
	}
	if len(checked) == 0 {
		return curves.OnlyLastChecked
	}
	fewest := slices.Min(slices.Collect(maps.Values(checked)))
	return fmt.Sprintf("Each rank checked %s or more, one by one, which could miss wrong data in up to %s.",
		words.Count(fewest, "message"), curves.MissedOneIn(fewest))
}
