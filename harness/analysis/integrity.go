package analysis

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"commbench/harness/stats"
	"commbench/results"
)

const onlyLastChecked = "Only the last message of each batch was checked, so rare wrong data could have been missed."

// missedOneIn words the rate of wrong messages that that many checked ones could have missed.
func missedOneIn(messages int64) string {
	return fmt.Sprintf("1 message in %.0f", math.Max(1, math.Floor(1/stats.Missable(float64(messages)))))
}

// integrityNote says how much of a curve's data was checked message by message.
func (c *curve) integrityNote() string {
	var messages, largest int64
	for _, in := range c.integrity {
		messages += in.Messages[0]
		largest = max(largest, in.Bytes)
	}
	if messages == 0 {
		return onlyLastChecked
	}
	return fmt.Sprintf("Every one of %s of up to %s was checked and right, which could miss wrong data in up to %s.",
		count(messages, "further message"), sizeText(largest), missedOneIn(messages))
}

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
		return onlyLastChecked
	}
	fewest := slices.Min(slices.Collect(maps.Values(checked)))
	return fmt.Sprintf("Each rank checked %s or more, one by one, which could miss wrong data in up to %s.",
		count(fewest, "message"), missedOneIn(fewest))
}

// corrupted reports whether wrong data ended the run.
func corrupted(run *results.Run) bool {
	return slices.ContainsFunc(run.Last().Faults, func(f *results.Fault) bool { return f.Kind == results.FaultCorruption })
}
